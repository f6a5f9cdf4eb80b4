"""Saving samples up and sleeping must delay no gesture. The clock here is made up, so nothing is timed."""

import numpy as np
import pytest

from flickcue.live import Config, Observer
from flickcue.live.listener import Listener
from flickcue.live.models import taught
from flickcue.live.naps import MOST_ROWS, Naps
from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.sources import open_source
from flickcue.sources.decoding.lines import LineReader
from flickcue.store import GestureSet

from .rig import printed, teach


def follow(folder, lines, arrivals):
    """As the loop does. Gives each gesture with the time at which it was heard, and the number of chunks."""
    teach(folder / "gestures.db")
    source, listener, naps = open_source("-"), Listener(explain=False), Naps()
    listener.use(taught(GestureSet(folder / "gestures.db").load(), Config()))
    reader, now, heard, chunks = LineReader(source), 0.0, [], 0
    for line, arrival in zip(lines, arrivals, strict=True):
        if chunk := reader.push(line.encode(), now := max(now, arrival)):
            heard += [(each, now) for each in listener.push(chunk, "auto")]
            source.may_save_up(slack := min(listener.slack(chunk.samples.times[-1]), Observer.lag))
            now += 0 if listener.mid_press else naps.seconds(chunk.samples.times, slack, now)
            chunks += 1
    return heard, chunks


@pytest.mark.parametrize("jitter", [0.0, 0.03])
@pytest.mark.parametrize("button", [False, True])
def test_a_gesture_is_heard_as_its_deciding_sample_arrives(tmp_path, jitter, button):
    stream, events = Person(seed=1, rate=100).stream([*DVD_COMMANDS] * 2)
    pressed = sum((stream.times > start - 0.1) & (stream.times < end + 0.1) for _, start, end in events)
    lines = printed(stream, pressed=pressed if button else None).splitlines(keepends=True)
    arrivals = np.maximum.accumulate(stream.times + np.random.default_rng(0).exponential(jitter, len(stream)))
    heard, chunks = follow(tmp_path, lines, arrivals)
    assert len(heard) >= len(DVD_COMMANDS)
    deciding = [round(each.fired_at * 100) + button for each, _ in heard]
    assert [at for _, at in heard] == pytest.approx(arrivals[deciding], abs=0.005 if jitter else 1e-9)
    assert chunks < len(stream) / 4


def naps_after(rate, speed):
    naps, chunks = Naps(), np.arange(400).reshape(-1, 20) / rate
    return [naps.seconds(times, 0.16, times[-1] / speed) for times in chunks][1:]


def test_only_a_stream_in_real_time_is_slept_through():
    assert min(naps_after(100, speed=1)) > 0.1
    assert max(naps_after(100, speed=1.5)) == 0


def test_few_samples_pile_up_at_a_high_rate():
    assert max(naps_after(400, speed=1)) < MOST_ROWS / 400
