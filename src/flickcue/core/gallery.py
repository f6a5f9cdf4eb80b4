"""The takes, ready to be compared with."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flickcue.core.compiled import kernel
from flickcue.core.description import Description
from flickcue.core.signals import Singles
from flickcue.core.warping import distances, side_by_side

# Of the accelerometer's, the gyroscope's and the network's view.
WEIGHTS_WITH_GYRO = np.array([0.26, 0.30, 0.44], np.float32)
WEIGHTS_WITHOUT = np.array([0.375, 0.0, 0.625], np.float32)
# Small, so that they settle only what shape cannot: a big circle from a small one.
SIZE_WEIGHT = 0.06
TEMPO_WEIGHT = 0.03
SECOND_TAKE_SHARE = 0.3
SECOND_TAKE_REACH = 0.4  # a gesture may be taught in two styles; the other style then counts for little
NO_GESTURE = -1  # for a stretch of which the user said "that was nothing"
PAIRS_FOR_SPREAD = 32


class Ranking(NamedTuple):
    gesture: int
    take: int  # the gesture's nearest
    runner_up: int  # NO_GESTURE when only one is taught
    distance: float
    margin: float  # to the runner-up
    nothing: float  # the distance to the nearest stretch that was nothing
    by_gesture: Singles


class Gallery:
    def __init__(self, takes: Sequence[Description], gestures: Sequence[int], gyro: bool, gravity: bool) -> None:
        self.takes, self.gestures, self.gyro, self.gravity = takes, np.array(gestures), gyro, gravity
        self.count = max(gestures) + 1
        self.weights = WEIGHTS_WITH_GYRO if gyro else WEIGHTS_WITHOUT
        self.lanes = side_by_side(np.array([take.views for take in takes]))
        self.facts = np.array([(self.weights[-1] * take.imitated, *_levels(take)) for take in takes], np.float32)
        self.spread = self._spread()

    def distances(self, query: Description) -> Singles:
        """To each take, on a log scale: 0.1 more is about a tenth further away."""
        found = distances(query.views, self.lanes, self.weights, len(self.takes))
        _add_facts(found, self.facts, *_levels(query))
        return found

    def rank(self, query: Description) -> Ranking:
        return self.ranked(self.distances(query))

    def ranked(self, found: Singles) -> Ranking:
        return Ranking(*_rank(found, self.gestures, self.count))

    def _spread(self) -> float | None:
        """How far apart takes of one gesture usually are; None while no gesture has two."""
        first: dict[int, int] = {}
        pairs = [(first[g], i) for i, g in enumerate(self.gestures) if g != NO_GESTURE and first.setdefault(g, i) != i]
        apart = [
            distances(self.takes[one].views, side_by_side(self.takes[other].views[None]), self.weights, 1)[0]
            + self.facts[other, 0]
            for one, other in pairs[:PAIRS_FOR_SPREAD]
        ]
        return float(np.median(apart)) if apart else None


def _levels(take: Description) -> tuple[float, float]:
    return math.log(take.measures.accel + 0.1), math.log(take.seconds)


@kernel
def _add_facts(found: Singles, facts: Singles, size: float, tempo: float) -> None:
    for take in range(len(found)):
        slower = abs(tempo - facts[take, 2])
        found[take] += facts[take, 0] + SIZE_WEIGHT * abs(size - facts[take, 1])
        found[take] += 0.0 if np.isnan(slower) else TEMPO_WEIGHT * slower


@kernel
def _rank(found: Singles, gestures: NDArray[np.intp], count: int) -> tuple[int, int, int, float, float, float, Singles]:
    nearest, second = np.full(count, np.inf, np.float32), np.full(count, np.inf, np.float32)
    takes, nothing = np.zeros(count, np.intp), np.inf
    for take in range(len(found)):
        gesture = gestures[take]
        if gesture == NO_GESTURE:
            nothing = min(nothing, found[take])
        elif found[take] < nearest[gesture]:
            second[gesture], nearest[gesture], takes[gesture] = nearest[gesture], found[take], take
        else:
            second[gesture] = min(second[gesture], found[take])
    best, runner_up = 0, NO_GESTURE
    for gesture in range(count):
        if second[gesture] < np.inf:
            nearest[gesture] += SECOND_TAKE_SHARE * min(second[gesture] - nearest[gesture], SECOND_TAKE_REACH)
        if nearest[gesture] < nearest[best]:
            best, runner_up = gesture, best
        elif gesture != best and (runner_up == NO_GESTURE or nearest[gesture] < nearest[runner_up]):
            runner_up = gesture
    margin = np.inf if runner_up == NO_GESTURE else nearest[runner_up] - nearest[best]
    return best, takes[best], runner_up, float(nearest[best]), float(margin), float(nothing), nearest
