# MicroPython: an MPU-6050 on an ESP32, over Wi-Fi. Save it on the board as main.py.
# flickcue inspect --source udp://0.0.0.0:5005
import socket
import struct
import time

import network
from machine import I2C, Pin

WIFI, PASSWORD, COMPUTER = "your network", "its password", ("192.168.1.20", 5005)
MPU = 0x68

wifi = network.WLAN(network.STA_IF)
wifi.active(True)
wifi.connect(WIFI, PASSWORD)
bus = I2C(0, scl=Pin(22), sda=Pin(21))
for register, value in ((0x6B, 0x01), (0x1A, 0x03), (0x1B, 0x18), (0x1C, 0x10)):  # wake, 44 Hz, ±2000 deg/s, ±8 g
    bus.writeto_mem(MPU, register, bytes([value]))
link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)

while True:
    ax, ay, az, _, gx, gy, gz = struct.unpack(">7h", bus.readfrom_mem(MPU, 0x3B, 14))
    values = (time.ticks_ms(), ax / 4096, ay / 4096, az / 4096, gx / 16.4, gy / 16.4, gz / 16.4)
    try:  # noqa: SIM105 (MicroPython has no contextlib)
        link.sendto(",".join(map(str, values)).encode(), COMPUTER)
    except OSError:  # Wi-Fi is not up yet, or has dropped
        pass
    time.sleep_ms(10)
