"""From samples to a fixed number of frames that depend on a movement's shape, not on its tempo, size or rest."""

import numpy as np
from numpy.typing import NDArray

from flickcue.core.compiled import kernel
from flickcue.core.recording import Floats

Singles = NDArray[np.float32]

GRID = 64  # points, evenly spaced in time, that the samples are first averaged onto
FRAMES = 32  # frames, evenly spaced in activity, that they end up as

# Each frame has these 3-vectors, scaled to an RMS of 1 over the take...
VECTORS = 8
ACCEL, VELOCITY, JERK, GYRO, ANGLE, SPIN, QUICK_VELOCITY, UP = range(VECTORS)
# ...and these numbers.
SCALARS = 8
DWELL, TIME, ACCEL_LEVEL, GYRO_LEVEL, ACCEL_ROUGHNESS, GYRO_ROUGHNESS, HAS_GYRO, PLACE = range(SCALARS)

SURVEY_HZ = 25.0
MOVING_SHARE = 0.12  # of the peak activity; below it, the hand counts as resting
ACTIVITY_FLOOR = 0.4  # a pause keeps a few frames


@kernel
def _average_onto(times: Floats, values: Floats, start: float, end: float, out: Singles) -> None:
    """Fill (3, bins) with the mean, over equal bins from `start` to `end`, of the lines through (n, 3) values."""
    bins, last = out.shape[1], len(times) - 1
    width, row, at = (end - start) / bins, 0, start
    for index in range(bins):
        edge, x, y, z = start + (index + 1) * width, 0.0, 0.0, 0.0
        while at < edge:
            while row < last - 1 and times[row + 1] <= at:
                row += 1
            until = edge if row == last - 1 else min(edge, times[row + 1])
            share = min(max(((at + until) / 2 - times[row]) / (times[row + 1] - times[row]), 0.0), 1.0)
            late, early = share * (until - at), (1 - share) * (until - at)
            x += early * values[row, 0] + late * values[row + 1, 0]
            y += early * values[row, 1] + late * values[row + 1, 1]
            z += early * values[row, 2] + late * values[row + 1, 2]
            at = until
        out[0, index], out[1, index], out[2, index] = x / width, y / width, z / width


@kernel
def moving_part(times: Floats, accel: Floats, gyro: Floats) -> tuple[float, float]:
    """When the movement starts and ends. Times rise strictly; a `gyro` with no rows stands for none."""
    start, end = times[0], times[-1]
    bins = min(max(int((end - start) * SURVEY_HZ), 16), 1000)
    survey = np.zeros((7, bins), np.float32)
    _average_onto(times, accel, start, end, survey[:3])
    if len(gyro):
        _average_onto(times, gyro, start, end, survey[3:6])
    activity, low, high = survey[6], np.inf, 0.0
    for at in range(bins):
        before, after, change, turning = max(at - 1, 0), min(at + 1, bins - 1), 0.0, 0.0
        for axis in range(3):
            change += (survey[axis, after] - survey[axis, before]) ** 2
            turning += survey[3 + axis, at] ** 2
        activity[at] = np.sqrt(change) + np.sqrt(turning)
        low, high = min(low, activity[at]), max(high, activity[at])
    first, last, level = 0, bins - 1, MOVING_SHARE * high + min(low, MOVING_SHARE * high)
    while first < last and activity[first] < level:
        first += 1
    while last > first and activity[last] < level:
        last -= 1
    width = (end - start) / bins
    return start + first * width, start + (last + 1) * width


@kernel
def _smooth(values: Singles) -> None:
    for axis in range(3):
        before = values[axis, 0]
        for at in range(GRID):
            here = values[axis, at]
            values[axis, at] = (before + here + here + values[axis, min(at + 1, GRID - 1)]) * np.float32(0.25)
            before = here


@kernel
def _centre(values: Singles) -> tuple[float, float, float]:
    x = y = z = np.float32(0)
    for at in range(GRID):
        x, y, z = x + values[0, at], y + values[1, at], z + values[2, at]
    x, y, z = x / np.float32(GRID), y / np.float32(GRID), z / np.float32(GRID)
    for at in range(GRID):
        values[0, at] -= x
        values[1, at] -= y
        values[2, at] -= z
    return float(x), float(y), float(z)


@kernel
def _integrate(values: Singles, out: Singles, leak: float) -> None:
    """The centred running sum. With a leak it forgets, equally in both directions, what happened long ago."""
    keep = np.float32(1 - leak)
    for axis in range(3):
        past = future = np.float32(0)
        for at in range(GRID):
            out[axis, at] += past
            out[axis, GRID - 1 - at] -= future
            past, future = keep * (past + values[axis, at]), keep * (future + values[axis, GRID - 1 - at])
    _centre(out)


