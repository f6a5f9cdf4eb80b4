import pickle

import numpy as np
import pytest

from flickcue import FlickcueError, Recording
from flickcue.core.recording import joined
from flickcue.core.samples import usable

ROWS = np.arange(30.0).reshape(10, 3)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"accel": ROWS.T}, "Transpose it"),
        ({"accel": np.zeros((10, 6))}, r"shape \(n, 3\), not \(10, 6\)"),
        ({"accel": [["a", "b", "c"]]}, "array of numbers"),
        ({"accel": [[1, 2, 3], [1, 2]]}, "array of numbers"),
        ({"accel": ROWS, "gyro": ROWS[:5]}, "10 rows and gyro has 5"),
        ({"accel": ROWS, "times": [0, 1]}, "one value per row"),
        ({"accel": ROWS, "times": range(10), "rate": 50}, "not both"),
        ({"accel": ROWS, "rate": 0}, "positive"),
        ({"accel": ROWS, "rate": float("nan")}, "positive"),
    ],
)
def test_wrong_shapes_are_named(arguments, complaint):
    with pytest.raises(FlickcueError, match=complaint):
        Recording(**arguments)


def test_a_missing_clock_is_assumed_and_marked():
    clockless, stated = Recording(ROWS), Recording(ROWS, rate=50)
    assert (clockless.rate, clockless.rate_assumed, stated.duration, stated.rate_assumed) == (100, True, 0.18, False)


def test_it_keeps_its_own_copy_and_can_be_pickled():
    rows = ROWS.copy()
    recording = Recording(rows, rate=50, label="circle")
    rows[:] = 0
    twin = pickle.loads(pickle.dumps(recording))
    assert (twin.accel.tolist(), twin.label) == (ROWS.tolist(), "circle")


def test_parts_join_up_again():
    whole = Recording(ROWS, -ROWS, 1.8e9 + np.arange(10) / 8)
    again = joined([whole.between(0, 1.8e9 + 0.5), whole.rows(slice(5, None))])
    assert (again.gyro.tolist(), again.times.tolist()) == (whole.gyro.tolist(), whole.times.tolist())


def test_usable_drops_bad_rows_and_spreads_shared_time_stamps():
    rows = ROWS.copy()
    rows[8], rows[9] = np.nan, 1e300
    clean = usable(Recording(rows, np.zeros((10, 3)), [0, 0, 0, 0, 1, 1, 1, 1, 2, 2]))
    assert (clean.times.tolist(), clean.gyro) == ([n / 4 for n in range(8)], None)
