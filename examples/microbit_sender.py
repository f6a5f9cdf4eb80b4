# MicroPython: a micro:bit over USB. Button A marks each gesture; --mode continuous does without it.
# flickcue inspect --source serial:
from microbit import accelerometer, button_a, running_time, sleep

while True:
    x, y, z = accelerometer.get_values()
    print(running_time(), -x, -y, -z, int(button_a.is_pressed()))  # negated, so that face up reads +1 g on z
    sleep(20)
