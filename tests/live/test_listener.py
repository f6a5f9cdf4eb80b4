from contextlib import closing

import pytest

from flickcue import Recognizer, Recording
from flickcue.live import Heard
from flickcue.live.listener import Listener
from flickcue.live.models import Models
from flickcue.simulate import Person
from flickcue.sources import Chunk

from .acting import controller

KINDS = {"play": "gesture", "next": "gesture"}


@pytest.mark.parametrize("fires_first", [True, False])
@pytest.mark.parametrize("rows_later", [0, 5, 15, 40])
def test_a_movement_has_one_answer_although_the_set_changes_just_after_it(fires_first, rows_later):
    person = Person(seed=1)
    takes = [person.gesture(name) for name in [*KINDS] * 2]
    stream, _ = person.stream(["next"], pause=2.5)
    accepting = Recognizer().fit(takes)
    [found] = accepting.spot(stream)
    refusing = Recognizer().fit(takes, nothing=[stream.between(found.start - 0.2, found.end + 0.2)])
    old, new = (Models(each, each, False, {}) for each in [accepting, refusing][:: 1 if fires_first else -1])

    with closing(controller("")) as control:
        listener, heard, answered_at = Listener(explain=True, clutches=control), [], len(stream)
        for row, sample in enumerate(zip(stream.accel, stream.gyro, stream.times[:, None], strict=True)):
            listener.use(new if row > answered_at + rows_later else old, KINDS)
            heard += [each for each in listener.push(Chunk(Recording(*sample)), "auto") if isinstance(each, Heard)]
            answered_at = min(answered_at, row) if heard else answered_at
    assert [each.label for each in heard] == ["next" if fires_first else None]
