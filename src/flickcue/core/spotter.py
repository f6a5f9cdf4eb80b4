"""Finding gestures in a stream as it arrives."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from flickcue.core import evidence
from flickcue.core.answers import Detection, NearMiss
from flickcue.core.arbiter import LONG_WAIT, NO_PAUSE, Arbiter
from flickcue.core.grip import Grip
from flickcue.core.history import TICK, Clock, History
from flickcue.core.judge import BEFORE, Candidate, Scene, judged, ongoing
from flickcue.core.limits import FASTEST_TURN
from flickcue.core.patterns import patterns_of
from flickcue.core.recording import JUMP, Recording
from flickcue.core.repertoire import Repertoire
from flickcue.core.samples import NO_GYRO
from flickcue.core.scanner import STRIDE, Proposal, Scanner
from flickcue.core.sensors import Sensors, differences, shared
from flickcue.core.takes import recordings

SURE = 1.5  # log odds from which a detection is learnt from
FADES = 1.0  # seconds
BRIEF = round(0.55 / TICK)
MISS_SETTLES = round(0.4 / TICK)
MOST_STRAYS = 5  # rows or scraps of stream in a row that the clock sets apart
MOST_MISSES = 1000


class Spotter:
    """Causal, constant in memory, and the same however the stream is cut into chunks. Get one from a Recognizer.

    The scanner proposes stretches, each is judged as a cut gesture would be, and the arbiter picks among them.
    """

    def __init__(
        self,
        repertoire: Repertoire,
        names: Sequence[str],
        leniency: Sequence[float],
        *,
        adapt: bool = False,
        explain: bool = False,
    ) -> None:
        self.notes: list[str] = []  # what is amiss with the stream, and how its sensor differs from the takes'
        self._repertoire, self._names, self._leniency, self._explain = repertoire, names, leniency, explain
        self._grip = Grip() if adapt else None
        self._clock, self._scraps = Clock(), 0
        self._misses: deque[NearMiss] = deque(maxlen=MOST_MISSES)
        self._recent: deque[Candidate] = deque(maxlen=64)
        self._kind: tuple[bool, bool] | None = None

    def push(self, chunk: Recording) -> list[Detection]:
        """Take in any number of rows, and give the gestures that they settle."""
        if not len(recordings([chunk])[0]):
            return []
        found, times, row = [], self._clock.times_of(chunk), 0
        if (kind := (chunk.gyro is not None, not chunk.rate_assumed)) != self._kind:
            found = self.flush()
            self._begin(*kind)
        gyro, offset = NO_GYRO if chunk.gyro is None else chunk.gyro, self._repertoire.offset
        gyro = gyro if offset is None else gyro - offset * gyro.any(axis=1, keepdims=True)  # a dead one stays dead
        while row < len(times):
            row, jumped = self._history.extend(times, chunk.accel, gyro, row)
            found += self._scan()
            if jumped:
                self._scraps = self._scraps + 1 if self._history.count * TICK < JUMP else 0
                found += self.flush()
            if self._scraps > MOST_STRAYS or self._history.strays > MOST_STRAYS:
                self._note(["the clock keeps jumping, so nothing can be spotted: are its times in seconds, and exact?"])
        return found

    def flush(self) -> list[Detection]:
        """Settle what is still open, as at the end of a stream. Later chunks start afresh."""
        if self._kind is None:
            return []
        for proposal in self._scanner.unripe():
            self._look_at(proposal)
        self._arbiter.release()
        self._arbiter.give_up_misses()
        found = self._announce()
        self._restart()
        return found

    def due(self) -> float:
        """No row before this time can settle anything, so a live caller may save them up and push them together."""
        if self._kind is None or not self._history.count:
            return -np.inf
        waiting = self._arbiter.held or self._arbiter.misses
        return self._history.time_of(self._scanner.tick + STRIDE if waiting else self._scanner.next_proposal())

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

    def _begin(self, gyro: bool, timed: bool) -> None:
        self._kind, self._timed, self._gyro = (gyro, timed), timed, gyro and self._repertoire.sensors.gyro
        self._patterns = patterns_of(self._repertoire, self._gyro, timed)
        self._note(differences(self._repertoire.sensors, Sensors(gyro, None, timed)))
        self._restart()

    def _restart(self) -> None:
        self._history = History(2 * self._patterns.longest + BEFORE + 1, self._gyro)
        self._scanner, self._arbiter = Scanner(self._patterns), Arbiter(self._repertoire, self._explain)
        self._recent.clear()

    def _scan(self) -> list[Detection]:
        found, scanner, arbiter, history = [], self._scanner, self._arbiter, self._history
        while scanner.tick + STRIDE <= history.count:
            waiting = arbiter.held or arbiter.misses
            if proposal := scanner.advance(history, scanner.tick + STRIDE if waiting else history.count):
                self._look_at(proposal)
            if held := arbiter.held:
                still_moving = ongoing(held, history, scanner.tick)
                if self._has_rival(held, still_moving):
                    arbiter.wait(scanner.tick, still_moving)
                else:
                    arbiter.release()
            elif arbiter.misses and self._is_over(arbiter.misses[-1]):
                arbiter.give_up_misses()
            if arbiter.to_fire or arbiter.missed:
                found += self._announce()
        return found

    def _is_over(self, miss: Candidate) -> bool:
        waited, still_moving = self._scanner.tick - miss.end, ongoing(miss, self._history, self._scanner.tick)
        patience = MISS_SETTLES * (1 + 4 * still_moving)
        return waited > patience and not self._has_rival(miss, still_moving)

    def _has_rival(self, candidate: Candidate, still_moving: float) -> bool:
        waited = self._scanner.tick - candidate.end
        if waited > LONG_WAIT:
            still_moving **= 2  # by now a real rival matches well, or the hand is plainly busy
        elif waited < NO_PAUSE and candidate.end - candidate.start < BRIEF:
            still_moving = 1.0  # so short a movement often opens a longer one, and its turning point looks like rest
        return self._scanner.has_rival(Proposal(*candidate[:3]), candidate.gesture, still_moving)

    def _judged(self, proposal: Proposal) -> Candidate | None:
        scene = Scene.around(proposal, self._history, self._scanner.tick, self._timed)
        return judged(scene, proposal.score, self._arbiter.last_end, self._repertoire, self._leniency)

    def _look_at(self, proposal: Proposal) -> None:
        if candidate := self._judged(proposal):
            self._recent.append(candidate)
            self._arbiter.offer(candidate)
            taught, given = self._repertoire.sensors, candidate.given
            if given != taught:
                self._note(differences(taught, given if self._gyro else given._replace(gyro=taught.gyro)))
            if candidate.movement.measures.gyro > FASTEST_TURN:
                self._note(["no hand turns this fast: is the gyroscope in degrees a second, not radians?"])

    def _announce(self) -> list[Detection]:
        """What the arbiter has settled, on the stream's own clock."""
        to_fire, missed = self._arbiter.settled()
        for miss in missed:
            reason = evidence.reason(miss.verdict, evidence.STREAM, self._names)
            self._misses.append(
                NearMiss(self._names[miss.gesture], *self._span(miss)[:2], miss.verdict.confidence, reason)
            )
        for sure in to_fire:
            if self._grip and sure.verdict.odds > SURE:
                self._follow(self._grip, sure)
        return [Detection(self._names[each.gesture], *self._span(each), each.verdict.confidence) for each in to_fire]

    def _span(self, candidate: Candidate) -> tuple[float, float, float]:
        now = self._history.known_at(self._scanner.tick)
        return min(self._history.time_of(candidate.start), now), min(self._history.time_of(candidate.end), now), now

    def _follow(self, grip: Grip, sure: Candidate) -> None:
        gallery = self._repertoire.gallery(shared(self._repertoire.sensors, sure.given), cut=False)
        if grip.follow(gallery.takes[sure.take], sure.movement):
            self._repertoire = self._repertoire.turned(grip.rotation)
            self._patterns = patterns_of(self._repertoire, self._gyro, self._timed)
            self._scanner.use(self._patterns)

    def _note(self, notes: list[str]) -> None:
        self.notes += [note for note in notes if note not in self.notes]
