import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.model_selection import GridSearchCV, cross_val_score

from flickcue import FlickcueError, Recognizer, Recording
from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.simulate.commands import MOVEMENTS
from flickcue.simulate.strokes import rotation

NAMES = list(DVD_COMMANDS)


def answers(model, takes):
    return [model.recognize(take).label for take in takes]


@pytest.mark.parametrize("gyro", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_one_take_is_enough_and_mirrors_stay_distinct(seed, gyro):
    person = Person(seed, gyro=gyro)
    model = Recognizer().fit([person.gesture(name) for name in NAMES])
    tests = [person.gesture(name) for name in NAMES * 5]
    assert model.predict(tests).tolist() == NAMES * 5
    assert np.mean(np.array(answers(model, tests)) == NAMES * 5) >= 0.9


@pytest.mark.parametrize(("taught_at", "used_at"), [(8, 200), (4000, 25), (100, 12), (50, 4000)])
def test_teaching_at_one_rate_and_using_another(taught_at, used_at):
    person = Person(rate=taught_at)
    model = Recognizer().fit([person.gesture(name) for name in NAMES * 2])
    person.rate = used_at
    assert answers(model, map(person.gesture, NAMES)) == NAMES


def test_uneven_repeated_and_shuffled_time_stamps(model, person):
    rng = np.random.default_rng(0)
    for name in NAMES:
        take = person.gesture(name)
        thinned = take.rows(rng.random(len(take)) < 0.7)
        packets = Recording(take.accel, take.gyro, 1.8e9 + take.times[np.arange(len(take)) // 4 * 4])
        holed = take.rows(rng.permutation(len(take)))
        holed.accel[::9] = np.nan
        assert answers(model, [thinned, packets, holed]) == [name] * 3


def test_seconds_of_rest_around_a_take_change_nothing(perform):
    model = Recognizer().fit([perform(12, MOVEMENTS[name], 9) for name in NAMES], NAMES)
    assert answers(model, [perform(0.1, MOVEMENTS[name], 0.1) for name in NAMES]) == NAMES


def test_takes_without_a_clock_are_matched_by_shape():
    person = Person(rate=20)
    takes = [person.gesture(name) for name in NAMES * 2]
    model = Recognizer().fit([Recording(take.accel, take.gyro) for take in takes], NAMES * 2)
    assert answers(model, map(person.gesture, NAMES)) == NAMES


@given(st.tuples(*[st.floats(-3, 3)] * 3))
def test_how_the_sensor_is_mounted_makes_no_difference(vector):
    person, turn = Person(), rotation(np.array(vector))
    takes = [person.gesture(name) for name in ("next", "play", "increase", "next")]
    turned = [Recording(take.accel @ turn, take.gyro @ turn, take.times, label=take.label) for take in takes]
    upright, mounted = (Recognizer(sensitivity=0).fit(each[:3]).recognize(each[3]) for each in (takes, turned))
    assert mounted.nearest == upright.nearest
    assert mounted.confidence == pytest.approx(upright.confidence, abs=0.01)


def test_a_missing_gyroscope_is_worked_around_and_named(model, takes, person):
    without = [Recording(take.accel, times=take.times, label=take.label) for take in takes]
    take = person.gesture("play")
    for match in model.recognize(Recording(take.accel, times=take.times)), Recognizer().fit(without).recognize(take):
        assert match.label == "play"
        assert "only the accelerometer was used" in match.reason


def test_missing_gravity_is_worked_around_and_named(model, takes, person):
    def weightless(take):
        return Recording(take.accel - take.accel[0], take.gyro, take.times, label=take.label)

    take, floating = person.gesture("next"), Recognizer().fit(map(weightless, takes))
    for match in model.recognize(weightless(take)), floating.recognize(take):
        assert match.label == "next"
        assert "gravity" in match.reason
    assert floating.recognize(weightless(take)).reason == "matches next"


@pytest.mark.parametrize("name", NAMES)
def test_one_take_of_one_gesture_refuses_all_else(person, name):
    model = Recognizer().fit([person.gesture(name)])
    others = [person.gesture(other) for other in NAMES if other != name] + [person.everyday(2) for _ in range(20)]
    assert answers(model, [person.gesture(name), *others]) == [name] + [None] * len(others)


def test_refusals_say_why(model, person, takes):
    assert model.recognize(person.rest(2)).reason == "hardly any movement"
    circle = person.gesture("fast forward")
    slow = model.recognize(Recording(circle.accel, circle.gyro, 6 * circle.times))
    assert (slow.label, slow.reason) == (None, "closest to fast forward, but much slower")
    still = circle.accel.mean(axis=0)
    gentle = Recording(still + (circle.accel - still) / 20, circle.gyro / 20, circle.times)
    assert model.recognize(gentle).reason == "closest to fast forward, but much gentler"
    twins = Recognizer().fit([takes[0], takes[0]], ["left", "right"]).recognize(takes[1])
    assert (twins.label, twins.reason) == (None, "between left and right")
    flick = person.gesture("increase")
    assert Recognizer().fit(takes[:2]).recognize(flick).reason == "not like any taught gesture (closest to play)"


def test_sensitivity_moves_the_threshold_for_all_or_one(takes):
    take = Person(seed=5).gesture("play")
    strict, usual, eager = (Recognizer(value).fit(takes).recognize(take).confidence for value in (0, 0.5, 1))
    assert strict < usual < eager
    assert Recognizer(0, {"play": 1}).fit(takes).recognize(take).confidence == eager
    assert Recognizer(0, {"stop": 1}).fit(takes).recognize(take).confidence == strict


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"sensitivity": 5}, "from 0"),
        ({"gesture_sensitivity": {"plya": 1}}, "Did you mean 'play'"),
        ({"false_triggers_per_hour": 0}, "above 0"),
    ],
)
def test_bad_settings_are_named(takes, settings, complaint):
    with pytest.raises(FlickcueError, match=complaint):
        Recognizer(**settings).fit(takes)


