"""Waking up for a sample costs ten times as much as reading it, so the loop sleeps while nothing can be decided."""

import math
from collections import deque

from flickcue.core.recording import Floats

EARLY_SECONDS = 0.015  # to wake up, and to read what has piled up
DRIFT_SECONDS = 0.001  # from chunk to chunk; well below EARLY_SECONDS, which is all that a nap gains on a backlog
MOST_ROWS = 12  # to pile up; the system's buffers are small
CHUNKS_REMEMBERED = 50


class Naps:
    """For one stream. It expects the next sample as promptly as the promptest of late, so jitter adds no delay."""

    def __init__(self) -> None:
        self._lags: deque[float] = deque(maxlen=CHUNKS_REMEMBERED)  # our clock, less the stream's
        self._newest = math.inf

    def seconds(self, times: Floats, slack: float, now: float) -> float:
        """How long to sleep after samples at `times`, if the next `slack` seconds of the stream can settle nothing."""
        newest, least = float(times[-1]), min(self._lags, default=math.inf)
        period, self._newest = (newest - self._newest) / len(times), newest
        self._lags.append(lag := now - newest)
        if lag < least - DRIFT_SECONDS:  # the stream's clock runs fast, or samples are still piled up
            return 0.0
        return max(min(slack, MOST_ROWS * period) - max(lag - least, 0) - EARLY_SECONDS, 0.0)
