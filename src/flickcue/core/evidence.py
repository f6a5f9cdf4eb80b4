"""Whether the nearest gesture was really made, and if not, why not."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from flickcue.core.description import Description
from flickcue.core.gallery import Gallery, Ranking
from flickcue.core.samples import Measures

TYPICAL_SPREAD = -0.5
SPEED_RANGE = math.log(2)
FORCE_RANGE = math.log(2.5)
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
    gentle: float = 0.0  # so is most ordinary movement
    rival: float = 0.0
    weaker: float = 0.0
    stronger: float = 0.0
    slower: float = 0.0  # than half the take's speed
    faster: float = 0.0  # than twice
    tempo: float = 0.0  # any difference in speed; in a stream it counts only as far as the scene is busy
    posture: float = 0.0
    before: float = 0.0  # movement in the seconds before and the moment after, beside the gesture's own
    after: float = 0.0


# From training/fit_evidence.py.
BUTTON = Cues(-0.1, -1.4, -11.2, -4.8, 3.9, -0.8, -4.6, -1.9, -1.3, -1.4, -1.0, -1.0, -1.0, 0.0, 0.0)
STREAM = Cues(1.4, 0.3, -16.2, 3.6, 4.1, -3.5, -1.0, -5.1, -3.2, -4.7, -3.0, -6.2, -1.0, -1.5, -3.3)

COMPLAINTS = {
    "weaker": "much gentler",
    "stronger": "much more forceful",
    "slower": "much slower",
    "faster": "much faster",
    "tempo": "at another speed",
    "posture": "held at another angle",
    "before": "it did not stand out from the movement before it",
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


def cues(query: Description, gallery: Gallery, ranking: Ranking, around: Sequence[Measures] = ()) -> Cues:
    """`around` measures a stream before the query and after it."""
    take = gallery.takes[ranking.take]
    slower = math.log(query.seconds / take.seconds)
    slower = 0.0 if math.isnan(slower) else slower
    # The same path in twice the time has half the rotation and a quarter of the acceleration: that is not "gentler".
    stronger = _past(math.log((query.measures.accel + 0.1) / (take.measures.accel + 0.1)), -2 * slower)
    if gallery.sensors.gyro:
        turning = _past(math.log((query.measures.gyro + 0.05) / (take.measures.gyro + 0.05)), -slower)
        stronger = (stronger + turning) / 2
    before, after = (_beside(nearby, query.measures) for nearby in around) if around else (0.0, 0.0)
    return Cues(
        gyro=gallery.sensors.gyro,
        shape=ranking.distance,
        imitating=query.imitating,
        spread=0.0 if gallery.spread is None else min(max(gallery.spread - TYPICAL_SPREAD, -0.3), 0.3),
        gentle=min(max(math.log(6 / (take.measures.accel + 0.1)), 0.0), 1.0),
        rival=max(1 - ranking.margin / CLEAR_MARGIN, 0.0) ** 2,
        weaker=_steepening(-stronger),
        stronger=_steepening(stronger),
        slower=max(slower - SPEED_RANGE, 0.0),
        faster=max(-slower - SPEED_RANGE, 0.0),
        tempo=min(abs(slower), SPEED_RANGE) * (before if around else 1.0),
        posture=_tilt(query.measures, take.measures) if gallery.sensors.gravity else 0.0,
        before=before,
        after=after,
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


def _steepening(log_ratio: float) -> float:
    """Twice the force is everyday variation; five times is another movement, however alike in shape."""
    return max(log_ratio, 0.0) + 3 * max(log_ratio - FORCE_RANGE, 0.0)


def _tilt(one: Measures, other: Measures) -> float:
    """0 when held alike, 1 from a right angle on. Without gravity it is close to 0."""
    sizes = math.hypot(one.x, one.y, one.z), math.hypot(other.x, other.y, other.z)
    apart = sizes[0] * sizes[1] - one.x * other.x - one.y * other.y - one.z * other.z
    return min(math.sqrt(abs(apart) / (max(sizes[0], 6.0) * max(sizes[1], 6.0))), 1.0)


def _beside(nearby: Measures, own: Measures) -> float:
    return min((nearby.accel + 2 * nearby.gyro) / (own.accel + 2 * own.gyro + 0.05), 1.0)
