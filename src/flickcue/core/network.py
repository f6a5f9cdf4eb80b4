"""Three views of a take's frames: the accelerometer's, the gyroscope's, and that of a small network.

The network is trained on simulated motion alone, by training/train.py. It takes the frames in pairs.
"""

from functools import cache
from pathlib import Path

import numpy as np

from flickcue.core.compiled import kernel
from flickcue.core.matrices import multiply
from flickcue.core.recording import Singles
from flickcue.core.signals import ACCEL, FRAMES, GYRO, UP, VECTORS

WEIGHTS_FILE = Path(__file__).with_name("network.npz")
STEPS = FRAMES // 2
CHANNELS = 2 * VECTORS
DILATIONS = (1, 1, 2)
OUT_VECTORS, OUT_SCALARS = 6, 6
CELLS = CHANNELS * STEPS  # arrays are flat, channel after channel, so that each loop is long enough to vectorise

# How strongly the plain views show acceleration, velocity and jerk; and rotation and angle.
ACCEL_VIEW = np.repeat(np.array([0.85, 0.42, 0.5], np.float32), FRAMES)
GYRO_VIEW = np.repeat(np.array([1.2, 0.36], np.float32), FRAMES)
GLANCE = np.repeat(np.array([1.0, 0.5, 0.6, 1.0, 0.3], np.float32), STEPS)
MEAN = np.full((STEPS, STEPS), 1 / STEPS, np.float32)
STEP_OF = np.tile(np.arange(STEPS, dtype=np.int32), CHANNELS)
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)


@cache
def weights() -> tuple[Singles, ...]:
    """The arguments of `views` that follow the frames."""
    with np.load(WEIGHTS_FILE) as file:
        return tuple(file[name] for name in ("filters", "sense", "gate", "out_vectors", "out_scalars", "traits"))


@kernel
def _squeeze(vectors: Singles, lengths: Singles) -> None:
    """Divide (3, n) vectors by a length that is never under a half: long ones come near 1, short ones stay short."""
    for at in range(len(lengths)):
        lengths[at] = np.sqrt(vectors[0, at] ** 2 + vectors[1, at] ** 2 + vectors[2, at] ** 2 + HALF * HALF)
    for axis in range(3):
        for at in range(len(lengths)):
            vectors[axis, at] /= lengths[at]


@kernel
def _plain(vectors: Singles, first: int, strengths: Singles, softness: float) -> Singles:
    """Some of the (3, n) vectors. Those longer than `softness` count mostly by their direction."""
    view, start = np.empty((3, len(strengths)), np.float32), np.uint64(first * FRAMES)
    for at in range(np.uint64(len(strengths))):
        x, y, z = vectors[0, start + at], vectors[1, start + at], vectors[2, start + at]
        scale = strengths[at] / np.sqrt(x * x + y * y + z * z + np.float32(softness * softness))
        view[0, at], view[1, at], view[2, at] = scale * x, scale * y, scale * z
    return view.reshape(-1, FRAMES)


@kernel
def glance(frame_vectors: Singles) -> Singles:
    """Both plain views in one, at half the frames: a fifth of the work, and enough to settle the easy cases."""
    view, pairs = np.empty((3, len(GLANCE)), np.float32), frame_vectors.reshape(3, -1)
    for axis in range(3):
        for at in range(len(GLANCE)):
            view[axis, at] = HALF * (pairs[axis, 2 * at] + pairs[axis, 2 * at + 1])
    _squeeze(view, np.empty(len(GLANCE), np.float32))
    for axis in range(3):
        for at in range(len(GLANCE)):
            view[axis, at] *= GLANCE[at]
    return view.reshape(-1, STEPS)


@kernel
def _filter(filters: Singles, vectors: Singles, start: int, reach: int, taps: Singles) -> None:
    """Mix each step's vectors with those `reach` steps before and after it, and with their mean over the take."""
    shift = np.uint64(reach)
    for axis in range(3):
        row = vectors[axis, start : start + CELLS]
        for at in range(np.uint64(CELLS) - shift):
            taps[0, at + shift], taps[2, at] = row[at], row[at + shift]
        for at in range(CELLS):
            taps[0, at] = taps[0, at] if STEP_OF[at] >= reach else ZERO
            taps[1, at] = row[at]
            taps[2, at] = taps[2, at] if STEP_OF[at] < STEPS - reach else ZERO
        multiply(row.reshape(-1, STEPS), MEAN, taps[3].reshape(-1, STEPS))
        multiply(filters, taps.reshape(-1, STEPS), vectors[axis, :CELLS].reshape(-1, STEPS))


