"""Whether the nearest gesture was really made, and if not, why not."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from flickcue.core.description import Description
from flickcue.core.gallery import Gallery
from flickcue.core.ranking import Ranking
from flickcue.core.recording import GRAVITY
from flickcue.core.samples import Measures

TYPICAL_SPREAD = -0.5
SPEED_RANGE = math.log(2)
FORCE_RANGE = math.log(2.5)
CLEAR_MARGIN = 0.3
NO_RIVAL_TO_BEAT = 1.0  # a win by a clear margin is evidence, which a set of one gesture cannot give
TOO_CLOSE_TO_CALL = 0.01
BIAS = 0.8  # m/s² by which a cheap sensor at rest may be off
MOST_INTRICATE = 0.45  # intricacy past this is mere repetition, which jogging has too
SENSITIVITY_RANGE = 10.0  # log odds, from strictest to most eager


class Cues(NamedTuple):
    """What speaks for or against a match. The log odds are these times their weights."""

    base: float = 1.0
    gyro: float = 0.0
    shape: float = 0.0
    imitating: float = 0.0
    spread: float = 0.0  # someone whose takes differ more is given more room
    takes: float = 0.0  # with more of them, anything finds a closer one
    intricacy: float = 0.0  # ordinary movement seldom imitates an intricate gesture...
    gentle: float = 0.0  # ...and often a gentle one, or a mere tilt
    rival: float = 0.0
    weaker: float = 0.0
    stronger: float = 0.0
    slower: float = 0.0  # than half the take's speed
    faster: float = 0.0  # than twice
    tempo: float = 0.0  # any difference in speed; in a stream it counts only as far as the scene is busy
    posture: float = 0.0
    outline: float = 0.0  # in a stream: the scanner's score
    before: float = 0.0  # movement in the seconds before and the moment after, beside the gesture's own
    after: float = 0.0


# From training/fit_evidence.py.
BUTTON = Cues(
    base=-1.4,
    gyro=-2.6,
    shape=-13.0,
    imitating=-2.5,
    spread=2.0,
    takes=-1.9,
    intricacy=1.8,
    gentle=-0.3,
    rival=-1.0,
    weaker=-1.1,
    stronger=-1.0,
    slower=-2.0,
    faster=-2.0,
    tempo=-1.0,
    posture=-1.0,
)
STREAM = Cues(
    base=0.6,
    gyro=-0.5,
    shape=-17.7,
    imitating=-7.0,
    spread=2.0,
    takes=-2.2,
    intricacy=4.3,
    gentle=-1.0,
    rival=-1.0,
    weaker=-2.4,
    stronger=-3.1,
    slower=-2.0,
    faster=-2.6,
    tempo=-2.8,
    posture=-1.2,
    outline=-3.3,
    before=-6.0,
    after=-4.8,
)

COMPLAINTS = {
    "weaker": "much gentler",
    "stronger": "much more forceful",
    "slower": "much slower",
    "faster": "much faster",
    "tempo": "at another speed",
    "posture": "held at another angle",
    "before": "it did not stand out from the movement around it",
    "after": "it ran on into other movement",
}


class Verdict(NamedTuple):
    ranking: Ranking
    cues: Cues
    odds: float  # above 0, the gesture is taken

    @property
    def confidence(self) -> float:
        return probability(self.odds)


def probability(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)


class Surroundings(NamedTuple):
    """What a stream adds to a movement."""

    outline: float
    before: Measures
    after: Measures


def cues(query: Description, gallery: Gallery, ranking: Ranking, around: Surroundings | None = None) -> Cues:
    take = gallery.takes[ranking.take]
    slower = math.log(query.seconds / take.seconds)
    slower = 0.0 if math.isnan(slower) else slower
    # The same path in twice the time has half the rotation and a quarter of the acceleration: that is not "gentler".
    stronger = _past(math.log((query.measures.accel + 0.1) / (take.measures.accel + 0.1)), -2 * slower)
    if gallery.sensors.gyro:
        turning = _past(math.log((query.measures.gyro + 0.05) / (take.measures.gyro + 0.05)), -slower)
        stronger = (stronger + turning) / 2
    before = busy(around.before, query.measures) if around else 0.0
    return Cues(
        gyro=gallery.sensors.gyro,
        shape=ranking.distance,
        imitating=query.imitating,
        spread=0.0 if gallery.spread is None else _room(gallery.spread - TYPICAL_SPREAD),
        takes=1 - 2 / gallery.taught[ranking.gesture],
        intricacy=min(5 * (query.intricacy + take.intricacy) - 1, MOST_INTRICATE),
        gentle=-math.log(query.measures.push / 3 + 0.1),
        rival=max(1 - ranking.margin / CLEAR_MARGIN, 0.0) ** 2 if gallery.count > 1 else NO_RIVAL_TO_BEAT,
        weaker=_steepening(-stronger, FORCE_RANGE, 3),
        stronger=_steepening(stronger, FORCE_RANGE, 3),
        slower=_steepening(slower - SPEED_RANGE, 0.35, 12),
        faster=_steepening(-slower - SPEED_RANGE, 0.35, 12),
        tempo=min(abs(slower), SPEED_RANGE) * (before**2 if around else 1.0),
        posture=_tilt(query.measures, take.measures) if gallery.sensors.gravity else 0.0,
        outline=around.outline if around else 0.0,
        before=before,
        after=beside(around.after, query.measures) if around else 0.0,
    )


def verdict(ranking: Ranking, found: Cues, weights: Cues, leniency: float) -> Verdict:
    odds = sum(map(mul, found, weights)) + leniency
    if ranking.more_like_nothing or ranking.margin < TOO_CLOSE_TO_CALL:
        odds = min(odds, -1.0)
    return Verdict(ranking, found, odds)


def reason(refused: Verdict, weights: Cues, names: Sequence[str]) -> str:
    """Why a match was refused: the complaint that cost it most, if putting that right would have been enough."""
    ranking, found, odds = refused
    nearest = names[ranking.gesture]
    if ranking.more_like_nothing:
        return f"closest to {nearest}, but more like something you marked as nothing"
    costs = {
        cue: -getattr(found, cue) * getattr(weights, cue) for cue in ("rival",) * (len(names) > 1) + (*COMPLAINTS,)
    }
    worst = max(costs, key=costs.__getitem__)
    if odds + sum(max(cost, 0.0) for cost in costs.values()) > 0 or odds == -1.0:
        if worst == "rival" or ranking.margin < TOO_CLOSE_TO_CALL:
            return f"between {nearest} and {names[ranking.runner_up]}"
        if costs[worst] > 1:
            return f"closest to {nearest}, but {COMPLAINTS[worst]}"
        return f"close to {nearest}, but not close enough"
    return f"not like any taught gesture (closest to {nearest})"


def _room(looser: float) -> float:
    """Bounded, as a few takes tell only so much. A very steady hand can be held to a much closer match."""
    return min(max(looser, -0.3), 0.3) + 3 * min(max(looser + 0.3, -0.3), 0.0)


def _past(change: float, explained: float) -> float:
    """How far `change` lies outside the span from 0 to `explained`."""
    return change - min(max(change, min(explained, 0.0)), max(explained, 0.0))


def _steepening(log_ratio: float, knee: float, steepness: float) -> float:
    """Somewhat off is everyday variation; far off is another movement, however alike in shape."""
    return max(log_ratio, 0.0) + steepness * max(log_ratio - knee, 0.0)


def _tilt(one: Measures, other: Measures) -> float:
    """0 when held alike, 1 from a right angle on. Without gravity it is close to 0."""
    sizes = math.hypot(one.x, one.y, one.z), math.hypot(other.x, other.y, other.z)
    apart = sizes[0] * sizes[1] - one.x * other.x - one.y * other.y - one.z * other.z
    return min(math.sqrt(abs(apart) / (max(sizes[0], 6.0) * max(sizes[1], 6.0))), 1.0)


def busy(before: Measures, own: Measures) -> float:
    """Up to 1. Dead stillness speaks for a gesture no more than sitting at a desk does."""
    return math.sqrt(min(max(before.change / (own.change + 0.01), 0.08), 1.0))


def beside(nearby: Measures, own: Measures) -> float:
    """How lively one stretch is beside another: 0 for still, 1 for as lively or more."""
    # A moment in mid-stroke varies little, but it does not read as gravity alone.
    pull = math.hypot(nearby.x, nearby.y, nearby.z)
    steady_push = max(min(abs(pull - GRAVITY), pull) - BIAS, 0.0)
    return min((math.hypot(nearby.accel, steady_push) + 2 * nearby.gyro) / (own.accel + 2 * own.gyro + 0.05), 1.0)
