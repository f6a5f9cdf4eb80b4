// An MPU-6050 on any Arduino or ESP32, with no library.
// flickcue inspect --source serial:
#include <Wire.h>

const uint8_t MPU = 0x68;
const int BUTTON = -1;  // or the pin of a button to ground, which then marks each gesture
unsigned long due;

void put(uint8_t address, uint8_t value) {
  Wire.beginTransmission(MPU);
  Wire.write(address);
  Wire.write(value);
  Wire.endTransmission();
}

void setup() {
  Serial.begin(115200);
  Wire.begin();
  put(0x6B, 0x01);  // wake up
  put(0x1A, 0x03);  // filter at 44 Hz
  put(0x1B, 0x18);  // ±2000 deg/s
  put(0x1C, 0x10);  // ±8 g
  if (BUTTON >= 0) pinMode(BUTTON, INPUT_PULLUP);
  due = millis();
}

void loop() {
  if ((long)(millis() - due) < 0) return;
  due += 10;
  Wire.beginTransmission(MPU);
  Wire.write(0x3B);
  Wire.endTransmission(false);
  Wire.requestFrom(MPU, (uint8_t)14);
  Serial.print(millis());
  for (int i = 0; i < 7; i++) {
    uint16_t high = Wire.read();
    int16_t value = high << 8 | Wire.read();
    if (i == 3) continue;  // temperature
    Serial.print(',');
    Serial.print(i < 3 ? value / 4096.0 : value / 16.4, 3);  // g, then deg/s
  }
  if (BUTTON >= 0) Serial.print(digitalRead(BUTTON) == LOW ? ",1" : ",0");
  Serial.println();
}
