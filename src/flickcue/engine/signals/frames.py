"""From GRID evenly timed rows to FRAMES frames, which depend on a movement's shape and not on its tempo or size.

The frames are evenly spaced in activity, so rests and slow parts take few of them.
"""

import math
from typing import Annotated

from flickcue.engine.compiling import kernel
from flickcue.engine.constants import ACTIVITY_FLOOR, FRAMES, GRID, JERK_ACTIVITY, VELOCITY_MEMORY, WEAKEST_GRAVITY
from flickcue.engine.signals.filters import (
    centre,
    differentiate,
    fill,
    inner_product,
    integrate,
    integrate_with_leak,
    mean_of,
    scale,
    smooth,
)
from flickcue.engine.signals.geometry import Rotation, Vector, length, plus, rotated, scaled, vector
from flickcue.engine.signals.samples import Rows
from flickcue.engine.structs import Singles, Struct, Triple

# A frame has these 3-vectors. All but UP are scaled to an RMS of 1 over the movement.
ACCEL, VELOCITY, JERK, GYRO, ANGLE, SPIN, QUICK_VELOCITY, UP = range(8)
VECTORS = 8
# It also has these numbers, which no rotation changes.
DWELL, TIME, ACCEL_LEVEL, GYRO_LEVEL, ACCEL_ROUGHNESS, GYRO_ROUGHNESS, HAS_GYRO, PLACE = range(8)
SCALARS = 8


class Frames(Struct):
    vectors: Annotated[Singles, 3, VECTORS * FRAMES]  # [axis, kind * FRAMES + frame]
    scalars: Annotated[Singles, SCALARS, FRAMES]


class Signals(Struct):
    """Scratch memory: the vectors at each of the GRID points."""

    vectors: Annotated[Singles, UP, 3, GRID]  # [kind, axis, point]
    raw: Annotated[Singles, GRID]
    activity: Annotated[Singles, GRID]
    sizes: Annotated[Singles, UP]  # the RMS length of each kind
    posture: Triple  # m/s², the mean acceleration


@kernel
def make_frames(grid: Rows, has_gyro: bool, signals: Signals, frames: Frames) -> None:
    """Fill `frames` from the GRID rows of `grid`."""
    _derive(grid, signals)
    fill(signals.activity, 1e-9)
    _add_lengths(signals, ACCEL, 1.0)
    _add_lengths(signals, JERK, JERK_ACTIVITY)
    _add_lengths(signals, GYRO, 1.0)
    _space_by_activity(signals, frames)
    posture = vector(signals.posture)
    upright = 1.0 / max(length(posture), WEAKEST_GRAVITY)
    for axis in range(3):
        for kind in range(UP):
            scale(frames.vectors[axis, kind * FRAMES : (kind + 1) * FRAMES], _normaliser(signals, kind))
        fill(frames.vectors[axis, UP * FRAMES :], signals.posture[axis] * upright)
    _fill_scalars(signals.sizes, has_gyro, frames)


@kernel
def frame_vector(frames: Frames, kind: int, frame: int) -> Vector:
    at = kind * FRAMES + frame
    return Vector(frames.vectors[0, at], frames.vectors[1, at], frames.vectors[2, at])


@kernel
def turn_frames(frames: Frames, turn: Rotation, negate: bool) -> None:
    """Make the frames those of a device that was turned, and whose accelerometer has the opposite sign if `negate`."""
    x_axis = rotated(Vector(1.0, 0.0, 0.0), turn)
    y_axis = rotated(Vector(0.0, 1.0, 0.0), turn)
    z_axis = rotated(Vector(0.0, 0.0, 1.0), turn)
    vectors = frames.vectors
    for at in range(VECTORS * FRAMES):
        sign = -1.0 if negate and (at < GYRO * FRAMES or at >= QUICK_VELOCITY * FRAMES) else 1.0
        x, y, z = sign * vectors[0, at], sign * vectors[1, at], sign * vectors[2, at]
        turned = plus(scaled(x_axis, x), plus(scaled(y_axis, y), scaled(z_axis, z)))
        vectors[0, at], vectors[1, at], vectors[2, at] = turned.x, turned.y, turned.z


