"""Three views of a take's frames: the accelerometer's, the gyroscope's, and that of a small network.

The network is trained on simulated motion alone, by training/train.py.
"""

from functools import cache
from pathlib import Path

import numpy as np

from flickcue.core.compiled import kernel
from flickcue.core.signals import ACCEL, ANGLE, FRAMES, GYRO, JERK, SCALARS, UP, VECTORS, VELOCITY, Singles

WEIGHTS_FILE = Path(__file__).with_name("network.npz")
CHANNELS = 2 * VECTORS
DILATIONS = (1, 2, 4)
OUT_VECTORS, OUT_SCALARS = 5, 6
WIDTH = 3 * FRAMES  # a vector channel is one row: all of x, then y, then z

# The plain views: which vectors they show, and how strongly.
PLAIN_VECTORS = (ACCEL, VELOCITY, JERK, GYRO, ANGLE)
PLAIN_WEIGHTS = (1.0, 0.5, 0.6, 1.0, 0.3)
PLAIN_DIMS = 3 * len(PLAIN_VECTORS)
DIMS = PLAIN_DIMS + 3 * OUT_VECTORS + OUT_SCALARS
VIEW_EDGES = (0, 9, PLAIN_DIMS, DIMS)


@cache
def weights() -> tuple[Singles, ...]:
    """The arguments of `views` that follow the frames."""
    with np.load(WEIGHTS_FILE) as file:
        return tuple(file[name] for name in ("filters", "sense", "gate", "out_vectors", "out_scalars", "traits"))


@kernel
def _lengths(vectors: Singles, channel: int, out: Singles) -> None:
    """Never under a half: dividing by these squeezes long vectors and leaves short ones short."""
    for frame in range(FRAMES):
        x, y, z = vectors[channel, frame], vectors[channel, FRAMES + frame], vectors[channel, 2 * FRAMES + frame]
        out[frame] = np.sqrt(x * x + y * y + z * z + np.float32(0.25))


@kernel
def _scale(vectors: Singles, channel: int, by: Singles) -> None:
    for axis in range(3):
        for frame in range(FRAMES):
            vectors[channel, axis * FRAMES + frame] *= by[frame]


@kernel
def _dots(vectors: Singles, one: int, other: int, out: Singles) -> None:
    for frame in range(FRAMES):
        total = np.float32(0)
        for axis in range(3):
            total += vectors[one, axis * FRAMES + frame] * vectors[other, axis * FRAMES + frame]
        out[frame] = total


@kernel
def _mean(row: Singles, start: int) -> np.float32:
    total, part = np.float32(0), row[start:]
    for frame in range(FRAMES):
        total += part[frame]
    return total / np.float32(FRAMES)


@kernel
def _spread_taps(vectors: Singles, reach: int, taps: Singles) -> None:
    """For each frame: the vectors `reach` frames before it, at it, after it, and their mean over the take."""
    taps[:] = 0
    for channel in range(CHANNELS):
        for axis in range(3):
            at = axis * FRAMES
            row, mean = vectors[channel, at:], _mean(vectors[channel], at)
            later, before, after = row[reach:], taps[channel, at + reach :], taps[2 * CHANNELS + channel, at:]
            for frame in range(FRAMES - reach):
                before[frame], after[frame] = row[frame], later[frame]
            for frame in range(FRAMES):
                taps[CHANNELS + channel, axis * FRAMES + frame] = row[frame]
                taps[3 * CHANNELS + channel, axis * FRAMES + frame] = mean


@kernel
def views(
    frame_vectors: Singles,
    frame_scalars: Singles,
    filters: Singles,
    sense: Singles,
    gate: Singles,
    out_vectors: Singles,
    out_scalars: Singles,
    traits: Singles,
) -> tuple[Singles, float, float]:
    """(DIMS, FRAMES), and two traits: how easily this movement is imitated, and how easily it imitates."""
    stack = np.empty((2 * CHANNELS, WIDTH), np.float32)  # the latest block's vectors above the first block's input
    vectors, first, raw = stack[:CHANNELS], stack[CHANNELS:], frame_vectors.reshape(VECTORS, WIDTH)
    taps, factor = np.empty((4 * CHANNELS, WIDTH), np.float32), np.empty(FRAMES, np.float32)
    seen = np.ones((5 * CHANNELS + 1, FRAMES), np.float32)  # lengths, angles and scalars; their means; ones
    state = np.ones((CHANNELS + 1, FRAMES), np.float32)
    scalars, half, local = state[:CHANNELS], CHANNELS // 2, 5 * CHANNELS // 2
    for vector in range(VECTORS):
        _lengths(raw, vector, factor)
        for axis in range(3):
            for frame in range(FRAMES):
                at = axis * FRAMES + frame
                first[vector, at], first[VECTORS + vector, at] = raw[vector, at] / factor[frame], raw[vector, at]
    for scalar in range(SCALARS):
        _dots(first, scalar, VECTORS + UP, scalars[SCALARS + scalar])
        for frame in range(FRAMES):
            scalars[scalar, frame] = frame_scalars[scalar, frame]

    for block in range(len(DILATIONS)):
        _spread_taps(vectors if block else first, DILATIONS[block], taps)
        np.dot(filters[block], taps, vectors)
        for channel in range(CHANNELS):
            _lengths(vectors, channel, factor)
            for frame in range(FRAMES):
                seen[channel, frame] = factor[frame] - np.float32(1)
                seen[CHANNELS + half + channel, frame] = scalars[channel, frame]
                factor[frame] = np.float32(1) / factor[frame]
            _scale(vectors, channel, factor)
        for channel in range(half):
            _dots(vectors, channel, half + channel, seen[CHANNELS + channel])
        for row in range(local):
            seen[local + row] = _mean(seen[row], 0)
        np.dot(sense[block], seen, scalars)
        for channel in range(CHANNELS):
            for frame in range(FRAMES):
                scalars[channel, frame] = max(scalars[channel, frame], np.float32(0))
        gates = np.dot(gate[block], state)
        for channel in range(CHANNELS):
            for frame in range(FRAMES):
                factor[frame] = np.float32(1) + gates[channel, frame] / (np.float32(1) + abs(gates[channel, frame]))
            _scale(vectors, channel, factor)

    imitated = imitating = 0.0
    for channel in range(CHANNELS):
        mean = _mean(scalars[channel], 0)
        imitated, imitating = imitated + traits[0, channel] * mean, imitating + traits[1, channel] * mean
        for frame in range(FRAMES):
            scalars[channel, frame] -= mean
    out = np.empty((DIMS, FRAMES), np.float32)
    plain, learnt = out[:PLAIN_DIMS].reshape(-1, WIDTH), out[PLAIN_DIMS:].reshape(-1)
    for row in range(len(PLAIN_VECTORS)):
        for at in range(WIDTH):
            plain[row, at] = first[PLAIN_VECTORS[row], at] * np.float32(PLAIN_WEIGHTS[row])
    np.dot(out_vectors, stack, learnt[: OUT_VECTORS * WIDTH].reshape(OUT_VECTORS, WIDTH))
    np.dot(out_scalars, scalars, out[DIMS - OUT_SCALARS :])
    scale = np.float32(1 / np.sqrt(np.dot(learnt, learnt) / FRAMES + 1e-4))
    for at in range(len(learnt)):
        learnt[at] *= scale
    return out, imitated, imitating
