"""The close look at a proposed stretch of a stream."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from flickcue.core import evidence
from flickcue.core.description import STREAM_CONTEXT, Description, Movement
from flickcue.core.evidence import Surroundings, Verdict, busy
from flickcue.core.grid import moving_part
from flickcue.core.history import TICK, History
from flickcue.core.repertoire import Repertoire
from flickcue.core.samples import STILL_ACCEL, STILL_GYRO, Measures, Samples, measured
from flickcue.core.scanner import Proposal
from flickcue.core.sensors import Sensors, shared, shows_gravity

BEFORE = 2.0  # seconds that show how busy the scene is
LEAST_BEFORE = 0.6
SLACK = 3  # ticks
SHARED_EDGE = 0.25  # of the shorter of two gestures
HOPELESS = (0.5, 0.9)  # distances at a glance that no scene makes up for, without a gyroscope and with one


class Candidate(NamedTuple):
    start: int  # ticks
    end: int
    score: float  # the scanner's
    verdict: Verdict
    given: Sensors
    movement: Description
    explained: float  # seconds: a stretch earns nothing by being longer than the take that it matches
    take: int  # the user's own that it is nearest to, turned or not

    @property
    def gesture(self) -> int:
        return self.verdict.ranking.gesture

    def overlaps(self, other: "Candidate") -> bool:
        """Whether both claim the same movement. Gestures made back to back may share their edges."""
        common = min(self.end, other.end) - max(self.start, other.start)
        return common > SHARED_EDGE * min(self.end - self.start, other.end - other.start)


class Scene(NamedTuple):
    """A proposed stretch, with the seconds before it and the moment after. Times count from tick `first`."""

    first: int
    samples: Samples
    sensors: Sensors
    start: float
    end: float

    @classmethod
    def around(cls, proposal: Proposal, history: History, now: int, timed: bool) -> Self:
        """Uses no tick from `now` on, so it does not matter how much of the stream has arrived."""
        first = max(proposal.start - round(BEFORE / TICK), 0)
        samples = history.window(first, now)
        whole = Measures(*measured(*samples, 0.0, math.inf))
        sensors = Sensors(whole.gyro > 0, shows_gravity(whole), timed)  # a gyroscope that reads nothing at all is none
        # Cut by the rule that cut the takes, so that durations and sizes can be compared.
        early, late = max(proposal.start - SLACK, 0), min(proposal.end + SLACK, now)
        start, end = moving_part(*history.window(early, late))
        shift = (early - first) * TICK
        return cls(first, samples if sensors.gyro else samples.without_gyro(), sensors, start + shift, end + shift)

    def surroundings(self, score: float, last_end: int) -> Surroundings:
        since = max(last_end - self.first, 0) * TICK  # the gesture before this one is no part of the scene
        before = measured(*self.samples, since if self.start - since > LEAST_BEFORE else 0.0, self.start)
        after = measured(*self.samples, self.end + TICK, self.end + STREAM_CONTEXT)
        return Surroundings(score, Measures(*before), Measures(*after))


def judged(
    scene: Scene, score: float, last_end: int, repertoire: Repertoire, leniency: Sequence[float]
) -> Candidate | None:
    """None if it is hopeless. `score` is the scanner's; the latest gesture ended at tick `last_end`."""
    first, samples, given, start, end = scene
    gallery = repertoire.gallery(shared(repertoire.sensors, given), cut=False)
    movement = Movement.in_stream(samples, start, end, gallery.sensors.timed)
    rough, around, own = gallery.at_a_glance(movement), scene.surroundings(score, last_end), movement.measured()
    weights = evidence.STREAM
    best_odds = weights.shape * (rough.distance - HOPELESS[given.gyro]) + weights.before * busy(around.before, own)
    if best_odds + max(leniency) < 0 or (own.accel < STILL_ACCEL and own.gyro < STILL_GYRO):
        return None
    query, ranking = gallery.closely(movement, rough)
    cues = evidence.cues(query, gallery, ranking, around)
    verdict = evidence.verdict(ranking, cues, weights, leniency[ranking.gesture])
    ticks = first + round(start / TICK), first + round(end / TICK)
    explained = min(end - start, gallery.takes[ranking.take].seconds)  # NaN, for an assumed clock, is never less
    return Candidate(*ticks, score, verdict, given, query, explained, ranking.take % len(repertoire.takes))


def ongoing(held: Candidate, history: History, now: int) -> float:
    """How much the hand has moved since `held` ended, beside how much it moved in it: 0 to 1."""
    since = history.window(max(min(held.end + 1, now - 2), now - history.kept), now)
    return evidence.beside(Measures(*measured(*since, 0.0, math.inf)), held.movement.measures)
