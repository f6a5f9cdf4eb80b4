"""A simulated board whose link drops, stalls, replays and reconnects at random moments, over the real loop.

Only the clock is made up, so that minutes of trouble take a moment and nothing depends on the machine's load.
"""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from flickcue.live import Live, Observer, loop, stream
from flickcue.live.stream import Interruption
from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.sources import Chunk, base, open_source
from flickcue.sources.decoding import lines
from flickcue.studio.lessons import Teaching

from .rig import printed, teach

RATE, LATENCY, STALE = 50, 0.01, 2.0
CALM_SECONDS = 12  # before the last gesture, which no fault reaches
HANG_UP = None


@dataclass(frozen=True)
class Fault:
    kind: str
    at: float  # as a share of the stream before the calm
    seconds: float


def faults(*kinds):
    # Whole numbers, because Hypothesis draws floats mostly from the ends of their range.
    moment = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).uniform())
    seconds = st.sampled_from([0.4, 0.6, 0.9, 1.5, 2.5, 4.0, 6.0])
    return st.lists(st.builds(Fault, st.sampled_from(kinds), moment, seconds), min_size=1, max_size=5)


@cache
def performance():
    """Each gesture once, so that a command's name says which movement it was for."""
    person = Person(seed=1, rate=RATE)
    *names, last = DVD_COMMANDS
    parts = [person.stream(names, pause=2.0), person.stream([last], pause=CALM_SECONDS)]
    (first, events), (second, [(_, start, end)]) = parts
    shift = len(first) / RATE
    whole = type(first)(np.vstack([first.accel, second.accel]), np.vstack([first.gyro, second.gyro]), rate=RATE)
    return (
        whole.between(0, shift + end + 3),
        {name: span for name, *span in [*events, (last, start + shift, end + shift)]},
        shift,
    )


class Board:
    """What arrives when, and which rows never do."""

    def __init__(self, trouble, clock, button):
        self.truth, self.spans, calm = performance()
        times = self.truth.times
        self.down = sum((times > start - 0.1) & (times < end + 0.1) for start, end in self.spans.values()) > 0
        self.lost, due, stamps = np.zeros(len(times), bool), times + LATENCY, times + 1000
        extra = []
        for fault in trouble:
            begin = 2.0 + fault.at * (calm - 4.0)
            during = (times >= begin) & (times < begin + fault.seconds)
            over = begin + fault.seconds
            if fault.kind in ("drop", "unplug", "reboot"):
                self.lost |= during
            if fault.kind in ("stall", "buffer"):
                due[during] = np.maximum(due[during], over)
            if fault.kind in ("unplug", "reboot", "buffer", "resend"):
                extra.append((begin, HANG_UP))
            if fault.kind == "reboot":
                stamps = np.where(times >= over, np.minimum(stamps, times - over), stamps)
            if fault.kind in ("replay", "resend"):
                extra.append((begin, np.flatnonzero((times < begin) & (times > begin - fault.seconds))))
        due = np.maximum.accumulate(due)
        stamped = type(self.truth)(self.truth.accel, self.truth.gyro, stamps)
        texts = printed(stamped, pressed=~self.down if button else None).splitlines(keepends=True)  # a pull-up
        texts = texts if clock == "millis" else [text.split(",", 1)[1] for text in texts]
        sent = [(times[row], due[row], texts[row]) for row in np.flatnonzero(~self.lost)]
        for moment, rows in extra:
            arrival = due[times.searchsorted(moment) - 1]
            if rows is HANG_UP:
                sent.append((moment, arrival, HANG_UP))
            else:  # a board cannot send what it made before it was last switched on
                kept = [
                    row for row in rows if stamps[row] - times[row] == pytest.approx(stamps[rows[-1]] - moment, abs=0.1)
                ]
                sent += [(moment, arrival, texts[row]) for row in kept if not self.lost[row]]
        self.arrivals = [each[1:] for each in sorted(sent, key=lambda each: each[0])]

    def whole(self, name):
        start, end = self.spans[name]
        margin = 0.1 * (end - start)  # a gesture begins and ends with hardly any movement
        return not self.lost[(self.truth.times > start + margin) & (self.truth.times < end - margin)].any()


