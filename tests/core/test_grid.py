import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from flickcue.core.grid import STEADIED, gridded

TIMES = np.linspace(0, 2, 200)


def tilting(axis, angle=1.0):
    """A device that only turns, about a fixed axis."""
    axis = np.array(axis) / np.linalg.norm(axis)
    angles = angle * np.sin(np.pi * TIMES / 4)[:, None] ** 2
    accel = Rotation.from_rotvec(angles * axis).inv().apply([0, 0, 9.8])
    return np.ascontiguousarray(accel), np.gradient(angles, TIMES, axis=0) * axis


def left_of_the_tilt(times, accel, gyro):
    steadied, plain = (gridded(times, accel, gyro, times[0], times[-1], timed)[:3] for timed in (True, False))
    return np.linalg.norm(steadied.std(axis=1)) / np.linalg.norm(plain.std(axis=1))


@given(st.floats(0.3, 1), st.floats(-1, 1), st.floats(-1, 1), st.floats(0.2, 2))
def test_steadying_keeps_gravity_in_one_place(x, y, z, angle):
    assert left_of_the_tilt(TIMES, *tilting((x, y, z), angle)) == pytest.approx(1 - STEADIED, abs=0.02)


@pytest.mark.parametrize(("clock", "scale"), [(2, 1), (1, 2), (2, -1)])
def test_a_wrong_clock_or_scale_does_not_overshoot(clock, scale):
    accel, gyro = tilting((1, 0, 0))
    assert left_of_the_tilt(clock * TIMES, accel, scale * gyro) < 0.6


def test_a_gyroscope_in_degrees_is_not_used_to_steady():
    accel, gyro = tilting((1, 0, 0))
    assert left_of_the_tilt(TIMES, accel, np.degrees(gyro)) == 1
