"""What the takes and the input have in common, when they come from different kinds of sensor."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flickcue.core.recording import Floats
from flickcue.core.samples import STILL_GYRO, Measures, Samples

# The size of the mean acceleration, in m/s². Between the two it is not plain whether gravity is there.
PLAINLY_GRAVITY = 6.5
PLAINLY_NO_GRAVITY = 2.5
MOST_OFFSET = 0.6  # rad/s; an MPU-6050 may be 0.35 off on each axis


class Sensors(NamedTuple):
    gyro: bool
    gravity: bool | None
    timed: bool  # false where the clock was only assumed


def shows_gravity(measures: Measures) -> bool | None:
    size = math.hypot(measures.x, measures.y, measures.z)
    if size > max(PLAINLY_GRAVITY, 0.8 * measures.accel):
        return True
    return False if size < PLAINLY_NO_GRAVITY and measures.accel < 8 else None


def gyro_offset(takes: Sequence[Samples]) -> Floats | None:
    """What a gyroscope that was never zeroed reads at rest: the reading at which most takes start and end."""
    ends = np.array([take.gyro[row] for take in takes if len(take.gyro) for row in (0, 1, -2, -1)])
    if not len(ends):
        return None
    offset: Floats = np.sort(ends, axis=0)[len(ends) // 2]
    size, scatter = np.linalg.norm(offset), np.sort(np.linalg.norm(ends - offset, axis=1))[len(ends) * 2 // 3]
    return offset if max(1.5 * scatter, STILL_GYRO / 3) < size < MOST_OFFSET else None


def shared(taught: Sensors, given: Sensors) -> Sensors:
    return Sensors(
        taught.gyro and given.gyro, {taught.gravity, given.gravity} != {True, False}, taught.timed and given.timed
    )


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
