"""The close look at a proposed stretch of a stream."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from flickcue.core import evidence
from flickcue.core.description import STREAM_CONTEXT, Description, Movement
from flickcue.core.evidence import Verdict
from flickcue.core.history import TICK, History
from flickcue.core.repertoire import Example, Repertoire
from flickcue.core.samples import STILL_ACCEL, STILL_GYRO, Measures, measured
from flickcue.core.scanner import Proposal
from flickcue.core.sensors import Sensors, shared, shows_gravity
from flickcue.core.signals import moving_part

BEFORE = 2.0  # seconds that show how busy the scene is
LEAST_BEFORE = 0.6
SLACK = 3  # ticks
HOPELESS = (0.27, 0.68)  # distances at a glance, without a gyroscope and with one


class Candidate(NamedTuple):
    start: int  # ticks
    end: int
    score: float  # the scanner's
    verdict: Verdict
    given: Sensors
    movement: Description
    explained: float  # seconds: a stretch earns nothing by being longer than the take that it matches
    take: Example  # the user's own that it is nearest to, turned or not

    @property
    def gesture(self) -> int:
        return self.verdict.ranking.gesture

    def overlaps(self, other: "Candidate") -> bool:
        """Whether both claim the same movement. Gestures made back to back may share their edges."""
        common = min(self.end, other.end) - max(self.start, other.start)
        return common > 0.25 * min(self.end - self.start, other.end - other.start)


def judged(
    proposal: Proposal,
    history: History,
    last_end: int,
    now: int,
    repertoire: Repertoire,
    leniency: Sequence[float],
    timed: bool,
) -> Candidate | None:
    """None if it is hopeless. Uses no tick from `now` on, so it does not matter how much of the stream has arrived."""
    first = max(proposal.start - round(BEFORE / TICK), 0)
    samples = history.window(first, now)
    whole = Measures(*measured(*samples, 0.0, math.inf))
    given = Sensors(whole.gyro > 0, shows_gravity(whole))  # a gyroscope that reads nothing at all is none
    samples, gyro = samples if given.gyro else samples.without_gyro(), given.gyro
    # Cut by the rule that cut the takes, so that durations and sizes can be compared.
    early, late = max(proposal.start - SLACK, 0), min(proposal.end + SLACK, now)
    start, end = (moment + (early - first) * TICK for moment in moving_part(*history.window(early, late)))
    movement = Movement.in_stream(samples, start, end, timed)
    if repertoire.gallery(Sensors(gyro, True), cut=False).at_a_glance(movement).distance > HOPELESS[gyro]:
        return None
    since = max(last_end - first, 0) * TICK  # the gesture before this one is no part of the scene
    spans = (since if start - since > LEAST_BEFORE else 0.0, start), (end + TICK, end + STREAM_CONTEXT)
    around = evidence.Surroundings(proposal.score, *(Measures(*measured(*samples, *span)) for span in spans))
    gallery = repertoire.gallery(shared(repertoire.sensors, given), cut=False)
    query = gallery.describe(movement)
    if query.measures.accel < STILL_ACCEL and query.measures.gyro < STILL_GYRO:
        return None
    ranking = gallery.rank(query)
    cues = evidence.cues(query, gallery, ranking, around)
    verdict = evidence.verdict(ranking, cues, evidence.STREAM, leniency[ranking.gesture])
    ticks = first + round(start / TICK), first + round(end / TICK)
    explained = min(end - start, gallery.takes[ranking.take].seconds if timed else math.inf)  # NaN is never less
    take = repertoire.takes[ranking.take % len(repertoire.takes)]
    return Candidate(*ticks, proposal.score, verdict, given, query, explained, take)


def ongoing(held: Candidate, history: History, now: int) -> float:
    """How much the hand has moved since `held` ended, beside how much it moved in it: 0 to 1."""
    since = history.window(max(min(held.end + 1, now - 2), now - history.kept), now)
    return evidence.beside(Measures(*measured(*since, 0.0, math.inf)), held.movement.measures)
