"""The takes, ready to be compared with."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np

from flickcue.core.description import Description, Movement
from flickcue.core.network import glance
from flickcue.core.ranking import NO_GESTURE, Ranking, blended, partners_of
from flickcue.core.recording import Singles
from flickcue.core.sensors import Sensors
from flickcue.core.warping import LANES, add_distances, side_by_side

# Of the accelerometer's, the gyroscope's and the network's view.
WEIGHTS_WITH_GYRO = (0.35, 0.35, 0.3)
WEIGHTS_WITHOUT = (0.45, 0.0, 0.55)
IMITATED_WEIGHT = 1.0  # a take that everything resembles a little is held further off
TURNED = 0.05  # a turned copy is a second chance for ordinary movement too, and pays for that
COPY = -2.5  # no hand repeats itself this closely
FEW = 3 * LANES  # with more takes, a glance picks the LANES that get a close look


class Gallery:
    def __init__(self, movements: Sequence[Movement], gestures: Sequence[int], sensors: Sensors, taught: int) -> None:
        """The first `taught` movements are the user's own takes of gestures."""
        self.sensors, self.gestures, self.count = sensors, np.array(gestures), max(gestures) + 1
        self.taught = Counter(gestures[:taught])  # takes of each gesture
        self.takes = [self._described(movement) for movement in movements]
        self._weights = WEIGHTS_WITH_GYRO if sensors.gyro else WEIGHTS_WITHOUT
        self._glances = side_by_side(np.array([glance(movement.vectors) for movement in movements]))
        self._views = [np.array(view) for view in zip(*(take.views for take in self.takes), strict=True)]
        self._lanes = [side_by_side(view) for view in self._views]
        self._handicaps = np.array([IMITATED_WEIGHT * take.imitated for take in self.takes], np.float32)
        self._handicaps[taught:] += TURNED * (self.gestures[taught:] != NO_GESTURE)
        self._partners = partners_of(gestures, taught)
        self._apart = np.array([self._between(*pair) for pair in enumerate(self._partners.tolist())], np.float32)
        pairs = [apart for apart in self._apart[:taught].tolist() if COPY < apart < np.inf]
        self.spread = median(pairs) if pairs else None  # how far apart takes of one gesture usually are

    def at_a_glance(self, movement: Movement) -> Ranking:
        """A rough ranking, on a scale of its own."""
        found = np.zeros(len(self.takes), np.float32)
        add_distances(glance(movement.vectors), self._glances, 1.0, found)
        return Ranking.of(found, found, self.gestures, self.count)

    def closely(self, movement: Movement, rough: Ranking | None = None) -> tuple[Description, Ranking]:
        """`rough` is the ranking at a glance, where there is one already."""
        query = self._described(movement)
        if len(self.takes) <= FEW:
            found = self.distances(query)
        else:
            chosen = (rough or self.at_a_glance(movement)).shortlist()
            lanes = [side_by_side(view[chosen]) for view in self._views]
            found = np.full(len(self.takes), np.inf, np.float32)
            found[chosen] = self._summed(query, lanes, self._handicaps[chosen])
        return query, Ranking.of(found, blended(found, self._partners, self._apart), self.gestures, self.count)

    def distances(self, query: Description) -> Singles:
        """To each take, on a log scale: 0.1 more is about a tenth further away."""
        return self._summed(query, self._lanes, self._handicaps.copy())

    def _described(self, movement: Movement) -> Description:
        return movement.described(bool(self.sensors.gravity))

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
