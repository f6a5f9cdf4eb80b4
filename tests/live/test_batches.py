import pytest

from flickcue import Recognizer, Recording
from flickcue.live.batches import Batches
from flickcue.simulate import Person


@pytest.mark.parametrize("gyro_until", [0, 150, 10_000])
def test_saved_rows_give_the_same_gestures_at_the_same_rows(gyro_until):
    person, names = Person(seed=0), ["play", "next"]
    recognizer = Recognizer().fit([person.gesture(name) for name in names * 2])
    stream, _ = person.stream(names * 2, pause=1.0)
    direct, batched, batches, heard = recognizer.spotter(), recognizer.spotter(), Batches(), []
    for row, (accel, gyro, time) in enumerate(zip(stream.accel, stream.gyro, stream.times, strict=True)):
        samples = Recording(accel, gyro if row < gyro_until else None, [time])
        heard += (found := direct.push(samples))
        assert batches.push(batched, samples) == found
    assert batches.flush(batched) == direct.flush()
    assert len(heard) >= 2


@pytest.mark.parametrize("origin", [0, 5000, 1_800_000_000_000])
def test_no_gesture_waits_for_the_next_row_when_rows_fall_exactly_on_ticks(origin):
    person, names = Person(seed=0, rate=100), ["play", "next"]
    recognizer = Recognizer().fit([person.gesture(name) for name in names * 2])
    stream, _ = person.stream(names * 25, pause=0.8)
    spotter, batches, waits = recognizer.spotter(), Batches(), []
    for row, (accel, gyro) in enumerate(zip(stream.accel, stream.gyro, strict=True)):
        time = (origin + 10 * row) / 1000  # as a board's milliseconds
        waits += [time - found.fired_at for found in batches.push(spotter, Recording(accel, gyro, [time]))]
    assert len(waits) > 45
    assert set(waits) == {0}