@kernel
def _differentiate(values: Singles, out: Singles) -> None:
    """A difference over a few points, which passes strokes and not noise."""
    for axis in range(3):
        for at in range(GRID):
            for reach in range(1, 3):
                out[axis, at] += values[axis, min(at + reach, GRID - 1)] - values[axis, max(at - reach, 0)]


@kernel
def _normalise(values: Singles, lengths: Singles) -> float:
    """Scale to an RMS of 1, all axes alike, and return the RMS it had."""
    total = np.float32(0)
    for at in range(GRID):
        lengths[at] = values[0, at] ** 2 + values[1, at] ** 2 + values[2, at] ** 2
        total += lengths[at]
    size = np.sqrt(total / GRID)
    scale = np.float32(1 / (size + 1e-6))
    for at in range(GRID):
        lengths[at] = np.sqrt(lengths[at]) * scale
        for axis in range(3):
            values[axis, at] *= scale
    return float(size)


@kernel
def frames(
    times: Floats, accel: Floats, gyro: Floats, start: float, end: float, gravity: bool
) -> tuple[Singles, Singles]:
    """The samples from `start` to `end` as vectors (VECTORS, 3, FRAMES) and scalars (SCALARS, FRAMES).

    Nothing here depends on the clock's unit. Without `gravity`, the way the device is held is left out too.
    """
    grid = np.zeros((VECTORS, 3, GRID), np.float32)
    _average_onto(times, accel, start, end, grid[ACCEL])
    _smooth(grid[ACCEL])
    posture = _centre(grid[ACCEL])
    _integrate(grid[ACCEL], grid[VELOCITY], 0.0)
    _integrate(grid[ACCEL], grid[QUICK_VELOCITY], 0.15)
    _differentiate(grid[ACCEL], grid[JERK])
    if len(gyro):
        _average_onto(times, gyro, start, end, grid[GYRO])
        _smooth(grid[GYRO])
        _integrate(grid[GYRO], grid[ANGLE], 0.0)
        _differentiate(grid[GYRO], grid[SPIN])
    lengths, sizes = np.empty((UP, GRID), np.float32), np.empty(UP)
    for vector in range(UP):
        sizes[vector] = _normalise(grid[vector], lengths[vector])

    activity, total = lengths[ACCEL], 1e-9
    for at in range(GRID):
        activity[at] += 0.4 * lengths[JERK, at] + lengths[GYRO, at]
        total += activity[at]
    shares = np.zeros((GRID, FRAMES), np.float32)  # how much of each frame each point makes up
    scalars, done = np.zeros((SCALARS, FRAMES), np.float32), 0.0
    for at in range(GRID):
        step = ((activity[at] + 1e-9 / GRID) / total + ACTIVITY_FLOOR / GRID) * FRAMES / (1 + ACTIVITY_FLOOR)
        for frame in range(int(done), min(int(done + step) + 1, FRAMES)):
            shares[at, frame] = min(done + step, frame + 1) - max(done, frame)
            scalars[DWELL, frame] += shares[at, frame] / step
            scalars[TIME, frame] += shares[at, frame] * ((2 * at + 1) / GRID - 1)
        done += step
    vectors = np.dot(grid.reshape(3 * VECTORS, GRID), shares).reshape(VECTORS, 3, FRAMES)

    upright = gravity / max(np.sqrt(posture[0] ** 2 + posture[1] ** 2 + posture[2] ** 2), 6.0)
    accel_level, accel_roughness = np.log(sizes[ACCEL] / 5 + 0.02), np.log((sizes[JERK] + 1e-3) / (sizes[ACCEL] + 1e-3))
    gyro_level, gyro_roughness = np.log(sizes[GYRO] / 2 + 0.025), np.log((sizes[SPIN] + 1e-3) / (sizes[GYRO] + 1e-3))
    for frame in range(FRAMES):
        for axis in range(3):
            vectors[UP, axis, frame] = posture[axis] * upright
        scalars[DWELL, frame] = np.sqrt(scalars[DWELL, frame]) - 1.4
        scalars[ACCEL_LEVEL, frame], scalars[ACCEL_ROUGHNESS, frame] = accel_level, accel_roughness
        scalars[GYRO_LEVEL, frame], scalars[GYRO_ROUGHNESS, frame] = gyro_level if len(gyro) else 0.0, gyro_roughness
        scalars[HAS_GYRO, frame] = 1.0 if len(gyro) else -1.0
        scalars[PLACE, frame] = 2 * frame / (FRAMES - 1) - 1
    return vectors, scalars
