"""What every recogniser promises: the default, and each of the papers' methods."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score

from flickcue import FlickcueError, Recording
from flickcue.classic import METHODS, untaught
from flickcue.core.estimator import GestureClassifier
from flickcue.simulate import Person

NAMES = ["fast forward", "increase", "next", "play"]
PERSON = Person(seed=1)
LABELS = [name for name in NAMES for _ in range(3)]
TAKES = [PERSON.gesture(name) for name in LABELS]
TESTS = [PERSON.gesture(name) for name in LABELS]
WAVE = 5 * np.sin(np.arange(6000).reshape(-1, 3) / 20)
UNTEACHABLE = {
    "still": PERSON.rest(1),
    "constant": Recording(np.ones((50, 3)), np.zeros((50, 3)), rate=50),
    "empty": Recording([]),
    "two rows": TAKES[0].rows(slice(20, 22)),
    "not numbers": Recording(np.full((50, 3), np.nan), rate=50),
    "too long": Recording(WAVE, rate=50),
}


@pytest.fixture(scope="module", params=["default", *METHODS, "hmm:topology=left-to-right", "cluster-hmm:combine=joint"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def model(method):
    return untaught(method).fit(TAKES, LABELS)


def without_gyro(takes):
    return [Recording(take.accel, times=take.times, label=take.label) for take in takes]


def test_it_recognises_new_performances(model):
    assert isinstance(model, GestureClassifier)
    assert model.classes_.tolist() == NAMES
    assert model.score(TESTS, LABELS) >= 0.75


def test_one_take_of_one_gesture_is_enough(method):
    model = untaught(method).fit(TAKES[:1])
    assert model.predict(TESTS).tolist() == [NAMES[0]] * len(TESTS)
    assert model.recognize(TAKES[0]).label == NAMES[0]


def test_fit_returns_the_model_and_forgets_what_came_before(method, model):
    again = untaught(method).fit(TAKES[:2], ["old", "older"])
    assert again.fit(iter(TAKES)) is again
    assert [again.recognize(take) for take in TESTS] == [model.recognize(take) for take in TESTS]


def test_a_batch_gets_the_answers_of_its_single_takes(model):
    together = model.predict(TESTS).tolist()
    assert together == [model.predict([take])[0] for take in TESTS]
    assert together == [model.recognize(take).nearest for take in TESTS]
    assert len(model.predict([])) == 0


def test_a_match_is_taken_from_half_confidence_up(model):
    for match in map(model.recognize, [*TESTS, PERSON.everyday(2)]):
        assert 0 <= match.confidence <= 1
        assert (match.label is not None) == (match.confidence >= 0.5)
        assert match.reason


def test_labels_can_be_any_text_and_a_tests_own_label_is_not_read(method, model):
    renamed = dict(zip(NAMES, ["a <b>", "b 円", "c,1", "d" * 100], strict=True))
    other = untaught(method).fit(TAKES, [renamed[label] for label in LABELS])
    mislabelled = [take.labelled("b 円") for take in TESTS]
    assert other.predict(mislabelled).tolist() == [renamed[label] for label in model.predict(TESTS)]


def test_takes_are_left_unchanged(method):
    takes = pickle.loads(pickle.dumps(TAKES))
    untaught(method).fit(takes).predict(takes)
    for take, original in zip(takes, TAKES, strict=True):
        for part in ("accel", "gyro", "times"):
            assert_array_equal(getattr(take, part), getattr(original, part))


def test_the_clocks_origin_does_not_matter(model):
    later = [Recording(take.accel, take.gyro, take.times + 1.8e9) for take in TESTS]
    assert_array_equal(model.predict(later), model.predict(TESTS))


def test_rows_that_are_not_numbers_are_skipped(model):
    holed = [Recording(take.accel, take.gyro, take.times) for take in TAKES]
    for take in holed:
        take.accel[2, 0], take.gyro[-3, 1] = np.nan, np.inf
    assert_array_equal(model.predict(holed), model.predict(TAKES))


def test_the_gyroscope_may_be_missing_on_either_side(method, model):
    assert model.score(without_gyro(TESTS), LABELS) >= 0.75
    assert untaught(method).fit(without_gyro(TAKES)).score(TESTS, LABELS) >= 0.75
    assert untaught(method).fit(without_gyro(TAKES[:4]) + TAKES[4:]).score(TESTS, LABELS) >= 0.75


@pytest.mark.parametrize("take", UNTEACHABLE.values(), ids=UNTEACHABLE)
def test_an_unteachable_take_fails_fit_is_refused_and_is_still_predicted(method, model, take):
    with pytest.raises(FlickcueError, match="Take 2"):
        untaught(method).fit([TAKES[0], take], ["good", "bad"])
    match = model.recognize(take)
    assert match.label is None
    assert match.reason
    assert model.predict([take])[0] in NAMES


@given(arrays(float, st.tuples(st.integers(0, 40), st.just(6)), elements=st.floats(width=32)))
def test_any_samples_get_an_answer(model, samples):
    take = Recording(samples[:, :3], samples[:, 3:], rate=50)
    assert model.predict([take])[0] in NAMES
    assert 0 <= model.recognize(take).confidence <= 1


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda model: model.predict(TESTS), "knows no gestures"),
        (lambda model: model.recognize(TESTS[0]), "knows no gestures"),
        (lambda model: model.fit([], []), "no takes"),
        (lambda model: model.fit(TAKES, LABELS[1:]), "one label per take"),
        (lambda model: model.fit([TAKES[0].accel], ["play"]), "Expected a Recording"),
        (lambda model: model.fit(TAKES).predict(TESTS[0]), "list of recordings"),
        (lambda model: model.set_params(colour="red"), "no setting"),
    ],
)
def test_misuse_is_explained(method, misuse, message):
    with pytest.raises(FlickcueError, match=message):
        misuse(untaught(method))


def test_it_survives_pickling(model):
    twin = pickle.loads(pickle.dumps(model))
    assert [twin.recognize(take) for take in TESTS] == [model.recognize(take) for take in TESTS]


def test_scikit_learn_can_clone_and_cross_validate_it(model):
    fresh = clone(model)
    assert is_classifier(fresh)
    assert fresh.get_params() == model.get_params()
    assert not hasattr(fresh, "classes_")
    assert cross_val_score(fresh, TAKES + TESTS, LABELS * 2, cv=2, error_score="raise").mean() >= 0.75
