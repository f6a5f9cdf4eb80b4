"""The units of a sender that names none."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from flickcue.core.recording import GRAVITY, Floats
from flickcue.files import units
from flickcue.files.units import Unit

REST_ROWS = 16
REST_SECONDS = 0.25
REST_SPREAD = 0.04  # of gravity
TREMOR_SPREAD = 0.15  # as still as some hands get
# What 1 g reads: in g, m/s² and mg, then the counts of common chips at their usual ranges.
USUAL_G = {1.0: units.G, GRAVITY: units.METRES, 1000.0: units.MILLI_G} | {
    float(counts): units.counts_per(counts, units.G) for counts in (64, 128, 256, 512, 2048, 4096, 8192, 16384)
}
MPU_6050_GYRO = units.counts_per(131, units.DEGREES)
STILL_RADIANS = 0.6  # a second; a sensor that turned so fast would not feel a steady gravity
FASTEST_HZ = 4500.0


def rows_at_rest(accel: Floats, rate: float, most: float) -> NDArray[np.intp]:
    """The rows around which the sensor feels gravity alone, give or take the share `most` of it."""
    rows = min(max(REST_ROWS, int(REST_SECONDS * rate)), len(accel))
    stride = rows // 8 + 1
    windows = sliding_window_view(accel, rows, axis=0)[::stride]
    spread, size = np.sqrt(windows.var(axis=2).sum(axis=1)), np.linalg.norm(windows.mean(axis=2), axis=1)
    return np.flatnonzero((spread < most * size) & (size > 0.5)) * stride + rows // 2


def are_counts(accel: Floats) -> bool:
    """Counts differ by factors of two from range to range, so only a moment at rest tells them apart."""
    return _size(accel) > 40


def accel_unit(accel: Floats, rest: NDArray[np.intp]) -> tuple[Unit, str | None]:
    """The unit in which gravity has the size it has here, and advice if that is in doubt."""
    size = _size(accel[rest] if len(rest) else accel)
    if size < 0.5:
        return units.METRES, "The sensor leaves out gravity, so m/s² is assumed. Set ?accel_unit=g if that is wrong."
    nearest = min(USUAL_G, key=lambda usual: abs(math.log(size / usual)))
    if not len(rest):
        unit = USUAL_G[nearest]
        return unit, f"The sensor was never still, so its unit ({unit.name}) is a guess. Set ?accel_unit= to be sure."
    if abs(math.log(size / nearest)) < 0.3:
        return USUAL_G[nearest], None
    return units.counts_per(float(f"{size:.3g}"), units.G), None


def gyro_unit(gyro: Floats, accel: Floats, unit: Unit) -> Unit:
    """Rest shows little of a gyroscope's scale, so this goes by what libraries pair with the accelerometer's `unit`."""
    if unit == units.METRES:
        still = np.sqrt(accel.var(axis=0).sum()) < REST_SPREAD * GRAVITY
        return units.DEGREES if still and _size(gyro) > STILL_RADIANS else units.RADIANS
    whole = np.array_equal(gyro, gyro.round())
    return MPU_6050_GYRO if whole and abs(unit.factor) < units.MILLI_G.factor else units.DEGREES


def time_unit(times: Floats) -> Unit | None:
    """The one unit that gives a believable rate. None for a counter, or a clock too coarse to tell samples apart."""
    step = _step(times)
    if step <= 0 or is_counter(times):
        return None
    finest_first = (units.NANOSECONDS, units.MICROSECONDS, units.MILLISECONDS)
    return next((unit for unit in finest_first if step * unit.factor >= 1 / FASTEST_HZ), units.SECONDS)


def is_counter(times: Floats) -> bool:
    return _step(times) == 1


def _step(times: Floats) -> float:
    return float(np.median(np.diff(times))) if len(times) > 1 else 0.0


def _size(vectors: Floats) -> float:
    return float(np.median(np.linalg.norm(vectors, axis=1)))
