"""Verifying a part of a stream: first the segment that was proposed, and later the whole movement around it."""

from flickcue.engine.compiling import kernel
from flickcue.engine.constants import (
    CLOSING,
    FAR,
    HOPELESS_WITH_GYRO,
    HOPELESS_WITHOUT_GYRO,
    LEAST_SCENE,
    LESS_WHEN_BUSY,
    MORE_PER_BIAS,
    PROPOSAL_SLACK,
    SCENE,
    SHARED_EDGE,
    STREAM_CONTEXT,
    TICK,
)
from flickcue.engine.matching.grips import match_any_grip
from flickcue.engine.matching.movements import is_still, read_movement
from flickcue.engine.model import Model, Traits
from flickcue.engine.signals.endpoints import endpoints
from flickcue.engine.signals.geometry import UNTURNED, Rotation
from flickcue.engine.signals.history import History, span_of, tick_at
from flickcue.engine.signals.samples import Measures, Span, measure
from flickcue.engine.signals.tilts import Tilt, find_tilt
from flickcue.engine.spotting.bursts import Burst
from flickcue.engine.spotting.subsequence_dtw import Proposal
from flickcue.engine.structs import Struct
from flickcue.engine.verifying.features import Scene, busyness, liveliness
from flickcue.engine.verifying.verification import verify
from flickcue.engine.workspace import Verdict, Workspace


class Candidate(Struct):
    """A part of the stream that may be a gesture."""

    start: int  # ticks
    end: int
    score: float  # of the subsequence DTW
    traits: Traits
    tilt: Tilt
    verdict: Verdict


@kernel
def trimmed(history: History, work: Workspace, proposal: Proposal) -> Proposal:
    """Cut by the rule that cut the takes, so that durations and sizes can be compared."""
    early = max(proposal.start - PROPOSAL_SLACK, history.first)
    late = min(proposal.end + PROPOSAL_SLACK, history.now)
    moving = endpoints(history.rows[early - history.first : late - history.first], work.survey)
    start = tick_at(history, moving.start)
    return Proposal(start, max(tick_at(history, moving.end), start + 1), proposal.score)


@kernel
def read_segment(model: Model, work: Workspace, history: History, segment: Proposal, last_end: int) -> Scene:
    """Make a segment the movement at hand, and give its scene. The latest gesture ended at tick `last_end`."""
    span, movement = span_of(history, segment.start, segment.end), work.matching.movement
    read_movement(model, work, history.rows, span)
    find_tilt(movement.tilt, history.rows, span, movement.traits.force)
    before = _measure_before(history, segment.start, last_end)
    after = measure(history.rows, Span(span.end + TICK, span.end + STREAM_CONTEXT))
    return Scene(segment.score, busyness(before, movement.change), liveliness(after, movement.traits))


@kernel
def verify_segment(
    model: Model, work: Workspace, history: History, segment: Proposal, drift: Rotation, last_end: int, out: Candidate
) -> bool:
    """Fill `out` for a `trimmed` proposal, unless a coarse match shows that it is hopeless: then give false."""
    scene = read_segment(model, work, history, segment, last_end)
    if is_still(work.matching.movement):
        return False
    hopeless = HOPELESS_WITH_GYRO if model.settings.gyro else HOPELESS_WITHOUT_GYRO
    hopeless += MORE_PER_BIAS * model.settings.most_bias - LESS_WHEN_BUSY * scene.before
    if match_any_grip(model, work, UNTURNED, False, drift).distance > hopeless:
        return False
    fill_candidate(model, work, segment, scene, out)
    return True


@kernel
def verify_whole(
    model: Model,
    work: Workspace,
    history: History,
    segment: Candidate,
    burst: Burst,
    drift: Rotation,
    last_end: int,
    out: Candidate,
) -> None:
    """The last word on a segment. The whole burst must match the gesture, so that a part of a movement cannot fire.

    Whether it was deliberate may rest on the segment: a busy scene blurs where a movement starts and ends.
    """
    timing, movement = model.templates[segment.verdict.template].timing, work.matching.movement
    start, end = segment.start, segment.end
    if not timing.cyclic:  # of a cyclic gesture, any few cycles will do
        start, end = min(burst.start + timing.wind_up, start), max(burst.end - timing.follow_through, end)
    whole = Proposal(max(start, history.first), max(end, history.first + 1), segment.score)
    scene = read_segment(model, work, history, whole, last_end)
    if timing.cyclic:  # the hand need not stop after them, so what came before the burst stands for both sides
        before = _measure_before(history, burst.start, last_end)
        scene = Scene(scene.outline, busyness(before, movement.change), liveliness(before, movement.traits))
    else:
        closing = min(burst.end + 1, history.now - CLOSING)  # if the burst has not ended, this is its latest part
        after = _measure_ticks(history, closing, closing + CLOSING)
        scene = Scene(scene.outline, scene.before, liveliness(after, movement.traits))
    match_any_grip(model, work, UNTURNED, False, drift)
    fill_candidate(model, work, whole, scene, out)
    if timing.cyclic:
        out.start = burst.start
    elif out.verdict.gesture == segment.verdict.gesture:
        out.verdict.deliberate = max(out.verdict.deliberate, segment.verdict.deliberate)


@kernel
def fill_candidate(model: Model, work: Workspace, segment: Proposal, scene: Scene, out: Candidate) -> None:
    """Verify the movement at hand, which has had its coarse match."""
    verify(model, work, scene, out.verdict)
    out.start = segment.start
    out.end = segment.end
    out.score = segment.score
    out.traits = work.matching.movement.traits
    out.tilt = work.matching.movement.tilt


@kernel
def overlaps(segment: Proposal, start: int, end: int) -> bool:
    """Whether both claim the same movement. Gestures made back to back may share their edges."""
    common = min(segment.end, end) - max(segment.start, start)
    return float(common) > SHARED_EDGE * float(min(segment.end - segment.start, end - start))


@kernel
def movement_since(candidate: Candidate, history: History) -> float:
    """How much the hand has moved since the candidate ended, beside how much it moved in it: 0 to 1."""
    return liveliness(_measure_ticks(history, min(candidate.end + 1, history.now - 2), history.now), candidate.traits)


@kernel
def _measure_before(history: History, start: int, last_end: int) -> Measures:
    """The gesture before this one is no part of the scene, if that leaves enough of it."""
    first = max(start - SCENE, last_end) if start - last_end > LEAST_SCENE else start - SCENE
    return _measure_ticks(history, first, start + 1)


@kernel
def _measure_ticks(history: History, start: int, end: int) -> Measures:
    """Of the ticks from `start` up to `end`, as far as they are kept."""
    first = max(start - history.first, 0)
    rows = history.rows[first : max(end - history.first, first + 1)]
    return measure(rows, Span(-FAR, FAR))
