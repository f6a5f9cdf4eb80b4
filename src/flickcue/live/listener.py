"""From chunks to what the user does.

Gestures come from between the presses of a button, or are spotted in the stream. Poses and dials always come from the
stream.
"""

import logging
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from typing import Protocol

import numpy as np

from flickcue.core.answers import Detection, DialValue, NearMiss, PoseChange
from flickcue.core.recording import Recording
from flickcue.core.spotter import Spotter
from flickcue.ingest.accelerometer import REST_SECONDS, REST_SPREAD, rows_at_rest
from flickcue.live.batches import Batches
from flickcue.live.clutch import ButtonClutch
from flickcue.live.models import Models
from flickcue.live.observer import Heard
from flickcue.live.stream import Interruption
from flickcue.live.takes import Presses, Recent
from flickcue.sources import Chunk

log = logging.getLogger(__name__)

CATCH_UP_SECONDS = 4.0
UNSEEN_GESTURE_SECONDS = 3.0  # by then, a gesture whose start was missed is over even if the hand never rests
UNSEEN_POSE_SECONDS = 0.5  # a hold that starts so soon after an interruption had begun before
PIECE_SECONDS = 0.05  # how late a clutch may take effect, when samples arrive in batches

Answer = Heard | Detection | DialValue | Interruption  # a pose's start is Heard, and its end is the hold's Detection


class Clutches(Protocol):
    def engaged(self, pressed: bool) -> Collection[str]: ...

    def on_button(self) -> Collection[str]: ...


