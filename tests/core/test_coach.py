from flickcue import Recognizer, Recording
from flickcue.core.coach import review
from flickcue.simulate.commands import MOVEMENTS
from flickcue.simulate.strokes import Movement, stroke


def kinds(takes, labels=None, **more):
    return [(each.gesture, each.kind) for each in review(Recognizer().fit(takes, labels, **more))]


def test_two_clear_takes_are_good_and_one_asks_for_another(person):
    takes = [person.gesture(name) for name in ("play", "play", "stop")]
    assert kinds(takes) == [("stop", "more takes"), ("play", "good")]
    assert [each.gesture for each in review(Recognizer().fit(takes), only="play")] == ["play"]


def test_the_odd_take_is_pointed_out(person):
    takes = [person.gesture(name) for name in ("stop", "stop", "play", "play", "decrease", "play")]
    first = review(Recognizer().fit(takes, ["stop"] * 2 + ["play"] * 4))[0]
    assert (first.kind, first.take, first.message[:14]) == ("odd take", 4, "Take 3 of play")
    assert kinds(takes[3:5], ["play"] * 2)[0] == ("play", "odd take")


def test_one_shape_under_two_names_will_be_confused(perform):
    takes = [perform(0.2, MOVEMENTS["fast forward"].scaled(size), 0.2) for size in (1, 1, 0.8, 0.8)]
    assert kinds(takes, ["big", "big", "small", "small"]) == [("big", "confusable"), ("small", "confusable")]


def test_a_gentle_reach_is_too_like_everyday_movement(perform):
    reach = Movement.of(stroke(1.0, (0, 0.15, 0.05), twist=(0.3, 0, 0)))
    takes = [Recording(take.accel, times=take.times) for take in (perform(0.2, reach, 0.2) for _ in range(2))]
    assert ("reach", "like everyday") in kinds(takes, ["reach"] * 2)


def test_calibration_has_the_last_word_on_everyday_movement(person):
    takes, habit = [person.gesture("play") for _ in range(2)], person.stream(["play"] * 5)[0]
    assert kinds(takes, everyday=[habit]) == [("play", "like everyday")]
