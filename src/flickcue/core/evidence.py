"""Whether the nearest gesture was really made, and if not, why not."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from flickcue.core.description import Description
from flickcue.core.gallery import Gallery, Ranking
from flickcue.core.samples import Measures

TYPICAL_SPREAD = -1.0
CLEAR_MARGIN = 0.3
TOO_CLOSE_TO_CALL = 0.01
SENSITIVITY_RANGE = 10.0  # log odds, from strictest to most eager


class Cues(NamedTuple):
    """What speaks for or against a match. The log odds are these times their weights."""

    base: float = 1.0
    gyro: float = 0.0
    shape: float = 0.0
    imitating: float = 0.0
    spread: float = 0.0  # someone whose takes differ more is given more room
    level: float = 0.0  # ordinary movement is mostly gentle
    rival: float = 0.0
    weaker: float = 0.0
    stronger: float = 0.0
    slower: float = 0.0
    faster: float = 0.0
    posture: float = 0.0
    before: float = 0.0  # movement just before, just after and over the last seconds, beside the gesture's own
    after: float = 0.0
    lately: float = 0.0


BUTTON = Cues(base=-4, shape=-10, rival=-3, weaker=-3, stronger=-2, slower=-2, faster=-2, posture=-2)
STREAM = Cues(base=-6, shape=-10, rival=-3, weaker=-3, stronger=-2, slower=-2, faster=-2, posture=-2, before=-1)

COMPLAINTS = {
    "weaker": "much gentler",
    "stronger": "much more forceful",
    "slower": "much slower",
    "faster": "much faster",
    "posture": "held at another angle",
    "before": "it ran on from other movement",
    "after": "it ran on into other movement",
    "lately": "it did not stand out from the movement around it",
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


def cues(query: Description, gallery: Gallery, ranking: Ranking, around: Sequence[Measures] = ()) -> Cues:
    """`around` measures a stream just before the query, just after it, and lately."""
    take = gallery.takes[ranking.take]
    slower = math.log(query.seconds / take.seconds)
    slower = 0.0 if math.isnan(slower) else slower
    # The same path in twice the time has half the rotation and a quarter of the acceleration: that is not "gentler".
    stronger = _past(math.log((query.measures.accel + 0.1) / (take.measures.accel + 0.1)), -2 * slower)
    if gallery.gyro:
        turning = _past(math.log((query.measures.gyro + 0.05) / (take.measures.gyro + 0.05)), -slower)
        stronger = (stronger + turning) / 2
    return Cues(
        1.0,
        gallery.gyro,
        ranking.distance,
        query.imitating,
        0.0 if gallery.spread is None else min(max(gallery.spread - TYPICAL_SPREAD, -0.3), 0.3),
        math.log(take.measures.accel / 8 + 0.1),
        max(1 - ranking.margin / CLEAR_MARGIN, 0.0) ** 2,
        max(-stronger, 0.0),
        max(stronger, 0.0),
        max(slower, 0.0) ** 2,
        min(slower, 0.0) ** 2,
        _tilt(query.measures, take.measures) if gallery.gravity else 0.0,
        *(_beside(nearby, query.measures) for nearby in around),
    )


def verdict(ranking: Ranking, found: Cues, weights: Cues, leniency: float) -> Verdict:
    odds = sum(map(mul, found, weights)) + leniency
    if ranking.nothing < ranking.distance or ranking.margin < TOO_CLOSE_TO_CALL:
        odds = min(odds, -1.0)
    return Verdict(ranking, found, odds)


def reason(refused: Verdict, weights: Cues, names: Sequence[str]) -> str:
    """Why a match was refused: the complaint that cost it most, if putting that right would have been enough."""
    ranking, found, odds = refused
    nearest = names[ranking.gesture]
    if ranking.nothing < ranking.distance:
        return f"closest to {nearest}, but more like something you marked as nothing"
    costs = {cue: -getattr(found, cue) * getattr(weights, cue) for cue in ("rival", *COMPLAINTS)}
    worst = max(costs, key=costs.__getitem__)
    if odds + sum(max(cost, 0.0) for cost in costs.values()) > 0 or odds == -1.0:
        if worst == "rival" or ranking.margin < TOO_CLOSE_TO_CALL:
            return f"between {nearest} and {names[ranking.runner_up]}"
        if costs[worst] > 1:
            return f"closest to {nearest}, but {COMPLAINTS[worst]}"
        return f"close to {nearest}, but not close enough"
    return f"not like any taught gesture (closest to {nearest})"


def _past(change: float, explained: float) -> float:
    """How far `change` lies outside the span from 0 to `explained`."""
    return change - min(max(change, min(explained, 0.0)), max(explained, 0.0))


def _tilt(one: Measures, other: Measures) -> float:
    """0 when held alike, 1 at a right angle. Without gravity it is close to 0."""
    size = max(math.hypot(one.x, one.y, one.z), 6.0) * max(math.hypot(other.x, other.y, other.z), 6.0)
    crossed = math.hypot(one.x, one.y, one.z) * math.hypot(other.x, other.y, other.z)
    return min((crossed - one.x * other.x - one.y * other.y - one.z * other.z) / size, 1.0)


def _beside(nearby: Measures, own: Measures) -> float:
    return min((nearby.accel + 2 * nearby.gyro) / (own.accel + 2 * own.gyro + 0.05), 1.0)
