"""Cutting takes out of a live stream: by its button if it has one, and otherwise at pauses."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from flickcue.core.cutting import MARGIN, PAUSE, cut_takes
from flickcue.core.history import TICK, ticks_of
from flickcue.core.limits import MAX_RATE_HZ, MAX_TAKE_SECONDS
from flickcue.core.recording import Recording, joined
from flickcue.core.samples import samples_of, usable
from flickcue.sources import Chunk

BOUNCE_SECONDS = 0.05  # a press as short as this is a contact bouncing
LOOK_SECONDS = 0.2
CONTRAST = 3.0  # a take moves this much more than the quiet stretches; a hand that is only held still does not
STEADYING = np.hanning(round(0.5 / TICK) | 1)  # half a second
STUCK_SECONDS = 20.0
STUCK = "No movement has stood out yet. Try a larger one between longer rests, or teach with a button."


class Recent:
    """The last `seconds` of a stream."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._chunks: deque[Recording] = deque()
        self._rows = 0

    def __bool__(self) -> bool:
        return bool(self._chunks)

    def add(self, samples: Recording) -> None:
        self._chunks.append(samples)
        self._rows += len(samples)
        oldest, most = samples.times[0] - self._seconds, self._seconds * MAX_RATE_HZ + len(samples)
        while len(self._chunks) > 1 and (self._chunks[0].times[-1] < oldest or self._rows > most):
            self._rows -= len(self._chunks.popleft())

    def whole(self) -> Recording:
        return joined(list(self._chunks))

    def clear(self) -> None:
        self._chunks.clear()
        self._rows = 0


class Presses:
    """What the sensor did from each press of the button to its release."""

    def __init__(self) -> None:
        self._held = Recent(MAX_TAKE_SECONDS + 1)  # enough to be refused as too long

    @property
    def under_way(self) -> bool:
        return bool(self._held)

    def push(self, chunk: Chunk) -> Iterator[Recording]:
        if chunk.pressed is None or not chunk.pressed.any():
            yield from self.release()
            return
        edges = [0, *(np.flatnonzero(np.diff(chunk.pressed)) + 1), len(chunk.pressed)]
        for start, end in pairwise(edges):
            if chunk.pressed[start]:
                self._held.add(chunk.samples.rows(slice(start, end)))
            else:
                yield from self.release()

    def release(self) -> Iterator[Recording]:
        if self._held:
            take = self._held.whole()
            self._held.clear()
            if take.duration > BOUNCE_SECONDS:
                yield take


class Pauses:
    """Each movement, once the pause after it shows that it is over."""

    def __init__(self) -> None:
        self._recent = Recent(MAX_TAKE_SECONDS + 5)
        self._looked = self._used = -np.inf

    def push(self, chunk: Chunk) -> list[Recording]:
        self._recent.add(chunk.samples)
        now = chunk.samples.times[-1]
        if now - self._looked < LOOK_SECONDS:
            return []
        self._looked = now
        return self.cut(before=now - (PAUSE - MARGIN) - LOOK_SECONDS)

    def cut(self, before: float = np.inf) -> list[Recording]:
        if not self._recent:
            return []
        stream = self._recent.whole()
        # A movement under way at either end is no take: it is picking the sensor up, or reaching for Ctrl-C.
        after, before = max(self._used, stream.times[0]), min(before, stream.times[-1])
        takes = [take for take in cut_takes(stream) if after < take.times[0] and take.times[-1] < before]
        takes = [take for take in takes if _stands_out(take, stream)]
        if takes:
            self._used = takes[-1].times[len(takes[-1]) // 2]
        return takes


def _stands_out(take: Recording, stream: Recording) -> bool:
    """Judged on slow movement alone: a tremor may well be larger than the gesture that it rides on."""
    ticks = ticks_of(samples_of(usable(stream)))
    padded = np.pad(ticks.accel, ((len(STEADYING) // 2,), (0,)), "reflect")
    slow = sliding_window_view(padded, len(STEADYING), axis=0) @ STEADYING
    during = slow[(take.times[0] <= ticks.times) & (ticks.times <= take.times[-1])]
    stretches = sliding_window_view(slow, min(round(PAUSE / TICK), len(slow)), axis=0)
    return bool(during.std(axis=0).sum() > CONTRAST * np.quantile(stretches.std(axis=2).sum(axis=1), 0.25))


class TakeCutter:
    def __init__(self, use_button: bool = True) -> None:
        self._use_button = use_button
        self._presses, self._pauses = Presses(), Pauses()
        self._waiting_since = np.inf
        self.advice = ""  # for somebody whose gestures are not being found

    def push(self, chunk: Chunk) -> list[Recording]:
        if self._use_button and chunk.pressed is not None:
            self._waiting_since, self.advice = np.inf, ""
            return list(self._presses.push(chunk))
        takes, now = self._pauses.push(chunk), chunk.samples.times[-1]
        self._waiting_since = now if takes else min(self._waiting_since, now)
        self.advice = STUCK if now - self._waiting_since > STUCK_SECONDS else ""
        return takes

    def finish(self) -> list[Recording]:
        """What is left when the stream ends."""
        return [*self._presses.release(), *self._pauses.cut()]
