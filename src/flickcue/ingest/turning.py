"""A check of a gyroscope against gravity: the turn that it reports must match the turn of gravity.

Acceleration is rotated into a fixed frame with each candidate scale of the gyroscope, and integrated to a velocity.
With the right scale, gravity stays constant and only the hand's small velocity is left. With a wrong one, gravity
swings around and adds to it. This is the drift of a strapdown inertial navigation system, used as a cost.
"""

from collections.abc import Sequence

import numpy as np

from flickcue.core.recording import GRAVITY, Floats
from flickcue.engine.constants import FASTEST_TURN

WINDOW_SECONDS = 2.0
STEP_SECONDS = 0.04
MOST_WINDOWS = 8
CALM = 0.3  # in a harder movement, the hand's own acceleration hides the turn of gravity


def drifts(gyro: Floats, accel: Floats, times: Floats, factors: Sequence[float]) -> Floats | None:
    """For each factor that may turn `gyro` into rad/s, the velocity in m/s that it leaves unexplained.

    gyro, accel: (n, 3), with acceleration in m/s². None if no stretch of the samples is long and calm enough.
    """
    steps = round(WINDOW_SECONDS / STEP_SECONDS)
    if len(times) < steps / 2 or not WINDOW_SECONDS <= times[-1] - times[0] < np.inf:
        return None
    turns, pushes = (_windows(values, times, steps) for values in (gyro, accel))
    calm = np.percentile(np.abs(np.linalg.norm(pushes, axis=2) / GRAVITY - 1), 80, axis=1) < CALM
    if not calm.any():
        return None
    liveliest = np.argsort(turns[calm].var(axis=1).sum(axis=1))[-MOST_WINDOWS:]
    turns, pushes = turns[calm][liveliest], pushes[calm][liveliest]
    halves = _rotations(np.multiply.outer(factors, turns) * STEP_SECONDS / 2)
    onwards, attitudes = halves[:, :, :-1] @ halves[:, :, 1:], halves.copy()  # from the middle of a step to the next
    for step in range(1, steps):
        np.matmul(attitudes[:, :, step - 1], onwards[:, :, step - 1], out=attitudes[:, :, step])
    fixed = (attitudes @ pushes[..., None])[..., 0]
    velocity = np.cumsum(fixed - fixed.mean(axis=2, keepdims=True), axis=2) * STEP_SECONDS
    drift = np.sqrt(velocity.var(axis=2).sum(axis=2).mean(axis=1))
    # A frame that spins wildly averages gravity away, so it would seem to drift little.
    kept = np.linalg.norm(fixed.mean(axis=2), axis=2).mean(axis=1)
    lost = kept.max() - kept
    too_fast = np.abs(factors) * np.abs(turns).max() > 2 * FASTEST_TURN
    return np.where(too_fast, np.inf, drift + lost * WINDOW_SECONDS / 4)


def _windows(values: Floats, times: Floats, steps: int) -> Floats:
    """The mean over each step, shape (windows, steps, 3). The last window ends with the samples."""
    areas = (values[1:] + values[:-1]) / 2 * np.diff(times)[:, None]
    integral = np.vstack([np.zeros(3), areas.cumsum(axis=0)])
    latest = times[-1] - steps * STEP_SECONDS
    starts = np.linspace(times[0], latest, min(int((latest - times[0]) / WINDOW_SECONDS * 2) + 2, 50 * MOST_WINDOWS))
    edges = starts[:, None] + np.arange(steps + 1) * STEP_SECONDS
    sums = np.stack([np.interp(edges, times, axis) for axis in integral.T], axis=-1)
    return np.diff(sums, axis=1) / STEP_SECONDS


def _rotations(vectors: Floats) -> Floats:
    """Rodrigues' formula: a matrix for each rotation vector."""
    angles = np.linalg.norm(vectors, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), vectors[..., None, :])
    sine, versine = np.sinc(angles / np.pi), np.sinc(angles / (2 * np.pi)) ** 2 / 2
    return np.asarray(np.eye(3) + sine * cross + versine * (cross @ cross))