@kernel
def _gate(sense: Singles, gate: Singles, vectors: Singles, state: Singles, seen: Singles) -> None:
    """Update the scalars from what no rotation changes, and let them turn each vector up or down."""
    half = CELLS // 2
    _squeeze(vectors, seen[:CELLS])
    for at in range(CELLS):
        seen[at], seen[3 * half + at] = seen[at] - ONE, state[at]
    for at in range(half):
        angle = vectors[0, at] * vectors[0, half + at] + vectors[1, at] * vectors[1, half + at]
        seen[CELLS + at] = angle + vectors[2, at] * vectors[2, half + at]
    multiply(seen[: 5 * half].reshape(-1, STEPS), MEAN, seen[5 * half : 5 * CELLS].reshape(-1, STEPS))
    multiply(sense, seen.reshape(-1, STEPS), state[:CELLS].reshape(-1, STEPS))
    for at in range(CELLS):
        state[at] = max(state[at], ZERO)
    multiply(gate, state.reshape(-1, STEPS), seen[:CELLS].reshape(-1, STEPS))
    for at in range(CELLS):
        gain = ONE + seen[at] / (ONE + abs(seen[at]))
        vectors[0, at], vectors[1, at], vectors[2, at] = (
            gain * vectors[0, at],
            gain * vectors[1, at],
            gain * vectors[2, at],
        )


@kernel
def views(
    frame_vectors: Singles,
    frame_scalars: Singles,
    gravity: bool,
    filters: Singles,
    sense: Singles,
    gate: Singles,
    out_vectors: Singles,
    out_scalars: Singles,
    traits: Singles,
) -> tuple[tuple[Singles, Singles, Singles], float, float]:
    """The views, each (dims, frames), and two traits: how easily this movement is imitated, and imitates.

    Without `gravity`, the way the device is held is left out.
    """
    squeezed, scalars, half = frame_vectors.reshape(3, -1).copy(), frame_scalars.reshape(-1), CELLS // 2
    vectors = np.empty((3, 2 * CELLS), np.float32)  # the latest block's output, then the first block's input
    state = np.ones(CELLS + STEPS, np.float32)  # scalars; the last ones are for the biases
    seen = np.ones(5 * CELLS + STEPS, np.float32)  # lengths, angles and scalars; their means; ones
    taps = np.empty((4, CELLS), np.float32)
    if not gravity:
        squeezed[:, UP * FRAMES :] = 0
    _squeeze(squeezed, taps[0])
    for at in range(half):
        state[at], state[half + at] = HALF * (scalars[2 * at] + scalars[2 * at + 1]), ZERO
    for axis in range(3):
        up = HALF * frame_vectors[axis, UP, 0] if gravity else ZERO
        for at in range(half):
            even, odd = squeezed[axis, 2 * at], squeezed[axis, 2 * at + 1]
            vectors[axis, CELLS + at], vectors[axis, CELLS + half + at] = even + odd, odd - even
            state[half + at] += up * (even + odd)

    for block in range(len(DILATIONS)):
        _filter(filters[block], vectors, 0 if block else CELLS, DILATIONS[block], taps)
        _gate(sense[block], gate[block], vectors, state, seen)

    learnt = np.empty((3 * OUT_VECTORS + OUT_SCALARS, STEPS), np.float32)
    for axis in range(3):
        multiply(out_vectors, vectors[axis].reshape(-1, STEPS), learnt[axis * OUT_VECTORS : (axis + 1) * OUT_VECTORS])
    means, found = taps[0].reshape(-1, STEPS), np.empty((len(traits), STEPS), np.float32)
    multiply(state[:CELLS].reshape(-1, STEPS), MEAN, means)
    multiply(traits, means, found)
    multiply(out_scalars, state[:CELLS].reshape(-1, STEPS) - means, learnt[3 * OUT_VECTORS :])
    flat = learnt.reshape(-1)
    scale = np.float32(1 / np.sqrt(np.square(flat).sum() / STEPS + 1e-4))
    for at in range(len(flat)):
        flat[at] *= scale
    given = frame_vectors.reshape(3, -1)
    plain = _plain(given, ACCEL, ACCEL_VIEW, 0.25), _plain(given, GYRO, GYRO_VIEW, 0.8)
    return (*plain, learnt), float(found[0, 0]), float(found[1, 0])