class Run(Observer):
    """The loop, on a clock that goes on only while the loop waits."""

    def __init__(self, folder, board, clock):
        self.now, self.commands, self._arrivals = 0.0, [], iter(board.arrivals)
        self._next = next(self._arrivals)
        self.source = open_source("tcp://127.0.0.1:1" + "?rate=50" * (clock == "rate"))
        self.source.session = self._session  # so it calls nobody
        self.live = Live(source="-", gestures=folder / "gestures.db", observer=self)
        self.live.setup = replace(self.live.setup, source=self.source)

    def heard(self, heard):
        if heard.detection:
            self.commands.append((heard.label, self.now))

    def go(self, before=lambda: None):
        clock = SimpleNamespace(monotonic=lambda: self.now, sleep=self._sleep)
        with pytest.MonkeyPatch.context() as patch:
            for module in (loop, stream, base, lines):
                patch.setattr(module, "time", clock)
            before()
            self.live.run()
        return self

    def _sleep(self, seconds):
        self.now += seconds

    def _session(self):
        self.source.health.open("Connected.")
        yield from self.source.read(self._blocks())
        if self._next:
            raise ConnectionError("it hung up")

    def _blocks(self):
        while self._next:
            arrival, text = self._next
            if arrival > self.now + base.TICK_SECONDS:
                self.now += base.TICK_SECONDS
                yield b""
                continue
            self.now, self._next = max(self.now, arrival), next(self._arrivals, None)
            if text is HANG_UP:
                return
            yield text.encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    teach(folder / "gestures.db")
    return folder


def trouble_for(clock):
    """With no clock, a line that is sent again cannot be told from a new one."""
    return faults("drop", "stall", "unplug", "buffer", *["reboot", "replay", "resend"] * (clock == "millis"))


QUICK = settings(max_examples=12, phases=[Phase.generate])  # shrinking would take minutes
CLOCKS = pytest.mark.parametrize("clock", ["millis", "rate", "arrival"])
BUTTONS = pytest.mark.parametrize("button", [True, False], ids=["button", "hands-free"])


@CLOCKS
@BUTTONS
def test_with_no_fault_every_gesture_is_sent(folder, clock, button):
    commands = Run(folder, Board([], clock, button), clock).go().commands
    assert [name for name, _ in commands] == list(DVD_COMMANDS)


@CLOCKS
@BUTTONS
@QUICK
@given(st.data())
def test_no_command_is_for_a_fragment_or_stale_or_doubled(folder, clock, button, data):
    board = Board(data.draw(trouble_for(clock)), clock, button)
    commands = Run(folder, board, clock).go().commands
    names = [name for name, _ in commands]
    assert len(names) == len(set(names))
    for name, sent in commands:
        start, end = board.spans[name]
        assert start < sent < end + STALE + 0.4, name  # a press and a match both end a little after the movement
        assert board.whole(name), name
    assert names[-1] == list(DVD_COMMANDS)[-1]


@CLOCKS
@BUTTONS
@QUICK
@given(st.data())
def test_no_take_is_partial_or_doubled(folder, clock, button, data):
    board, takes = Board(data.draw(trouble_for(clock)), clock, button), []
    run = Run(folder, board, clock)
    gestures = SimpleNamespace(
        check_writable=lambda: None, take_names=dict, teach=lambda _, new, *__, **___: takes.extend(new)
    )
    lesson = Teaching(run.source, gestures, lambda: nullcontext([]), "any", wanted=100, mode="auto", replace=False)

    def learn(event):
        if isinstance(event, Chunk):
            lesson.push(event)
        elif isinstance(event, Interruption):
            lesson.interrupt(event)

    assert run.go(before=lambda: run.live.divert(learn)).commands == []
    truth, names = np.hstack([board.truth.accel, board.truth.gyro]), []
    for take in takes:
        rows = np.abs(np.hstack([take.accel, take.gyro])[:, None] - truth).sum(axis=2).argmin(axis=1)
        assert set(np.diff(rows)) == {1}
        first, last = board.truth.times[rows[[0, -1]]]
        [name] = [name for name, (start, end) in board.spans.items() if first < end and start < last]
        start, end = board.spans[name]
        assert first < start + 0.1 * (end - start), name
        assert last > end - 0.1 * (end - start), name
        names.append(name)
    assert len(names) == len(set(names))
    assert names[-1] == list(DVD_COMMANDS)[-1]
