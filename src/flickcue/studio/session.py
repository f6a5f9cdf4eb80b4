"""One run of the studio: the live loop, what it has heard, and the lesson under way."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from threading import RLock
from typing import Any

from flickcue.core.errors import FlickcueError
from flickcue.core.recording import Recording
from flickcue.live import Heard, Live, Observer, Sent
from flickcue.live.following import following
from flickcue.live.models import warm_up, warm_up_teaching
from flickcue.live.stream import Event, Interruption
from flickcue.sources import Chunk
from flickcue.sources.replay import Playback
from flickcue.store import GestureSet
from flickcue.studio import views, wiring
from flickcue.studio.journal import Journal
from flickcue.studio.lessons import Lesson, Teaching
from flickcue.studio.live_signal import LiveSignal
from flickcue.studio.timeline import UndoTimeline
from flickcue.targets.screen import COMMANDS as PLAYER_COMMANDS

log = logging.getLogger(__name__)

FRAME_SECONDS = 0.05


class Session(Observer):
    def __init__(self, config: Path, phone: str = "", **settings: Any) -> None:
        warm_up_teaching()
        self.config_path = config
        self.journal = Journal()
        self.live = Live(config, observer=self, explain=True, lenient=True, phone=phone, **settings)
        if not self.live.setup.config.gestures.parent.is_dir():
            self.gestures().check_writable()
        self.timeline = UndoTimeline(self.live, config)
        self.live.divert(None)  # what was made before now may have been for a lesson of an earlier run
        self.lock = RLock()  # one change at a time, whether a page or a lesson makes it
        self.warm = False
        self.open_pages = 0
        self._lesson: Lesson | None = None
        self._source = self.live.setup.source
        self._closeness: tuple[float, dict[str, float]] = 0.0, {}
        self._viewed: tuple[object, dict[str, Any]] = None, {}
        self._files: dict[str, Any] = self._view_files()
        self._catalogue = views.catalogue(config)

    def warm_up(self) -> None:
        warm_up()
        self.warm = True

    def frame(self, seen: int = 0) -> dict[str, Any]:
        """Everything that a page shows, in parts. It has `seen` so many points of the signal."""
        if self.lock.acquire(blocking=False):  # not in the middle of a change, and without waiting for its end
            try:
                self._files = self._view_files()
                self._tend(self._lesson)
            finally:
                self.lock.release()
        setup = self.live.setup  # read second, so that it is never older than the timeline
        taught = setup.models, setup.contents.revision, setup.source.simulated
        if self._viewed[0] != taught:  # the coach is slow on a large set
            self._viewed = taught, views.gestures(setup)
        lesson, (measured, closeness) = self._lesson, self._closeness
        return self._files | {
            "catalogue": self._catalogue,
            "warm": self.warm,
            "problem": self.live.loader.problem,
            "source": views.source(setup),
            "pairing": views.pairing(setup.source),
            "set": self._viewed[1],
            "wiring": views.wiring(setup, self.live.dispatcher.statuses()),
            "controls": asdict(self.live.controller.shown),
            "lesson": lesson and lesson.view(),
            "history": self.journal.history(setup.source.simulated),
            "outcome": self.journal.outcome,
            "sent": self.journal.sent(),
            "staleSeconds": setup.config.stale_seconds,
            "cancelled": self.journal.cancelled(),
            "closeness": closeness if time.monotonic() - measured < 2 else {},
            "signal": (self.journal.signal if self._source is setup.source else LiveSignal()).view(seen),
        }

    def _view_files(self) -> dict[str, Any]:
        return {"timeline": self.timeline.view(), "savedSource": wiring.saved_source(self.config_path)}

    def gestures(self, simulated: bool | None = None) -> GestureSet:
        """For recordings that are `simulated` or not. By default they are from the source in use."""
        setup = self.live.setup
        return GestureSet(setup.config.gestures, simulated=setup.source.simulated if simulated is None else simulated)

    @contextmanager
    def changing(self, summary: str | None = None) -> Iterator[list[str]]:
        """Around a change to the gestures. Bindings follow it, and afterwards the list says how."""
        with self.lock, self.timeline.step(summary), following(self.gestures(), self.config_path) as notes:
            yield notes

    @contextmanager
    def rewiring(self, summary: str) -> Iterator[Path]:
        """Around an edit of the configuration. A new file gets --source and --set too, so that `run` agrees."""
        with self.lock, self.timeline.step(summary):
            new = not self.config_path.exists()
            yield self.config_path
            given = {key: str(value) for key, value in self.live.loader.overrides.items()}
            if isinstance(self.live.setup.source, Playback):
                given.pop("source", None)
            if new and given:
                wiring.set_keys(self.config_path, **given)

    @contextmanager
    def keeping(self) -> Iterator[list[str]]:
        """Around a lesson's change to the gestures."""
        # Putting it in force while cold would wait for the compiler, and the lesson with it. The watcher does that.
        with self.changing() if self.warm else following(self.gestures(), self.config_path) as notes:
            yield notes

    def begin(self, lesson: Lesson) -> None:
        with self.lock:
            self.end_lesson()
            self._lesson = lesson
            self.live.divert(partial(self._learn, lesson))

    def end_lesson(self, keep: bool = True) -> None:
        with self.lock:
            lesson = self._lesson
            try:
                if lesson and (outcome := lesson.finish(keep)):
                    self.journal.add_outcome(*outcome)
            finally:
                if lesson:
                    self._lesson = None
                    self.live.divert(None)
                self.live.setup.source.prompt("")

    def end_lesson_of(self, gesture: str) -> None:
        self._tend(self._lesson)
        if isinstance(self._lesson, Teaching) and self._lesson.name == gesture:
            self.end_lesson(keep=False)

    def _learn(self, lesson: Lesson, event: Event) -> None:
        with self.lock:
            if lesson is self._lesson and lesson.source is self.live.setup.source:
                if isinstance(event, Chunk):
                    lesson.push(event)
                elif isinstance(event, Interruption):
                    lesson.interrupt(event)
            self._tend(lesson)

    def _tend(self, lesson: Lesson | None) -> None:
        """Tell the lesson of changes to the set, and end it if it is over."""
        if lesson is None or lesson is not self._lesson:
            return
        try:
            lesson.notice(self.live.setup.contents.revision)
            if lesson.done or lesson.source is not self.live.setup.source:
                self.end_lesson()
        except FlickcueError as error:
            log.warning("%s", error)
            self.journal.add_outcome(False, str(error))
            self.end_lesson(keep=False)

    def sensed(self, samples: Recording) -> None:
        if self._source is not self.live.setup.source:
            self._source = self.live.setup.source
            self.journal.forget_stream()
        self.journal.add_samples(samples)
        if (now := time.monotonic()) - self._closeness[0] > FRAME_SECONDS:  # here, as only this thread may ask
            self._closeness = now, {name: round(value, 2) for name, value in self.live.listener.closeness().items()}

    def heard(self, heard: Heard) -> None:
        self.journal.add_heard(heard, self.live.listener.by_button, self.live.setup)

    def has_player(self) -> bool:
        return self.open_pages > 0

    def obeys(self, gesture: str) -> bool:
        return gesture.lower() in PLAYER_COMMANDS and self.has_player()

    def cancelled(self, notice: str) -> None:
        self.journal.add_cancelled(notice)

    def sent(self, sent: Sent) -> None:
        self.journal.add_sent(sent)
