"""The takes, ready to be compared with."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from flickcue.core.compiled import kernel
from flickcue.core.description import Description, Movement
from flickcue.core.network import glance
from flickcue.core.recording import Indices, Singles
from flickcue.core.sensors import Sensors
from flickcue.core.warping import LANES, add_distances, side_by_side

# Of the accelerometer's, the gyroscope's and the network's view.
WEIGHTS_WITH_GYRO = (0.35, 0.35, 0.3)
WEIGHTS_WITHOUT = (0.45, 0.0, 0.55)
IMITATED_WEIGHT = 1.0  # a take that everything resembles a little is held further off
TURNED = 0.05  # a turned copy is a second chance for ordinary movement too, and pays for that
COPY = -2.5  # no hand repeats itself this closely
FEW = 3 * LANES  # with more takes, a glance picks the LANES that get a close look
NO_GESTURE = -1  # for a stretch of which the user said "that was nothing"


class Ranking(NamedTuple):
    gesture: int
    runner_up: int  # NO_GESTURE when only one is taught
    distance: float
    margin: float  # to the runner-up
    nothing: float  # the distance to the nearest stretch that was nothing
    by_gesture: Singles
    nearest_takes: Indices  # of each gesture
    by_take: Singles

    @property
    def take(self) -> int:
        return int(self.nearest_takes.item(self.gesture))

    def shortlist(self) -> Indices:
        """The LANES nearest takes. Two gestures are always among them, however many takes another has."""
        order = self.by_take.copy()
        order[self.take] = order[self.nearest_takes[self.runner_up]] = -np.inf
        return order.argpartition(LANES)[:LANES]


class Gallery:
    def __init__(self, movements: Sequence[Movement], gestures: Sequence[int], sensors: Sensors, taught: int) -> None:
        """The first `taught` movements are the user's own takes of gestures."""
        self.sensors, self.gestures, self.count = sensors, np.array(gestures), max(gestures) + 1
        self.taught = Counter(gestures[:taught])  # takes of each gesture
        self.takes = [self.describe(movement) for movement in movements]
        self._weights = WEIGHTS_WITH_GYRO if sensors.gyro else WEIGHTS_WITHOUT
        self._glances = side_by_side(np.array([glance(movement.vectors) for movement in movements]))
        self._views = [np.array(view) for view in zip(*(take.views for take in self.takes), strict=True)]
        self._lanes = [side_by_side(view) for view in self._views]
        self._handicaps = np.array([IMITATED_WEIGHT * take.imitated for take in self.takes], np.float32)
        self._handicaps[taught:] += TURNED * (self.gestures[taught:] != NO_GESTURE)
        self._partners = _partners(gestures, taught)
        self._apart = np.array([self._between(*pair) for pair in enumerate(self._partners.tolist())], np.float32)
        pairs = [apart for apart in self._apart[:taught].tolist() if COPY < apart < np.inf]
        self.spread = median(pairs) if pairs else None  # how far apart takes of one gesture usually are

    def describe(self, movement: Movement) -> Description:
        return movement.described(bool(self.sensors.gravity))

    def at_a_glance(self, movement: Movement) -> Ranking:
        """A rough ranking, on a scale of its own."""
        found = np.zeros(len(self.takes), np.float32)
        add_distances(glance(movement.vectors), self._glances, 1.0, found)
        return Ranking(*_rank(found, self.gestures, self.count), found)

    def closely(self, movement: Movement, rough: Ranking | None = None) -> tuple[Description, Ranking]:
        """`rough` is the ranking at a glance, where there is one already."""
        query = self.describe(movement)
        if len(self.takes) <= FEW:
            found = self.distances(query)
        else:
            chosen = (rough or self.at_a_glance(movement)).shortlist()
            lanes = [side_by_side(view[chosen]) for view in self._views]
            found = np.full(len(self.takes), np.inf, np.float32)
            found[chosen] = self._summed(query, lanes, self._handicaps[chosen])
        return query, Ranking(*_rank(_blended(found, self._partners, self._apart), self.gestures, self.count), found)

    def distances(self, query: Description) -> Singles:
        """To each take, on a log scale: 0.1 more is about a tenth further away."""
        return self._summed(query, self._lanes, self._handicaps.copy())

    def _between(self, take: int, other: int) -> float:
        if take == other:
            return np.inf
        group = other // LANES
        handicaps = self._handicaps[group * LANES : other + 1].copy()
        return float(self._summed(self.takes[take], [lanes[group:] for lanes in self._lanes], handicaps)[-1])

    def _summed(self, query: Description, lanes: Sequence[Singles], found: Singles) -> Singles:
        for view, takes, weight in zip(query.views, lanes, self._weights, strict=True):
            if weight:
                add_distances(view, takes, weight, found)
        return found


def _partners(gestures: Sequence[int], taught: int) -> Indices:
    """For each take, the one before it of the same gesture, or else itself. Turned copies keep to themselves."""
    partners, latest = np.arange(len(gestures)), dict[tuple[int, bool], int]()
    for take, gesture in enumerate(gestures):
        if gesture != NO_GESTURE:
            partners[take] = latest.get((gesture, take < taught), take)
            latest[gesture, take < taught] = take
    return partners


@kernel
def _blended(found: Singles, partners: Indices, apart: Singles) -> Singles:
    """Let the nearer of two takes of a gesture stand for the nearest blend of both.

    A new try is seldom like either take, and often between them. The three sides of the triangle give its height.
    """
    blended = found.copy()
    for take, partner in enumerate(partners):
        if partner != take and max(found[take], found[partner]) < np.inf:
            nearer = take if found[take] < found[partner] else partner
            near, far = np.exp(2 * found[nearer]), np.exp(2 * max(found[take], found[partner]))
            base = min(np.exp(2 * apart[take]), 2 * near)  # nothing lies between two different styles
            foot = max(base + near - far, 0) ** 2 / (4 * base)
            blended[nearer] = min(blended[nearer], np.log(near - foot) / 2)
    return blended


@kernel
def _rank(found: Singles, gestures: Indices, count: int) -> tuple[int, int, float, float, float, Singles, Indices]:
    nearest, takes, nothing = np.full(count, np.inf, np.float32), np.zeros(count, np.intp), np.inf
    for take, gesture in enumerate(gestures):
        if gesture == NO_GESTURE:
            nothing = min(nothing, found[take])
        elif found[take] < nearest[gesture]:
            nearest[gesture], takes[gesture] = found[take], take
    best, runner_up = 0, NO_GESTURE
    for gesture in range(count):
        if nearest[gesture] < nearest[best]:
            best, runner_up = gesture, best
        elif gesture != best and (runner_up == NO_GESTURE or nearest[gesture] < nearest[runner_up]):
            runner_up = gesture
    margin = np.inf if runner_up == NO_GESTURE else nearest[runner_up] - nearest[best]
    return best, runner_up, float(nearest[best]), float(margin), float(nothing), nearest, takes
