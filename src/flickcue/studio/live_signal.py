"""The live signal of the last few seconds. A page is sent only the points that it does not have yet."""

import math
from collections import deque
from threading import Lock
from typing import Any

from flickcue.core.recording import Recording

SECONDS = 6.0
MOST_POINTS = 400


class LiveSignal:
    def __init__(self) -> None:
        self._points: deque[list[float]] = deque(maxlen=MOST_POINTS)  # a time, the acceleration, and any rotation
        self._count = 0  # of all points so far
        self._slot = math.nan  # the stretch of time that the latest point stands for
        self._lock = Lock()

    def clear(self) -> None:
        with self._lock:
            self._points.clear()

    def add(self, samples: Recording) -> None:
        sensors = [samples.accel] if samples.gyro is None else [samples.accel, samples.gyro]
        with self._lock:
            for row, time in enumerate(samples.times.tolist()):
                if (slot := time * MOST_POINTS // SECONDS) != self._slot:
                    values = [time, *(value for sensor in sensors for value in sensor[row].tolist())]
                    self._points.append([round(value, 3) if math.isfinite(value) else 0.0 for value in values])
                    self._count, self._slot = self._count + 1, slot

    def view(self, seen: int) -> dict[str, Any]:
        """For a page that has `seen` an earlier `count`. It adds the `points` to its own, and `keeps` the newest."""
        with self._lock:
            points, count = list(self._points), self._count
        new = points[max(len(points) - (count - seen), 0) :]
        return {"seconds": SECONDS, "count": count, "keeps": len(points), "points": new}
