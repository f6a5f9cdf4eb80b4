"""From a grid to a fixed number of frames that depend on a movement's shape, not on its tempo, size or rest."""

import numpy as np

from flickcue.core.compiled import kernel
from flickcue.core.grid import GRID
from flickcue.core.matrices import multiply
from flickcue.core.recording import Floats, Singles

FRAMES = 32  # evenly spaced in activity

# Each frame has these 3-vectors, scaled to an RMS of 1 over the take...
VECTORS = 8
ACCEL, VELOCITY, JERK, GYRO, ANGLE, SPIN, QUICK_VELOCITY, UP = range(VECTORS)
# ...and these numbers.
SCALARS = 8
DWELL, TIME, ACCEL_LEVEL, GYRO_LEVEL, ACCEL_ROUGHNESS, GYRO_ROUGHNESS, HAS_GYRO, PLACE = range(SCALARS)

ACTIVITY_FLOOR = 0.6  # a pause keeps a few frames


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
def _derived(raw: Singles) -> tuple[Singles, Floats]:
    """All vectors but UP as (3, VECTORS * GRID), and the mean acceleration."""
    posture = np.zeros(3)
    for axis in range(3):
        for at in range(GRID):
            posture[axis] += raw[axis, at] / GRID
    pushing, turning = np.empty((3, 4 * GRID), np.float32), np.empty((len(raw) - 3, 3 * GRID), np.float32)
    multiply(raw[:3], FROM_ACCEL, pushing)
    multiply(raw[3:], FROM_GYRO, turning)  # no rows without a gyroscope
    grid = np.zeros((3, VECTORS * GRID), np.float32)
    for axis in range(len(turning)):
        for at in range(3 * GRID):
            grid[axis, GYRO * GRID + at] = turning[axis, at]
    for axis in range(3):
        for at in range(3 * GRID):
            grid[axis, ACCEL * GRID + at] = pushing[axis, at]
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
def frames(raw: Singles) -> tuple[Singles, Singles]:
    """What `gridded` gives, as vectors (3, VECTORS, FRAMES) and scalars (SCALARS, FRAMES)."""
    (flat, posture), gyro = _derived(raw), len(raw) > 3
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
    vectors = np.empty((3, VECTORS, FRAMES), np.float32)
    multiply(grid.reshape(-1, GRID), shares, vectors.reshape(-1, FRAMES))

    upright = 1 / max(np.sqrt(posture[0] ** 2 + posture[1] ** 2 + posture[2] ** 2), 6.0)
    accel_level, accel_roughness = np.log(sizes[ACCEL] / 5 + 0.02), np.log((sizes[JERK] + 1e-3) / (sizes[ACCEL] + 1e-3))
    gyro_level, gyro_roughness = np.log(sizes[GYRO] / 2 + 0.025), np.log((sizes[SPIN] + 1e-3) / (sizes[GYRO] + 1e-3))
    for frame in range(FRAMES):
        for axis in range(3):
            vectors[axis, UP, frame] = posture[axis] * upright
        scalars[DWELL, frame] = np.sqrt(scalars[DWELL, frame]) - 1.4
        scalars[ACCEL_LEVEL, frame], scalars[ACCEL_ROUGHNESS, frame] = accel_level, accel_roughness
        scalars[GYRO_LEVEL, frame], scalars[GYRO_ROUGHNESS, frame] = gyro_level if gyro else 0.0, gyro_roughness
        scalars[HAS_GYRO, frame] = 1.0 if gyro else -1.0
        scalars[PLACE, frame] = 2 * frame / (FRAMES - 1) - 1
    return vectors, scalars
