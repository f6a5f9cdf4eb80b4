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
    """When the movement starts and ends. The arguments are a Samples."""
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


def _operators() -> tuple[Singles, Singles]:
    """Smoothing, centring, integrating and differentiating are linear: one matrix for each sensor does them all."""
    points, same = np.arange(GRID), np.eye(GRID)
    apart = points - points[:, None]

    def shifted(by: int) -> Floats:
        return same[:, np.clip(points + by, 0, GRID - 1)]

    smooth, centre = (shifted(-1) + 2 * same + shifted(1)) / 4, same - 1 / GRID
    total = np.sign(apart) @ centre
    recent_total = (np.sign(apart) * 0.85 ** np.abs(apart)) @ centre  # forgets slow tilting
    change = shifted(1) + shifted(2) - shifted(-1) - shifted(-2)  # over a few points: strokes pass, noise does not
    accel, gyro = (
        smooth @ centre @ np.hstack([same, total, change, recent_total]),
        smooth @ np.hstack([same, total, change]),
    )
    return accel.astype(np.float32), gyro.astype(np.float32)


FROM_ACCEL, FROM_GYRO = _operators()


@kernel
def _grid(times: Floats, accel: Floats, gyro: Floats, start: float, end: float) -> tuple[Singles, Floats]:
    """All vectors but UP as (3, VECTORS * GRID), and the mean acceleration."""
    raw, posture = np.zeros((6, GRID), np.float32), np.zeros(3)
    _average_onto(times, accel, start, end, raw[:3])
    if len(gyro):
        _average_onto(times, gyro, start, end, raw[3:])
    for axis in range(3):
        for at in range(GRID):
            posture[axis] += raw[axis, at] / GRID
    pushing, turning = np.dot(raw[:3], FROM_ACCEL), np.dot(raw[3:], FROM_GYRO)
    grid = np.zeros((3, VECTORS * GRID), np.float32)
    for axis in range(3):
        for at in range(3 * GRID):
            grid[axis, ACCEL * GRID + at], grid[axis, GYRO * GRID + at] = pushing[axis, at], turning[axis, at]
        for at in range(GRID):
            grid[axis, QUICK_VELOCITY * GRID + at] = pushing[axis, 3 * GRID + at]
    return grid, posture


@kernel
def _normalise(grid: Singles, vector: int, lengths: Singles) -> float:
    """Scale one vector to an RMS of 1, all axes alike, and return the RMS it had."""
    total = np.float32(0)
    for at in range(GRID):
        lengths[vector, at] = grid[0, vector, at] ** 2 + grid[1, vector, at] ** 2 + grid[2, vector, at] ** 2
        total += lengths[vector, at]
    size = np.sqrt(total / np.float32(GRID))
    scale = np.float32(1) / (size + np.float32(1e-4))
    for at in range(GRID):
        lengths[vector, at] = np.sqrt(lengths[vector, at]) * scale
        for axis in range(3):
            grid[axis, vector, at] *= scale
    return float(size)


@kernel
def frames(times: Floats, accel: Floats, gyro: Floats, start: float, end: float) -> tuple[Singles, Singles]:
    """The samples from `start` to `end` as vectors (3, VECTORS, FRAMES) and scalars (SCALARS, FRAMES).

    Nothing here depends on the clock's unit.
    """
    flat, posture = _grid(times, accel, gyro, start, end)
    grid = flat.reshape(3, VECTORS, GRID)
    lengths, sizes = np.empty((UP, GRID), np.float32), np.empty(UP)
    for vector in range(UP):
        sizes[vector] = _normalise(grid, vector, lengths)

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
    vectors = np.dot(grid.reshape(3 * VECTORS, GRID), shares).reshape(3, VECTORS, FRAMES)

    upright = 1 / max(np.sqrt(posture[0] ** 2 + posture[1] ** 2 + posture[2] ** 2), 6.0)
    accel_level, accel_roughness = np.log(sizes[ACCEL] / 5 + 0.02), np.log((sizes[JERK] + 1e-3) / (sizes[ACCEL] + 1e-3))
    gyro_level, gyro_roughness = np.log(sizes[GYRO] / 2 + 0.025), np.log((sizes[SPIN] + 1e-3) / (sizes[GYRO] + 1e-3))
    for frame in range(FRAMES):
        for axis in range(3):
            vectors[axis, UP, frame] = posture[axis] * upright
        scalars[DWELL, frame] = np.sqrt(scalars[DWELL, frame]) - 1.4
        scalars[ACCEL_LEVEL, frame], scalars[ACCEL_ROUGHNESS, frame] = accel_level, accel_roughness
        scalars[GYRO_LEVEL, frame], scalars[GYRO_ROUGHNESS, frame] = gyro_level if len(gyro) else 0.0, gyro_roughness
        scalars[HAS_GYRO, frame] = 1.0 if len(gyro) else -1.0
        scalars[PLACE, frame] = 2 * frame / (FRAMES - 1) - 1
    return vectors, scalars
