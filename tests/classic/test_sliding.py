import numpy as np
import pytest

from flickcue import Recording
from flickcue.classic import ClusterMatching
from flickcue.simulate import Person

NAMES = ["next", "increase", "play"]
PERSON = Person(seed=2)
STREAM, EVENTS = PERSON.stream(NAMES * 2)


@pytest.fixture(scope="module")
def model():
    return ClusterMatching().fit([STREAM.between(start, end).labelled(name) for name, start, end in EVENTS])


def test_each_gesture_is_found_once_where_it_is(model):
    detections = model.spot(STREAM)
    assert [found.label for found in detections] == NAMES * 2
    for found, event in zip(detections, EVENTS, strict=True):
        assert event.start < (found.start + found.end) / 2 < event.end
        assert found.end <= found.fired_at
        assert 0.5 <= found.confidence <= 1


def test_no_decision_looks_past_the_moment_it_fires(model):
    detections = model.spot(STREAM)
    assert model.spot(STREAM.between(-np.inf, detections[2].fired_at)) == detections[:3]


def test_rest_and_empty_streams_fire_nothing(model):
    for stream in (PERSON.rest(20), Recording([]), Recording(np.full((99, 3), np.nan)), Recording(np.zeros((999, 3)))):
        assert model.spot(stream) == []


def test_a_stream_without_a_gyroscope_is_spotted_on_acceleration(model):
    assert "next" in {found.label for found in model.spot(Recording(STREAM.accel, times=STREAM.times))}
