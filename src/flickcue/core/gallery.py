"""The takes, ready to be compared with."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flickcue.core.compiled import kernel
from flickcue.core.description import Description, Movement
from flickcue.core.network import glance
from flickcue.core.sensors import Sensors
from flickcue.core.signals import Singles
from flickcue.core.warping import LANES, add_distances, side_by_side

# Of the accelerometer's, the gyroscope's and the network's view.
WEIGHTS_WITH_GYRO = (0.3, 0.35, 0.35)
WEIGHTS_WITHOUT = (0.45, 0.0, 0.55)
IMITATED_WEIGHT = 0.8  # a take that everything resembles a little is held further off
TURNED = 0.05  # a turned copy is a second chance for ordinary movement too, and pays for that
SECOND_TAKE_SHARE = 0.15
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
    def __init__(self, movements: Sequence[Movement], gestures: Sequence[int], sensors: Sensors, taught: int) -> None:
        """The first `taught` movements are the user's own takes of gestures."""
        self.sensors, self.gestures, self.count = sensors, np.array(gestures), max(gestures) + 1
        self.takes = [self.describe(movement) for movement in movements]
        self._weights = WEIGHTS_WITH_GYRO if sensors.gyro else WEIGHTS_WITHOUT
        self._glances = side_by_side([glance(movement.vectors) for movement in movements])
        self._lanes = [side_by_side(view) for view in zip(*(take.views for take in self.takes), strict=True)]
        self._handicaps = np.array([IMITATED_WEIGHT * take.imitated for take in self.takes], np.float32)
        self._handicaps[taught:] += TURNED * (self.gestures[taught:] != NO_GESTURE)
        self.spread = self._spread(gestures[:taught])

    def describe(self, movement: Movement) -> Description:
        return movement.described(bool(self.sensors.gravity))

    def at_a_glance(self, movement: Movement) -> Ranking:
        """A rough ranking, on a scale of its own."""
        found = np.zeros(len(self.takes), np.float32)
        add_distances(glance(movement.vectors), self._glances, 1.0, found)
        return self.ranked(found)

    def distances(self, query: Description, first: int = 0, last: int | None = None) -> Singles:
        """To each take, on a log scale: 0.1 more is about a tenth further away. `first` is a multiple of LANES."""
        found = self._handicaps[first:last].copy()
        for view, lanes, weight in zip(query.views, self._lanes, self._weights, strict=True):
            if weight:
                add_distances(view, lanes[first // LANES :], weight, found)
        return found

    def between(self, take: int, other: int) -> float:
        return float(self.distances(self.takes[take], other - other % LANES, other + 1)[-1])

    def rank(self, query: Description) -> Ranking:
        return self.ranked(self.distances(query))

    def ranked(self, found: Singles) -> Ranking:
        return Ranking(*_rank(found, self.gestures, self.count))

    def _spread(self, gestures: Sequence[int]) -> float | None:
        """How far apart takes of one gesture usually are; None while no gesture has two."""
        first: dict[int, int] = {}
        pairs = [(first[g], take) for take, g in enumerate(gestures) if first.setdefault(g, take) != take]
        return median(self.between(*pair) for pair in pairs[:PAIRS_FOR_SPREAD]) if pairs else None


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
