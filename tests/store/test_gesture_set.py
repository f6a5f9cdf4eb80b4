import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flickcue import FlickcueError, GestureSet, Recording
from flickcue.core import limits
from flickcue.store import history


def take(seed, rows=40, gyro=True):
    rng = np.random.default_rng(seed)
    return Recording(3 * rng.normal(size=(rows, 3)), rng.normal(size=(rows, 3)) if gyro else None, rate=1000)


@pytest.fixture
def gestures(tmp_path):
    gesture_set = GestureSet(tmp_path / "gestures.db")
    gesture_set.teach("circle", [take(0), take(1)])
    return gesture_set


def state(gesture_set):
    contents = gesture_set.load()
    takes = [(each.gesture, each.recording.accel.tobytes()) for each in contents.takes]
    counts = len(contents.everyday), len(contents.nothing)
    return takes, counts, contents.sensitivity, contents.gesture_sensitivity, contents.false_triggers_per_hour


def test_takes_come_back_exactly_as_recorded(tmp_path):
    uneven = Recording(take(0).accel, take(0).gyro, 1.8e9 + np.cumsum(np.linspace(0.01, 0.03, 40)))
    uneven.accel[3] = np.nan
    clockless = Recording(take(1).accel)
    GestureSet(tmp_path / "set.db").teach("円 ○", [uneven, clockless])
    first, second = (each.recording for each in GestureSet(tmp_path / "set.db").load().takes)
    for name in ("accel", "gyro", "times"):
        np.testing.assert_array_equal(getattr(first, name), getattr(uneven, name))
    assert (first.label, first.rate_assumed, second.rate_assumed, second.gyro) == ("円 ○", False, True, None)


def test_a_take_is_never_added_twice(gestures):
    added = gestures.teach("circle", [take(1), take(2)])
    assert (added.takes, added.already_there, gestures.load().gestures) == (1, 1, {"circle": 3})


def test_looking_at_a_missing_set_creates_nothing(tmp_path):
    missing = GestureSet(tmp_path / "typo.db")
    assert missing.load().takes == []
    with pytest.raises(FlickcueError, match="nothing to undo"):
        missing.undo()
    with pytest.raises(FlickcueError, match="no gesture called"):
        missing.forget("circle")
    assert list(tmp_path.iterdir()) == []


def test_one_bad_take_leaves_the_set_unchanged(gestures):
    before = gestures.path.read_bytes()
    with pytest.raises(FlickcueError, match="Take 2 of flick cannot be taught: hardly any movement"):
        gestures.teach("flick", [take(5), Recording(np.zeros((50, 3)), rate=50)])
    assert gestures.path.read_bytes() == before


@pytest.mark.parametrize("name", ["", "  ", "x" * 101, "two\nlines", "nul\0"])
def test_bad_names_are_refused(gestures, name):
    with pytest.raises(FlickcueError, match="name"):
        gestures.teach(name, [take(3)])


def test_a_name_is_only_text(gestures):
    name = "'); DROP TABLE recordings; --"
    gestures.rename("circle", name)
    assert gestures.load().gestures == {name: 2}


def test_unknown_and_taken_names_are_explained(gestures):
    gestures.teach("flick", [take(3)])
    with pytest.raises(FlickcueError, match="Did you mean 'circle'"):
        gestures.forget("Circel")
    with pytest.raises(FlickcueError, match="already a gesture called 'flick'"):
        gestures.rename("circle", "flick")