WAVE = np.sin(np.arange(300.0)[:, None] / [5, 7, 9])
HISS = np.random.default_rng(0).normal([0, 0, 9.8], 0.15, (100, 3))


@pytest.mark.parametrize(
    ("take", "complaint"),
    [
        (Recording([], rate=50), "empty"),
        (Recording(WAVE[:4], rate=50), "too short"),
        (Recording(np.full((50, 3), np.nan), rate=50), "only NaN"),
        (Recording(np.ones((50, 3)), rate=50), "hardly any movement"),
        (Recording(HISS, rate=100), "hardly any movement"),
        (Recording(WAVE, rate=9), "limit is 30 s"),
        (Recording(WAVE, rate=10_000), "limit is 4,000 Hz"),
        (Recording(WAVE, times=np.zeros(300)), "clock stands still"),
    ],
)
def test_a_faulty_take_cannot_be_taught_and_is_refused(model, take, complaint):
    with pytest.raises(FlickcueError, match=complaint):
        model.fit([take], ["bad"])
    match = model.recognize(take)
    assert (match.label, complaint in match.reason) == (None, True)
    assert model.predict([take])[0] in NAMES


def test_a_slow_sensor_cannot_teach():
    with pytest.raises(FlickcueError, match="limit is 8 Hz"):
        Recognizer().fit([Recording(WAVE[:30], rate=5)], ["slow"])


@given(arrays(float, st.tuples(st.integers(0, 40), st.just(7)), elements=st.floats() | st.floats(-20, 20)))
def test_any_numbers_at_all_get_an_answer(rows):
    person = Person()
    model = Recognizer().fit([person.gesture("play"), person.gesture("stop")])
    for times in rows[:, 6], np.arange(len(rows)) / 50:
        take = Recording(rows[:, :3], rows[:, 3:6], times)
        match = model.recognize(take)
        assert 0 <= match.confidence <= 1
        assert match.reason
        assert model.predict([take])[0] in ("play", "stop")
        assert all(np.isfinite([found.start, found.confidence]).all() for found in model.spot(take))


def test_it_works_with_scikit_learn(person):
    takes, labels = [person.gesture(name) for name in NAMES * 3], NAMES * 3
    assert cross_val_score(Recognizer(), takes, labels, cv=3).mean() == 1
    search = GridSearchCV(Recognizer(), {"sensitivity": [0.3, 0.7]}, cv=3).fit(takes, labels)
    assert pickle.loads(pickle.dumps(search.best_estimator_)).predict(takes).tolist() == labels


def test_recognising_loads_neither_scikit_learn_nor_the_compiler():
    program = (
        "import sys, flickcue, flickcue.simulate as s\n"
        "take = s.Person().gesture('play')\n"
        "print(flickcue.Recognizer().fit([take]).recognize(take).label, *sys.modules)"
    )
    for _ in range(2):  # the first run may have to compile
        label, *loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert label == "play"
    assert {"numba.np.linalg", "scipy.linalg", "sklearn"}.isdisjoint(loaded)


def test_a_clock_that_restarts_or_strays_in_a_take(model, person):
    take = person.gesture("stop")
    restarted, strayed = 1000 + take.times, 1000 + take.times
    restarted[40:] -= restarted[40]
    strayed[40] = 0
    assert answers(model, [Recording(take.accel, take.gyro, times) for times in (restarted, strayed)]) == ["stop"] * 2
