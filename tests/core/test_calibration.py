import pytest

from flickcue import Recognizer, Recording
from flickcue.simulate import DVD_COMMANDS, Person


def test_a_habit_raises_only_its_own_threshold_and_the_budget_says_how_far(takes, person):
    habit, later = (person.stream(["next"] * 30, pause=3)[0] for _ in range(2))
    strict, loose = (Recognizer(false_triggers_per_hour=budget).fit(takes, everyday=[habit]) for budget in (1, 4000))
    assert len(strict.spot(later)) == 0 < len(loose.spot(later)) < len(Recognizer().fit(takes).spot(later))
    assert [name for name, shift in zip(strict.names_, strict.calibration.shifts, strict=True) if shift < 0] == ["next"]


def test_calm_everyday_movement_makes_gestures_easier_within_bounds(takes, person):
    short, long = (Recognizer().fit(takes, everyday=[person.rest(seconds)]).calibration for seconds in (10, 1200))
    assert 0 < max(short.shifts) < 0.3 < min(long.shifts) < 2
    assert long.provable_per_hour == pytest.approx(9, rel=0.01)


@pytest.mark.parametrize("style", [{"tremor": 25}, {"size": 0.2, "speed": 0.5}])
def test_a_tremor_or_slow_small_movements(style):
    person = Person(seed=3, **style)
    names = list(DVD_COMMANDS)
    model = Recognizer().fit([person.gesture(name) for name in names * 2], everyday=[person.rest(300)])
    found = [each.label for each in model.spot(person.stream(names * 3, pause=2)[0])]
    made = iter(names * 3)
    assert len(found) >= 22
    assert all(label in made for label in found)
    assert model.spot(person.rest(600)) == []


def test_an_empty_recording_changes_nothing(takes):
    assert set(Recognizer().fit(takes, everyday=[Recording([], rate=50)]).calibration.shifts) == {0}


def test_a_gap_in_the_recording_is_no_evidence(takes, person):
    whole = person.everyday(60)
    gapped = Recording(whole.accel, whole.gyro, whole.times + 86_400 * (whole.times > 30))
    assert Recognizer().fit(takes, everyday=[gapped]).calibration.seconds == pytest.approx(60, abs=0.1)


def test_a_gesture_made_by_mistake_does_not_silence_it(takes, person):
    model = Recognizer().fit(takes, everyday=[person.everyday(120), person.stream(["play"])[0]])
    assert len(model.spot(person.stream(["play"] * 5)[0])) == 5