@kernel
def _derive(grid: Rows, signals: Signals) -> None:
    """Fill the vectors, their sizes and the posture."""
    vectors = signals.vectors
    fill(signals.sizes, 0.0)
    for axis in range(3):
        for at in range(GRID):
            signals.raw[at] = grid[at].accel[axis]
        signals.posture[axis] = mean_of(signals.raw)
        smooth(signals.raw, vectors[ACCEL, axis])
        centre(vectors[ACCEL, axis])
        integrate(vectors[ACCEL, axis], vectors[VELOCITY, axis])
        integrate_with_leak(vectors[ACCEL, axis], VELOCITY_MEMORY, vectors[QUICK_VELOCITY, axis])
        differentiate(vectors[ACCEL, axis], vectors[JERK, axis])
        for at in range(GRID):
            signals.raw[at] = grid[at].gyro[axis]
        smooth(signals.raw, vectors[GYRO, axis])
        integrate(vectors[GYRO, axis], vectors[ANGLE, axis])
        differentiate(vectors[GYRO, axis], vectors[SPIN, axis])
        for kind in range(UP):
            signals.sizes[kind] += inner_product(vectors[kind, axis], vectors[kind, axis])
    for kind in range(UP):
        signals.sizes[kind] = math.sqrt(signals.sizes[kind] / float(GRID))


@kernel
def _normaliser(signals: Signals, kind: int) -> float:
    """What scales one kind of vector to an RMS of 1, all axes alike."""
    return 1.0 / (float(signals.sizes[kind]) + 1e-4)


@kernel
def _add_lengths(signals: Signals, kind: int, weight: float) -> None:
    weight *= _normaliser(signals, kind)
    x, y, z = signals.vectors[kind, 0], signals.vectors[kind, 1], signals.vectors[kind, 2]
    for at in range(GRID):
        signals.activity[at] += weight * length(Vector(x[at], y[at], z[at]))


@kernel
def _space_by_activity(signals: Signals, frames: Frames) -> None:
    """Give each point a part of the frames in proportion to its activity. Also sum up the scalars DWELL and TIME."""
    for axis in range(3):
        fill(frames.vectors[axis], 0.0)
    fill(frames.scalars[DWELL], 0.0)
    fill(frames.scalars[TIME], 0.0)
    mean_activity = mean_of(signals.activity)
    frame, done = 0, 0.0  # how far the frames are filled
    for at in range(GRID):
        width = (signals.activity[at] / mean_activity + ACTIVITY_FLOOR) / (1.0 + ACTIVITY_FLOOR) / float(GRID // FRAMES)
        end = done + width
        while end > float(frame + 1) and frame < FRAMES - 1:
            _add_point(signals, at, float(frame + 1) - done, width, frames, frame)
            frame += 1
            done = float(frame)
        _add_point(signals, at, end - done, width, frames, frame)
        done = end


@kernel
def _add_point(signals: Signals, at: int, share: float, width: float, frames: Frames, frame: int) -> None:
    """Let a point that is `width` frames wide make up a `share` of one frame."""
    frames.scalars[DWELL, frame] += share / width
    frames.scalars[TIME, frame] += share * (float(2 * at + 1) / float(GRID) - 1.0)
    for kind in range(UP):
        for axis in range(3):
            frames.vectors[axis, kind * FRAMES + frame] += share * signals.vectors[kind, axis, at]


@kernel
def _fill_scalars(sizes: Singles, has_gyro: bool, frames: Frames) -> None:
    """The offsets and scales bring each near the range from -1 to 1. The network was trained with them."""
    scalars = frames.scalars
    fill(scalars[ACCEL_LEVEL], math.log(sizes[ACCEL] / 5.0 + 0.02))
    fill(scalars[GYRO_LEVEL], math.log(sizes[GYRO] / 2.0 + 0.025) if has_gyro else 0.0)
    fill(scalars[ACCEL_ROUGHNESS], math.log((sizes[JERK] + 1e-3) / (sizes[ACCEL] + 1e-3)))
    fill(scalars[GYRO_ROUGHNESS], math.log((sizes[SPIN] + 1e-3) / (sizes[GYRO] + 1e-3)))
    fill(scalars[HAS_GYRO], 1.0 if has_gyro else -1.0)
    for frame in range(FRAMES):
        scalars[DWELL, frame] = math.sqrt(scalars[DWELL, frame]) - 1.4
        scalars[PLACE, frame] = float(2 * frame) / float(FRAMES - 1) - 1.0
