"""Finding gestures in a stream as it arrives."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from flickcue.core import evidence
from flickcue.core.answers import Detection, NearMiss
from flickcue.core.grip import Grip
from flickcue.core.history import TICK, History
from flickcue.core.judge import BEFORE, Candidate, judged
from flickcue.core.recording import Floats, Recording
from flickcue.core.repertoire import Repertoire
from flickcue.core.samples import NO_GYRO
from flickcue.core.scanner import STRIDE, Patterns, Proposal, Scanner
from flickcue.core.sensors import Sensors, differences
from flickcue.core.takes import recordings

LONGER_BONUS = 4.0  # log odds per e-fold of length: a gesture beats the shorter ones that it contains
NEAR = -5.0  # log odds from which a refusal counts as a near miss
MISS_SETTLES = round(0.4 / TICK)
RETURN_TICKS = round(1.0 / TICK)  # within which the hand is expected to set off back
SURE = 1.5  # log odds from which a detection is learnt from
FADES = 1.0  # seconds
MOST_MISSES = 1000


class Spotter:
    """Causal, constant in memory, and the same however the stream is cut into chunks. Get one from a Recognizer."""

    def __init__(
        self,
        repertoire: Repertoire,
        names: Sequence[str],
        leniency: Sequence[float],
        *,
        adapt: bool = False,
        explain: bool = False,
    ) -> None:
        self.notes: list[str] = []  # how the stream's sensor differs from the takes'
        self._repertoire, self._names, self._leniency, self._explain = repertoire, names, leniency, explain
        self._grip = Grip() if adapt else None
        self._misses: deque[NearMiss] = deque(maxlen=MOST_MISSES)
        self._recent: deque[Candidate] = deque(maxlen=64)
        self._kind: tuple[bool, bool] | None = None
        self._clock_origin, self._clock_rate, self._clock_rows = 0.0, math.nan, 0

    def push(self, chunk: Recording) -> list[Detection]:
        """Take in any number of rows, and give the gestures that they settle."""
        if not len(recordings([chunk])[0]):
            return []
        found, times, row = [], self._times(chunk), 0
        if (kind := (chunk.gyro is not None, not chunk.rate_assumed)) != self._kind:
            found = self.flush()
            self._begin(*kind)
        while row < len(times):
            row, jumped = self._history.extend(times, chunk.accel, NO_GYRO if chunk.gyro is None else chunk.gyro, row)
            found += self._scan()
            if jumped:
                found += self.flush()
        return found

    def flush(self) -> list[Detection]:
        """Settle what is still open, as at the end of a stream. Later chunks start afresh."""
        if self._kind is None:
            return []
        found = [detection for proposal in self._scanner.unripe() for detection in self._look_at(proposal)]
        found += self._fire()
        self._report_miss()
        self._restart()
        return found

    def near_misses(self) -> list[NearMiss]:
        """Those since the last call, if the spotter was made with explain=True."""
        misses = list(self._misses)
        self._misses.clear()
        return misses

    def closeness(self) -> dict[str, float]:
        """How close each gesture has just come to firing, from 0 to 1. It fires from 0.5 up."""
        closest = np.zeros(len(self._names))
        for candidate in self._recent:
            if (self._scanner.tick - candidate.end) * TICK < FADES:
                ranking, _, odds = candidate.verdict
                behind = evidence.STREAM.shape * (ranking.by_gesture - ranking.distance)
                each = np.where(behind < 0, np.minimum(odds, 0) + behind, odds)
                closest = np.maximum(closest, 0.5 + 0.5 * np.tanh(each / 8))
        return dict(zip(self._names, closest.tolist(), strict=True))

    def _times(self, chunk: Recording) -> Floats:
        """Chunks that come with a rate go on from where the last one ended."""
        rate, done = chunk.stated_rate, self._clock_rows
        if rate is None:
            self._clock_origin, self._clock_rate, self._clock_rows = float(chunk.times[-1]), math.nan, 1
            return chunk.times
        if rate != self._clock_rate:
            elapsed = 0.0 if math.isnan(self._clock_rate) else (done - 1) / self._clock_rate
            origin = self._clock_origin + elapsed if done else float(chunk.times[0])
            self._clock_origin, self._clock_rate, done = origin if math.isfinite(origin) else 0.0, rate, min(done, 1)
        self._clock_rows = done + len(chunk)
        return self._clock_origin + np.arange(done, self._clock_rows) / rate

    def _begin(self, gyro: bool, timed: bool) -> None:
        self._kind, self._timed, self._gyro = (gyro, timed), timed, gyro and self._repertoire.sensors.gyro
        self._patterns = Patterns(self._repertoire, self._gyro, timed)
        self._note(Sensors(gyro, None))
        self._restart()

    def _restart(self) -> None:
        self._history = History(self._patterns.longest + BEFORE + 1, self._gyro)
        self._scanner = Scanner(self._patterns)
        self._held: Candidate | None = None
        self._fired: Candidate | None = None
        self._miss: Candidate | None = None
        self._recent.clear()

    def _scan(self) -> list[Detection]:
        found, scanner = [], self._scanner
        while scanner.tick + STRIDE <= self._history.count:
            waiting = self._held or self._miss
            if proposal := scanner.advance(self._history, scanner.tick + STRIDE if waiting else self._history.count):
                found += self._look_at(proposal)
            if (held := self._held) and not scanner.has_rival(Proposal(held.start, held.end, held.score), held.gesture):
                found += self._fire()
            if self._miss and not self._held and scanner.tick > self._miss.end + MISS_SETTLES:
                self._report_miss()
        return found

    def _look_at(self, proposal: Proposal) -> list[Detection]:
        candidate = judged(proposal, self._history, self._scanner.tick, self._repertoire, self._leniency, self._timed)
        if candidate is None:
            return []
        self._recent.append(candidate)
        if candidate.given.gravity not in (None, self._repertoire.sensors.gravity):
            self._note(candidate.given._replace(gyro=self._repertoire.sensors.gyro))
        return self._consider(candidate)

    def _consider(self, candidate: Candidate) -> list[Detection]:
        if self._fired and candidate.overlaps(self._fired):
            return []
        if self._is_way_back(candidate):
            return []
        if candidate.verdict.odds <= 0:
            self._keep_miss(candidate)
            return []
        found = self._fire() if self._held and not candidate.overlaps(self._held) else []
        if not self._held or _worth(candidate) > _worth(self._held):
            self._held = candidate
        return found

    def _fire(self) -> list[Detection]:
        held, self._held = self._held, None
        if held is None:
            return []
        self._fired = held
        if self._miss and self._miss.overlaps(held):
            self._miss = None
        if self._grip and held.verdict.odds > SURE:
            self._follow(self._grip, held)
        fired_at = self._history.known_at(self._scanner.tick)
        start, end = (min(self._history.time_of(tick), fired_at) for tick in (held.start, held.end))
        return [Detection(self._names[held.gesture], start, end, fired_at, held.verdict.confidence)]

    def _own_take(self, candidate: Candidate) -> int:
        """Which of the user's takes it matched, whether as it was made or turned."""
        return candidate.verdict.ranking.take % len(self._repertoire.takes)

    def _is_way_back(self, candidate: Candidate) -> bool:
        last = self._held or self._fired
        if (
            last is None
            or candidate.verdict.odds < NEAR
            or candidate.overlaps(last)
            or candidate.start > last.end + RETURN_TICKS
        ):
            return False
        return candidate.gesture != last.gesture and candidate.gesture == self._repertoire.way_back(
            self._own_take(last)
        )

    def _follow(self, grip: Grip, sure: Candidate) -> None:
        takes, nothing = self._repertoire.takes, self._repertoire.nothing
        take = takes[self._own_take(sure)].movement(self._gyro, cut=False).described(gravity=True)
        if grip.follow(take, sure.movement):
            self._repertoire = Repertoire(takes, nothing, grip.rotation)
            self._patterns = Patterns(self._repertoire, self._gyro, self._timed)
            self._scanner.use(self._patterns)

    def _keep_miss(self, candidate: Candidate) -> None:
        if not self._explain or candidate.verdict.odds < NEAR:
            return
        if self._miss and not candidate.overlaps(self._miss):
            self._report_miss()
        if not self._miss or candidate.verdict.odds > self._miss.verdict.odds:
            self._miss = candidate

    def _report_miss(self) -> None:
        miss, self._miss = self._miss, None
        if miss:
            start, end = self._history.time_of(miss.start), self._history.time_of(miss.end)
            reason = evidence.reason(miss.verdict, evidence.STREAM, self._names)
            self._misses.append(NearMiss(self._names[miss.gesture], start, end, miss.verdict.confidence, reason))

    def _note(self, given: Sensors) -> None:
        self.notes += [note for note in differences(self._repertoire.sensors, given) if note not in self.notes]


def _worth(candidate: Candidate) -> float:
    return candidate.verdict.odds + LONGER_BONUS * math.log(candidate.end - candidate.start)
