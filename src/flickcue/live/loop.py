"""The live loop: source, recogniser, bindings, targets."""

import logging
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any

from flickcue.core.answers import Detection
from flickcue.core.recording import Floats
from flickcue.live.dispatch import Dispatcher, Gate
from flickcue.live.listener import Listener
from flickcue.live.models import taught
from flickcue.live.naps import Naps
from flickcue.live.observer import Heard, Observer
from flickcue.live.setup import Loader, Setup
from flickcue.sources import Chunk, Source

log = logging.getLogger(__name__)

WATCH_SECONDS = 0.25


class Live:
    """Recognises gestures from a live source and sends their commands, until the source ends or `stop` is called.

    config: the path of a flickcue.toml, if there is one. `settings` are its top-level keys, and win over it.
    on_detection: called with each Detection, on the thread that called `run`.
    explain: also report near misses.
    dry_run: log commands instead of sending them.
    fast: play a replay or the simulator as fast as possible.
    lenient: for teaching. Start with no file or no gestures, and outlive a source that ends.
    phone: an address to use instead, whenever the source is a phone.
    """

    def __init__(
        self,
        config: str | PathLike[str] | None = None,
        *,
        on_detection: Callable[[Detection], object] | None = None,
        observer: Observer | None = None,
        explain: bool = False,
        dry_run: bool = False,
        fast: bool = False,
        lenient: bool = False,
        phone: str = "",
        **settings: Any,
    ) -> None:
        self.loader = Loader(Path(config) if config else None, settings, dry_run, fast, lenient, phone)
        self.setup = self.loader.first()
        self.listener = Listener(explain)
        self.diverted: Callable[[Chunk], None] | None = None  # while set, it gets the chunks and nothing fires
        self._on_detection, self._observer = on_detection, observer or Observer()
        self.dispatcher = Dispatcher(dry_run, self._observer.sent)
        self._explain, self._lenient = explain, lenient
        self._gate = Gate()
        self._reading = RLock()
        self._stopping = False  # a plain flag, because a signal handler sets it
        self._over = Event()

    def run(self) -> None:
        with self._reading:
            self.dispatcher.apply(self.setup.config, list(self.setup.contents.gestures))
        watcher = Thread(target=self._watch, name="watcher", daemon=True)
        watcher.start()
        try:
            while not self._stopping:
                source = self.setup.source
                self._follow(source)
                if source is self.setup.source and not self._lenient:
                    break
                while source is self.setup.source and not self._stopping:
                    time.sleep(WATCH_SECONDS)
        finally:
            self._over.set()
            with self._reading:
                self.dispatcher.close()

    def stop(self) -> None:
        """End `run` within a moment. Safe from any thread, and from a signal handler."""
        self._stopping = True

    def refresh(self) -> None:
        """Read the configuration and the gestures again now. Any thread may call this."""
        with self._reading:
            old, self.setup = self.setup, self.loader.again(self.setup)
            if not self._over.is_set():
                self.dispatcher.apply(self.setup.config, list(self.setup.contents.gestures))
            _log_changes(old, self.setup)

    def _watch(self) -> None:
        seen = None
        while not self._over.wait(WATCH_SECONDS):
            before, seen = seen, self.loader.pending()
            if seen and seen == before:  # not while an editor is half way through saving
                self.refresh()
            if (setup := self.setup).models and setup.models.borrowed:
                calibrated = replace(setup, models=taught(setup.contents, setup.config))
                with self._reading:
                    self.setup = calibrated if self.setup is setup else self.setup

    def _follow(self, source: Source) -> None:
        self.listener, self._gate = Listener(self._explain), Gate()  # another source has another clock
        naps = Naps()
        arrived, clock = math.inf, 0.0  # when the last chunk came, by our clock and, if it said, by the stream's
        with closing(source.chunks(forgiving=self._lenient)) as chunks:
            for chunk in chunks:
                setup, now = self.setup, time.monotonic()
                if self._stopping or setup.source is not source:
                    return
                self.listener.use(setup.models)
                if chunk:
                    arrived = now
                    clock = -math.inf if chunk.late is None else chunk.samples.times[-1] + chunk.late
                    self._take(chunk, setup, clock)
                    self._ease_off(source, chunk.samples.times, naps)
                elif now - arrived > source.patience:
                    self._answer(self.listener.flush(), setup, clock, waited=now - arrived)
                    arrived = math.inf
        self._answer(self.listener.flush(), self.setup, clock)

    def _take(self, chunk: Chunk, setup: Setup, clock: float) -> None:
        self._observer.sensed(chunk.samples)
        if diverted := self.diverted:
            self.listener.flush()
            diverted(chunk)
        else:
            self._answer(self.listener.push(chunk, setup.config.mode), setup, clock)

    def _ease_off(self, source: Source, times: Floats, naps: Naps) -> None:
        """Sleep only for what the source does save up: a nap after every sample would fall ever further behind."""
        source.may_save_up(min(self.listener.slack(float(times[-1])), self._observer.lag))
        if not self.listener.mid_press and (seconds := naps.seconds(times, source.slack, time.monotonic())):
            time.sleep(seconds)

    def _answer(self, answers: list[Heard], setup: Setup, clock: float, waited: float = 0.0) -> None:
        for heard in answers:
            objection = self._gate.objection(heard.label, heard.end, setup.config) if heard.label else ""
            if heard.label and not objection:
                age = max(clock - heard.end, 0.0) + waited
                self.dispatcher.fire(heard.label, heard.confidence, age)
            self._tell(replace(heard, reason=objection) if objection else heard, setup.source)

    def _tell(self, heard: Heard, source: Source) -> None:
        if heard.label or self.listener.by_button:
            source.show(heard.label or "Not recognised", heard.reason, heard.label is not None)
        if detection := heard.detection:
            if self._on_detection:
                self._on_detection(detection)
        elif heard.label:
            log.info("%s: %s.", heard.label, heard.reason)
        else:
            log.info("%s: %s.", "Not recognised" if self.listener.by_button else "Near miss", heard.reason)
        self._observer.heard(heard)


def _log_changes(old: Setup, new: Setup) -> None:
    if new.config != old.config:
        log.info("The new configuration is in force.")
    if new.contents.gestures != old.contents.gestures:
        takes = ", ".join(f"{name} ({count})" for name, count in new.contents.gestures.items())
        log.info("The gestures are now: %s.", takes or "none")