class Listener:
    """Used by one thread only."""

    def __init__(self, explain: bool, clutches: Clutches) -> None:
        self.by_button = False
        self.button = ButtonClutch()
        self._clutches = clutches
        self._kinds: Mapping[str, str] = {}
        self._engaged: dict[str, bool] = {}  # as the spotter was last told
        self._lost_track = False  # of the pose that was held
        self._explain, self._started = explain, False
        self._models: Models | None = None
        self._spotter: Spotter | None = None
        self._batches = Batches()
        self._presses = Presses()
        self._recent = Recent(CATCH_UP_SECONDS)
        self._answered = -math.inf  # the end of the last gesture heard
        self._whole_from = -math.inf  # what starts sooner may be the end of a gesture whose start was missed
        self._awaiting_rest = False
        self._interrupted = False  # and no samples have come since
        self._poses_from: float | None = -math.inf  # None until the samples go on after an interruption
        self._last_press: dict[str, float] = {}
        self._notes: set[str] = set()

    def use(self, models: Models | None, kinds: Mapping[str, str]) -> None:
        """Change recognisers. The new one is shown the last few seconds, so a gesture under way is not lost."""
        if models is self._models:
            return
        self._models, self._kinds = models, kinds
        self._new_spotter()
        if self._spotter and self._recent:
            seen = self._recent.whole()
            if seen.duration >= CATCH_UP_SECONDS:  # it is cut off at some moment, perhaps in the middle of a gesture
                self._whole_from = max(self._whole_from, _first_rest(seen))
            self._spotted(self._spotter.push(seen))
            self._spotter.changes()

    def pieces(self, chunk: Chunk) -> list[Chunk]:
        """To `push` in turn. A pose or the button may engage a dial, so each must be answered before the next."""
        if not self._follows_postures:
            return [chunk]
        edges = np.diff((chunk.samples.times - chunk.samples.times[0]) // PIECE_SECONDS) != 0
        return chunk.split(edges if chunk.pressed is None else edges | np.diff(chunk.pressed))

    def push(self, chunk: Chunk, mode: str) -> list[Answer]:
        by_button = mode == "button" or (mode == "auto" and chunk.pressed is not None)
        if by_button != self.by_button and self._started:
            self.cancel()
        self.by_button, self._started = by_button, True
        if by_button and chunk.pressed is None:
            self._note("The mode is button, but this source has none. Add a button column, or use mode auto.")
        if self._interrupted and by_button and chunk.pressed is not None and chunk.pressed[0]:
            log.info("The button was down already, so gestures count from the next press.")
        self._interrupted = False
        answers: list[Answer] = [Interruption()] * self._lost_track
        self._lost_track = False
        if by_button and "gesture" in self._kinds.values():
            answers += self._recognized(self._presses.push(chunk))
        if self._follows_postures or not by_button:
            answers += self._follow(chunk)
        return answers

    def cancel(self) -> None:
        """Drop what is under way. Flushing the spotter would judge it, as if the movement had ended."""
        self._presses.cancel()
        self._interrupted = True
        self.button = ButtonClutch()
        if self._recent:
            self._recent.clear()
            self._new_spotter()
        self._answered, self._awaiting_rest, self._poses_from = -math.inf, True, None

    def finish(self) -> list[Answer]:
        """A recording has ended, so its last movement is over."""
        return self._answers(self._batches.flush(self._spotter)) if self._spotter and self._recent else []

    def under_way(self) -> bool:
        """Whether the button is down or, with none, the hand is moving."""
        if self.by_button or not self._recent:
            return self._presses.under_way
        seen = self._recent.whole()
        return not _rests(seen.between(seen.times[-1] - 2 * REST_SECONDS, math.inf))

    def closeness(self) -> dict[str, float]:
        """For each gesture, from 0 to 1; it fires at 0.5."""
        return self._last_press if self.by_button or not self._spotter else self._spotter.closeness()

    @property
    def _follows_postures(self) -> bool:
        return any(kind != "gesture" for kind in self._kinds.values())

    def _follow(self, chunk: Chunk) -> list[Answer]:
        self._recent.add(chunk.samples)
        if self._poses_from is None:
            self._poses_from = float(chunk.samples.times[0]) + UNSEEN_POSE_SECONDS
        if self._awaiting_rest:
            seen = self._recent.whole()
            self._whole_from = _first_rest(seen)
            self._awaiting_rest = self._whole_from > seen.times[-1]
        if not (self._spotter and self._models):
            return []
        on_button = self._engage(self._spotter, chunk) if "dial" in self._kinds.values() else ()
        answers = self._answers(self._batches.push(self._spotter, chunk.samples))
        if on_button:
            values = [each for each in answers if isinstance(each, DialValue) and each.label in on_button]
            answers += self.button.decide(chunk.samples, values, self._models.least_turns)
        posed = any(isinstance(each, Heard) and each.kind == "pose" for each in answers)
        if self._presses.under_way and (posed or (on_button and self.button.engaged)):
            self._presses.cancel()  # this press has had its use, so it is not judged as a gesture
        return answers

    def _engage(self, spotter: Spotter, chunk: Chunk) -> Collection[str]:
        """Gives the dials whose clutch is the button."""
        on_button = self._clutches.on_button()
        if on_button and chunk.pressed is None:
            self._note("A dial's clutch is the button, but the sensor sends none.")
        pressed = chunk.pressed is not None and bool(chunk.pressed[0])
        self.button.see(pressed, marks_gestures=self.by_button and "gesture" in self._kinds.values())
        wanted = self._clutches.engaged(self.button.possible)
        for name, kind in self._kinds.items():
            if kind == "dial" and self._engaged.get(name) != (name in wanted):
                self._engaged[name] = name in wanted
                spotter.engage(name, name in wanted)
        return on_button

    def _answers(self, detections: list[Detection]) -> list[Answer]:
        assert self._spotter
        spotted = self._spotted(detections)
        holds = (found for found in detections if found.kind == "pose")
        changes = [_as_answer(change, holds) for change in self._spotter.changes() if not self._began_unseen(change)]
        return [*changes, *([] if self.by_button else spotted)]

    def _began_unseen(self, change: PoseChange | DialValue) -> bool:
        """Or one hold would send its command again after every interruption."""
        if (
            isinstance(change, DialValue)
            or not change.held
            or self._poses_from is None
            or change.at >= self._poses_from
        ):
            return False
        log.info("%s: it was held already, so it counts from the next hold.", change.label)
        return True

    def _new_spotter(self) -> None:
        self._batches = Batches()
        self._engaged, self._lost_track = {}, True
        models = self._models
        self._spotter = models.default.spotter(adapt=models.adapt, explain=self._explain) if models else None

    def _recognized(self, takes: Iterable[Recording]) -> list[Heard]:
        heard = []
        for take in takes:
            if self._models:
                match = self._models.for_presses.recognize(take)
                start, end, nearest = float(take.times[0]), float(take.times[-1]), match.label or match.nearest
                reason = "" if match.label else match.reason
                judged = Heard(match.label, nearest, start, end, end, match.confidence, reason)
                heard.append(replace(judged, intensity=match.intensity, pace=match.pace))
                self._last_press = {nearest: match.confidence} if nearest else {}
        return heard

    def _spotted(self, detections: list[Detection]) -> list[Heard]:
        assert self._spotter
        assert self._models
        for note in self._spotter.notes:
            self._note(note)
        if self._models.for_presses is not self._models.default and not self.by_button:
            self._note("The papers' methods need a button, so the default recogniser spots this stream.")
        heard = [
            Heard(nearest=found.label, **asdict(found))
            for found in detections
            if found.kind == "gesture" and self._is_new(found) and found.start >= self._whole_from
        ]
        misses = list(filter(self._is_new, self._spotter.near_misses()))
        if heard:
            self._answered = heard[-1].end
        for miss in misses:
            heard.append(Heard(None, miss.nearest, miss.start, miss.end, miss.end, miss.confidence, miss.reason))
        return sorted(heard, key=lambda each: each.end)

    def _is_new(self, movement: Detection | NearMiss) -> bool:
        """Whether it follows the last gesture heard. A new recogniser is shown that gesture again."""
        return (movement.start + movement.end) / 2 > self._answered

    def _note(self, note: str) -> None:
        if note not in self._notes:
            self._notes.add(note)
            log.warning("%s", note[:1].upper() + note[1:].rstrip(".") + ".")


def _as_answer(change: PoseChange | DialValue, holds: Iterator[Detection]) -> Answer:
    if isinstance(change, DialValue):
        return change
    if change.held:
        return Heard(change.label, change.label, change.at, change.fired_at, change.fired_at, 1.0, kind="pose")
    return next(holds)


def _first_rest(stream: Recording) -> float:
    """A time after which a gesture can only be a new one."""
    latest = float(stream.times[0]) + UNSEEN_GESTURE_SECONDS
    return min([*_rests(stream), latest])


def _rests(stream: Recording) -> list[float]:
    """The times around which the hand is still."""
    if stream.duration < REST_SECONDS:
        return []
    times: list[float] = stream.times[rows_at_rest(stream.accel, stream.rate, REST_SPREAD)].tolist()
    return times
