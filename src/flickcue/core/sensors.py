"""What the takes and the input have in common, when they come from different kinds of sensor."""

import math
from typing import NamedTuple

from flickcue.core.samples import Measures

# The size of the mean acceleration, in m/s². Between the two it is not plain whether gravity is there.
PLAINLY_GRAVITY = 6.5
PLAINLY_NO_GRAVITY = 2.5


class Sensors(NamedTuple):
    gyro: bool
    gravity: bool | None


def shows_gravity(measures: Measures) -> bool | None:
    size = math.hypot(measures.x, measures.y, measures.z)
    if size > max(PLAINLY_GRAVITY, 0.5 * measures.accel):
        return True
    return False if size < PLAINLY_NO_GRAVITY and measures.accel < 8 else None


def shared(taught: Sensors, given: Sensors) -> Sensors:
    return Sensors(taught.gyro and given.gyro, {taught.gravity, given.gravity} != {True, False})


def differences(taught: Sensors, given: Sensors) -> list[str]:
    """What was left out of the comparison, in the user's words."""
    notes = []
    if taught.gyro != given.gyro:
        lacking = "this has no gyroscope" if taught.gyro else "not all takes have a gyroscope"
        notes.append(f"{lacking}, so only the accelerometer was used")
    if not shared(taught, given).gravity:
        sides = (
            "the takes include gravity and this does not"
            if taught.gravity
            else "this includes gravity and the takes do not"
        )
        notes.append(f"{sides} (another sensor, or g instead of m/s²?), so the way it is held was ignored")
    return notes