def test_past_the_limit_nothing_is_added(gestures, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TAKES", 3)
    with pytest.raises(FlickcueError, match="limit is 3"):
        gestures.teach("flick", [take(3), take(4)])
    assert gestures.load().gestures == {"circle": 2}


NAMES = st.sampled_from(["a", "b", "c"])
CHANGES = st.one_of(
    st.tuples(st.just("teach"), NAMES, st.integers(0, 5).map(lambda seed: [take(seed)])),
    st.tuples(st.just("rename"), NAMES, NAMES),
    st.tuples(st.just("forget"), NAMES),
    st.tuples(st.just("forget_take"), st.integers(1, 4)),
    st.tuples(st.just("set_sensitivity"), st.floats(0, 1), st.none() | NAMES),
    st.tuples(st.just("calibrate"), st.just([take(9, rows=11_000)]), st.floats(0.1, 5)),
    st.tuples(st.just("mark_nothing"), st.just(take(8))),
    st.tuples(st.just("forget_calibration")),
)


@given(st.lists(CHANGES, max_size=12))
def test_undo_walks_back_through_every_state(tmp_path_factory, changes):
    gesture_set = GestureSet(tmp_path_factory.mktemp("sets") / "set.db")
    gesture_set.teach("a", [take(7)])
    states = [state(gesture_set)]
    for method, *arguments in changes:
        revision = gesture_set.revision()
        try:
            getattr(gesture_set, method)(*arguments)
        except FlickcueError:
            assert state(gesture_set) == states[-1]
        if gesture_set.revision() != revision:
            states.append(state(gesture_set))
    for earlier in reversed(states[:-1]):
        revision = gesture_set.revision()
        gesture_set.undo()
        assert state(gesture_set) == earlier
        assert gesture_set.revision() > revision


def test_what_can_no_longer_be_undone_leaves_the_file(gestures, monkeypatch):
    monkeypatch.setattr(history, "UNDO_STEPS", 2)
    gestures.teach("kept", [take(4)])
    gestures.forget("circle")
    for value in (0.1, 0.2):
        gestures.set_sensitivity(value)
    assert take(0).accel.tobytes()[:64] not in gestures.path.read_bytes()
    assert gestures.load().gestures == {"kept": 1}


def newer(path):
    GestureSet(path).teach("circle", [take(0)])
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def another_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (newer, "newer flickcue"),
        (another_database, "not a gesture set"),
        (lambda path: path.write_text("time,ax,ay,az\n" * 100), "not a gesture set"),
        (lambda path: path.write_text("x"), "not a gesture set"),
    ],
)
def test_other_files_are_refused_untouched(tmp_path, make, complaint):
    make(path := tmp_path / "other.db")
    before, other = path.read_bytes(), GestureSet(path)
    for attempt in (other.load, other.undo, lambda: other.teach("flick", [take(1)])):
        with pytest.raises(FlickcueError, match=complaint):
            attempt()
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


WRITER = """
import sys, numpy as np, flickcue
path, name, rounds, rows = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
rng = np.random.default_rng(list(name.encode()))
for number in range(rounds):
    pair = [flickcue.Recording(3 * rng.normal(size=(rows, 3)), rate=1000) for _ in range(2)]
    flickcue.GestureSet(path).teach(name, pair)
    print(number, flush=True)
"""


def writer(gestures, name, rounds, rows, preamble=""):
    command = [sys.executable, "-c", preamble + WRITER, gestures.path, name, str(rounds), str(rows)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_sound(gestures):
    with closing(sqlite3.connect(gestures.path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    np.testing.assert_array_equal(gestures.load().takes[0].recording.accel, take(0).accel)


def test_killing_a_writer_mid_write_loses_no_saved_take(gestures):
    journal, torn = gestures.path.with_name("gestures.db-journal"), 0
    for attempt in range(20):
        name = f"flick {attempt}"
        with writer(gestures, name, 200, 25_000) as process:
            process.stdout.readline()
            while not journal.exists() and process.poll() is None:
                time.sleep(0)
            time.sleep(0.001 * (attempt % 3))
            process.kill()
            saved = 2 * (1 + len(process.communicate()[0].split()))
        torn += journal.exists()
        assert gestures.load().gestures[name] in range(saved, 400, 2)
        assert_sound(gestures)
        gestures.set_sensitivity(attempt / 20)  # the set can be written again
        if torn == 2:
            break
    assert torn == 2


def test_a_full_disk_changes_nothing(gestures):
    room = gestures.path.stat().st_size + 50_000
    full = (
        "import resource, flickcue.core.takes as takes, flickcue, numpy\n"
        "takes.fault(flickcue.Recording(numpy.eye(9, 3), rate=50))\n"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))\n"
    )
    with writer(gestures, "flick", 1, 25_000, full) as process:
        assert "Nothing was changed. Check that the disk has room" in process.communicate()[1]
    assert gestures.load().gestures == {"circle": 2}
    assert_sound(gestures)


def test_processes_share_a_new_set(tmp_path):
    gestures = GestureSet(tmp_path / "new.db")
    processes = [writer(gestures, name, 25, 50) for name in "abc"]
    while any(process.poll() is None for process in processes):
        assert all(count % 2 == 0 for count in gestures.load().gestures.values())
        time.sleep(0.02)
    assert [process.communicate()[1] for process in processes] == [""] * 3
    assert gestures.load().gestures == dict.fromkeys("abc", 50)


def test_a_correction_replaces_what_was_said_before(gestures):
    gestures.teach("flick", [take(3)])
    for was in (None, "circle", "flick"):
        assert gestures.correct(take(4), was)
    assert (gestures.load().gestures, gestures.load().nothing) == ({"circle": 2, "flick": 2}, [])


def test_teaching_again_at_the_right_rate_replaces_the_take(gestures):
    gestures.teach("circle", [Recording(take(0).accel, take(0).gyro, rate=50)])
    assert sorted(round(each.recording.rate) for each in gestures.load().takes) == [50, 1000]
