"""What the live loop has lately sensed, heard and sent. It is kept here, so that a reloaded page has lost nothing."""

import time
from collections import deque
from dataclasses import asdict, dataclass, replace
from itertools import count
from threading import Lock
from typing import Any

import numpy as np

from flickcue.core.errors import SettingError
from flickcue.core.limits import MAX_TAKE_SECONDS
from flickcue.core.recording import Recording
from flickcue.live import Heard, Sent
from flickcue.live.setup import Setup
from flickcue.live.takes import Recent
from flickcue.store import Contents
from flickcue.studio.live_signal import LiveSignal
from flickcue.studio.views import trace
from flickcue.targets import kind_of

ENTRIES = 30
MARGIN_SECONDS = 0.2
NOTICE_SECONDS = 10.0
OVERTAKING_SECONDS = 1.0  # a quick target reports its command before the loop reports the gesture
NO_SAMPLES = Recording(np.empty((0, 3)), times=np.empty(0))


@dataclass
class JournalEntry:
    recording: Recording
    simulated: bool
    view: dict[str, Any]


class Journal:
    def __init__(self) -> None:
        self._stream, self.signal = Recent(MAX_TAKE_SECONDS + 5), LiveSignal()
        self._entries: deque[JournalEntry] = deque(maxlen=ENTRIES)
        self._sent: deque[dict[str, Any]] = deque(maxlen=ENTRIES)
        self._unmatched: deque[dict[str, Any]] = deque(maxlen=ENTRIES)  # sent, and not yet under any entry
        self._matching = Lock()
        self.outcome: dict[str, Any] | None = None  # of the latest lesson
        self._cancelled = "", 0.0  # the notice, and until when to show it
        self._ids = count(time.time_ns() // 1_000_000)  # still rising after a restart, for a page left open

    def forget_stream(self) -> None:
        self._stream.clear()
        self.signal.clear()

    def add_samples(self, samples: Recording) -> None:
        self._stream.add(samples)
        self.signal.add(samples)

    def add_heard(self, heard: Heard, by_button: bool, setup: Setup) -> None:
        margin = 0.0 if by_button else MARGIN_SECONDS
        stream = NO_SAMPLES if heard.by_board else self._stream.whole()
        recording = stream.between(heard.start - margin, heard.end + margin)
        more: dict[str, Any] = {
            "id": next(self._ids),
            "at": time.time(),
            "pressed": by_button,
            "trace": trace(recording),
        }
        more["commands"] = [{"target": each.target, "send": each.send, "pending": True} for each in heard.bindings]
        entry = JournalEntry(recording, setup.source.simulated, asdict(replace(heard, bindings=())) | more)
        with self._matching:
            for sent in list(self._unmatched):
                if time.time() - sent["at"] < OVERTAKING_SECONDS and _settle(entry, sent):
                    self._unmatched.remove(sent)
            self._entries.appendleft(entry)

    def add_outcome(self, good: bool, text: str) -> None:
        self.outcome = {"id": next(self._ids), "good": good, "text": text}

    def add_cancelled(self, notice: str) -> None:
        self._cancelled = notice, time.monotonic() + NOTICE_SECONDS

    def cancelled(self) -> str:
        notice, until = self._cancelled
        return notice if time.monotonic() < until else ""

    def add_sent(self, sent: Sent) -> None:
        where = {"id": next(self._ids), "at": time.time(), "target": sent.name, "type": kind_of(sent.target)}
        view = asdict(sent.command) | where | {"problem": sent.problem, "unconfirmed": sent.unconfirmed}
        view["text"] = sent.command.line()
        with self._matching:
            if sent.command.kind == "dial":  # or its values would push all else out
                self._sent = deque((each for each in self._sent if _route(each) != _route(view)), ENTRIES)
            self._sent.appendleft(view)
            if sent.command.kind != "dial" and not any(_settle(entry, view) for entry in reversed(self._entries)):
                self._unmatched.append(view)

    def entry(self, wanted: int) -> JournalEntry:
        for entry in self._entries.copy():
            if entry.view["id"] == wanted:
                return entry
        raise SettingError("That movement is no longer in the history.")

    def history(self, simulated: bool) -> list[dict[str, Any]]:
        """What the simulated sensor did says nothing about a real one."""
        return [entry.view for entry in self._entries.copy() if entry.simulated == simulated]

    def show_corrections(self, contents: Contents) -> None:
        """Read from the set, so that the history stays true through undo, redo, renaming and deleting."""
        kept = [*contents.nothing, *(take.recording for take in contents.takes)]
        with self._matching:
            for entry in self._entries:
                same = (each for each in kept if np.array_equal(each.accel, entry.recording.accel, equal_nan=True))
                entry.view = entry.view | {"correction": next((learned_as(each.label) for each in same), None)}

    def sent(self) -> list[dict[str, Any]]:
        return list(self._sent)


def learned_as(gesture: str | None) -> str:
    return f"Learned as “{gesture}”" if gesture else "Learned as nothing"


def _route(sent: dict[str, Any]) -> tuple[str, ...]:
    return sent["gesture"], sent["target"], sent["send"]


def _settle(entry: JournalEntry, sent: dict[str, Any]) -> bool:
    """Note how a command fared, if the entry was waiting for it."""
    awaited = {"target": sent["target"], "send": sent["send"], "pending": True}
    commands = list(entry.view["commands"])
    if (entry.view["label"], entry.view["confidence"]) != (
        sent["gesture"],
        sent["confidence"],
    ) or awaited not in commands:
        return False
    commands[commands.index(awaited)] = {key: sent[key] for key in ("target", "send", "problem", "unconfirmed")}
    entry.view = entry.view | {"commands": commands}
    return True
