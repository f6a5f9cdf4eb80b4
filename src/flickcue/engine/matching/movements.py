"""From rows to the Movement that is matched: its frames and traits, then its views."""

import math

from flickcue.engine.compiling import kernel
from flickcue.engine.constants import CUT_CONTEXT, GRID, STILL_ACCEL, STILL_GYRO, STREAM_CONTEXT, UNTIMED_CONTEXT
from flickcue.engine.matching.network import run_network
from flickcue.engine.matching.views import make_full_views, strokes_of
from flickcue.engine.model import Model, Settings
from flickcue.engine.signals.compensation import compensate
from flickcue.engine.signals.endpoints import find_taps
from flickcue.engine.signals.frames import ACCEL_ROUGHNESS, make_frames, turn_frames
from flickcue.engine.signals.geometry import (
    UNTURNED,
    Rotation,
    inverse,
    rotated,
    rotation,
    scaled,
    store_rotation,
    store_vector,
    then,
    vector,
)
from flickcue.engine.signals.resampling import resample
from flickcue.engine.signals.samples import Rows, Span, measure, posture_in, whole_span
from flickcue.engine.workspace import Movement, Workspace


@kernel
def read_movement(model: Model, work: Workspace, rows: Rows, span: Span) -> None:
    """Make the rows that move in `span` the movement at hand. That is enough for a coarse match."""
    settings, movement, scratch = model.settings, work.matching.movement, work.matching.scratch
    shown = _with_context(settings, rows, span)
    grid = work.survey[:GRID]
    resample(rows, shown, grid)
    if settings.gyro and settings.timed:
        compensate(grid, (shown.end - shown.start) / float(GRID), scratch.compensation)
    make_frames(grid, settings.gyro, scratch.signals, movement.frames)

    traits, measures = movement.traits, measure(rows, span)
    traits.seconds = span.end - span.start
    traits.force = measures.force
    traits.turning = measures.turning
    traits.push = measures.push
    traits.roughness = math.exp(movement.frames.scalars[ACCEL_ROUGHNESS, 0])
    store_vector(traits.posture, measures.posture)
    movement.change = measures.change
    movement.taps = find_taps(rows, span, work.survey).jolts if settings.counts_taps else 0
    store_vector(movement.gravity, posture_in(rows, Span(span.start - STREAM_CONTEXT, span.end + STREAM_CONTEXT)))
    store_rotation(movement.turn, UNTURNED)
    movement.negated = movement.drifted = False


@kernel
def is_still(movement: Movement) -> bool:
    """Whether it is no more than the tremor of a hand at rest."""
    return movement.traits.force < STILL_ACCEL and movement.traits.turning < STILL_GYRO


@kernel
def turn_movement(movement: Movement, turn: Rotation, negated: bool) -> None:
    """Make the movement as it would have been read after a `turn` from how it was made, and perhaps `negated`."""
    further, negate = then(inverse(rotation(movement.turn)), turn), negated != movement.negated
    turn_frames(movement.frames, further, negate)
    posture = rotated(vector(movement.traits.posture), further)
    store_vector(movement.traits.posture, scaled(posture, -1.0 if negate else 1.0))
    store_rotation(movement.turn, turn)
    movement.negated = negated


@kernel
def embed_movement(model: Model, work: Workspace) -> None:
    """Add the views and traits that a full match needs."""
    movement, activations = work.matching.movement, work.matching.scratch.activations
    run_network(model.network, movement.frames, model.settings.gravity, activations)
    make_full_views(movement.frames, activations.embedding, movement.views)
    movement.traits.imitated = activations.imitated
    movement.traits.imitating = activations.imitating
    movement.traits.strokes = strokes_of(movement.views)


@kernel
def _with_context(settings: Settings, rows: Rows, span: Span) -> Span:
    seconds = span.end - span.start
    if settings.in_stream:
        margin = STREAM_CONTEXT if settings.timed else UNTIMED_CONTEXT * seconds
        return Span(span.start - margin, span.end + margin)
    whole = whole_span(rows)
    return Span(max(span.start - CUT_CONTEXT * seconds, whole.start), min(span.end + CUT_CONTEXT * seconds, whole.end))
