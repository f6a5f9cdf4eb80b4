"""The calls by which `flickcue.core` builds a model and looks into it. They use the kernels that recognise."""

from flickcue.engine.calls import single
from flickcue.engine.compiling import compiled, kernel, unpacked
from flickcue.engine.constants import ACTIVITY_REACH, FEW, LANES, STREAM_CONTEXT, STRIDE
from flickcue.engine.matching.movements import embed_movement, read_movement
from flickcue.engine.matching.ranking import find_distances, residual_to, size_of
from flickcue.engine.matching.views import COARSE, FULL_VIEWS, load_views, make_coarse_view, store_view
from flickcue.engine.model import Model
from flickcue.engine.signals.endpoints import endpoints, find_taps, period_of
from flickcue.engine.signals.geometry import store_vector
from flickcue.engine.signals.resampling import resample
from flickcue.engine.signals.samples import (
    Presence,
    Rows,
    Span,
    gravity_in,
    mark_activity,
    measure,
    posture_in,
    store_reading,
    whole_span,
)
from flickcue.engine.signals.tilts import Tilt, find_tilt
from flickcue.engine.spotting.bursts import moving_level
from flickcue.engine.spotting.subsequence_dtw import Baseline, start_baseline, step_reading
from flickcue.engine.structs import Array, Packed, Shorts, Singles, Struct, Triple
from flickcue.engine.workspace import Workspace

AT_HAND = -1  # in place of a template's number: the movement that was described last


class Summary(Struct):
    """What can be said of a take before there is a model."""

    gravity: Triple  # m/s², the mean acceleration around its moving part
    shows_gravity: Presence
    posture: Triple  # m/s², the mean acceleration of the whole take
    variance: Triple  # (m/s²)², of each axis
    taps: int  # 0 unless it is all taps
    tilt: Tilt


@kernel
def _summarise(rows: Rows, survey: Rows, summary: Summary) -> Span:
    moving, whole = endpoints(rows, survey), measure(rows, whole_span(rows))
    store_vector(summary.gravity, posture_in(rows, Span(moving.start - STREAM_CONTEXT, moving.end + STREAM_CONTEXT)))
    summary.shows_gravity = gravity_in(whole)
    store_vector(summary.posture, whole.posture)
    for axis in range(3):
        total = 0.0
        for row in range(len(rows)):
            total += (rows[row].accel[axis] - summary.posture[axis]) ** 2
        summary.variance[axis] = total / float(len(rows))
    taps = find_taps(rows, moving, survey)
    summary.taps = taps.jolts if taps.brief else 0
    find_tilt(summary.tilt, rows, moving, measure(rows, moving).force)
    return moving


@compiled
def summarise(rows: Rows, survey: Rows, summaries: Array[Summary]) -> tuple[float, float]:
    """Fill the first of `summaries`, and give when the take moves."""
    start, end = _summarise(rows, survey, summaries[0])
    return start, end


@compiled
def resample_rows(rows: Rows, start: float, end: float, out: Rows) -> float:
    """Fill `out` from `start` to `end`, with its activity. Gives the level that counts as movement beside it."""
    resample(rows, Span(single(start), single(end)), out)
    mark_activity(out, 0, ACTIVITY_REACH)
    return moving_level(out)


@compiled
def find_period(rows: Rows, start: float, end: float, survey: Rows) -> float:
    """See `endpoints.period_of`."""
    return period_of(rows, Span(single(start), single(end)), survey)


@compiled
def fill_steps(packed_model: Packed, ticks: Rows, baselines: Array[Baseline], out: Rows) -> None:
    """What the subsequence DTW sees at each step of `ticks`. The first of `baselines` has the take's gravity."""
    model, baseline = unpacked(Model, packed_model), baselines[0]
    start_baseline(baseline, ticks)
    store_vector(baseline.gravity, posture_in(ticks, whole_span(ticks)))  # a take may start in mid-stroke
    for step in range(len(out)):
        store_reading(out[step], step_reading(model, baseline, ticks[STRIDE * step :]))


@compiled
def describe(packed_model: Packed, packed_work: Packed, rows: Rows, start: float, end: float, template: int) -> float:
    """Make the rows that move from `start` to `end` the movement at hand, and give its size.

    Unless `template` is AT_HAND, the movement also becomes that template.
    """
    model, work = unpacked(Model, packed_model), unpacked(Workspace, packed_work)
    movement = work.matching.movement
    read_movement(model, work, rows, Span(single(start), single(end)))
    make_coarse_view(movement.frames, movement.views)
    embed_movement(model, work)
    if template != AT_HAND:
        model.templates[template].traits = movement.traits
        for view in (COARSE, *FULL_VIEWS):
            store_view(movement.views, view, model.groups[template // LANES], template % LANES)
    return size_of(movement.traits)


@compiled
def fill_distances(packed_model: Packed, packed_work: Packed, movement: int, chosen: Shorts, out: Singles) -> None:
    """From the template numbered `movement`, or from the one AT_HAND, to each of the `chosen` templates."""
    model, work = unpacked(Model, packed_model), unpacked(Workspace, packed_work)
    _recall(model, work, movement)
    distances = work.distances[: len(model.templates)]
    for at in range(len(chosen)):
        if at == 0 or (at % LANES == 0 and len(distances) > FEW):
            find_distances(model, work, work.matching.movement.traits, chosen[at:], distances)
        out[at] = distances[chosen[at]]


@compiled
def find_residual(packed_model: Packed, packed_work: Packed, movement: int, template: int) -> float:
    """From the template numbered `movement`, or from the one AT_HAND, to another template."""
    model, work = unpacked(Model, packed_model), unpacked(Workspace, packed_work)
    _recall(model, work, movement)
    return residual_to(model, work, template)


@kernel
def _recall(model: Model, work: Workspace, template: int) -> None:
    if template != AT_HAND:
        load_views(model.groups[template // LANES], template % LANES, work.matching.movement.views)
        work.matching.movement.traits = model.templates[template].traits
