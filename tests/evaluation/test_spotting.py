import numpy as np
import pytest

from flickcue import Detection, Recording
from flickcue.core.answers import Event
from flickcue.evaluation import evaluate
from flickcue.evaluation.spotting import judge
from flickcue.files import Collection, Item, Stream
from flickcue.simulate import Person

EVENTS = [Event("a", 1, 2), Event("a", 4, 5), Event("b", 7, 8), Event("b", 10, 11), Event("untaught", 13, 14)]
STREAM = Stream(Recording(np.random.default_rng(0).normal(size=(411, 3)), rate=10), EVENTS, "", "", "")
TAKES = [Recording(STREAM.recording.between(1, 2).accel, rate=10, label="a"), Recording(np.ones((9, 3)), label="b")]


def detection(label, start):
    return Detection(label, start, start + 1, start + 1.25, 1.0)


def test_each_detection_is_found_wrong_false_or_ignored():
    taught, found, repeated, other, untaught, stray = ("a", 1), ("a", 4), ("a", 4.2), ("a", 7), ("b", 13), ("b", 20)
    verdict = judge(STREAM, [detection(*each) for each in (taught, found, repeated, other, untaught, stray)], TAKES)
    assert verdict.events == EVENTS[1:4]
    assert (verdict.delays, verdict.wrong, verdict.false_triggers) == ([0.25], 3, 1)
    assert verdict.hours == pytest.approx(0.01)


@pytest.fixture(scope="module")
def streams():
    person = Person(seed=4)
    recording, events = person.stream(["play", "next", "increase"] * 4)
    items = [Item(recording.between(start, end).labelled(name), "", "", "") for name, start, end in events]
    return Collection(items, [person.everyday(36)], [Stream(recording, events, "", "", "")])


def test_streams_are_measured_by_default_for_the_methods_that_spot(streams):
    evaluation = evaluate(streams, ["default", "hmm", "cluster"], takes=[2], repeats=1)
    assert [condition.method for condition in evaluation.spotting] == ["default", "cluster"]
    assert evaluation.notes == ["Not tried on streams, since they need a button: hmm."]
    spotting = evaluation.spotting["default", "streams", 2]
    assert spotting.events == 6
    assert spotting.found.value > 0.5
    assert -1 < spotting.delay_median <= spotting.delay_p95 < 2


class FiresOnce:
    def fit(self, takes, labels):
        pass

    def spot(self, stream):
        return [detection("play", 0)]


def test_everyday_motion_alone_gives_only_false_triggers(streams):
    evaluation = evaluate(Collection(streams.items, streams.everyday), {"once": FiresOnce()}, ["streams"], takes=[1])
    (record,) = evaluation.results()
    assert (record["found"], record["delay_median"]) == (None, None)
    assert (record["hours"], record["false_triggers_per_hour"]) == pytest.approx((0.01, 100), rel=0.02)


def test_ordinary_movement_inside_a_stream_is_heard_once(streams):
    inside = streams.streams[0].recording.between(0, 1)
    doubled = Collection(streams.items, [*streams.everyday, inside], streams.streams)
    first, second = (evaluate(each, {"once": FiresOnce()}, ["streams"]).results() for each in (streams, doubled))
    assert first == second
