import json
from dataclasses import replace

import numpy as np
import pytest

from flickcue import FlickcueError, GestureSet, Recording
from flickcue.files import read_collection, write_csv
from flickcue.files.collection import exporting
from flickcue.files.collection.manifest import ExportedSettings
from flickcue.simulate import Person

NAMES = [
    *("circle", "Circle", "../../escape", "/etc", "=1+1", "@SUM(A1)", "-2", "CON", ".hidden", "..", "_everyday"),
    *("a/b", "a_b", "idle", "user1", "training", "take 2", "Accelerometer", "x.zip", "café", "🪄" * 100, "右" * 100),
]


@pytest.fixture
def person():
    return Person(seed=3)


def save(path, recording):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_csv(path, recording)


def facts(recording):
    gyro = None if recording.gyro is None else recording.gyro.tobytes()
    return recording.label, recording.rate_assumed, recording.accel.tobytes(), gyro, recording.times.tobytes()


def whole(path):
    contents = GestureSet(path).load()
    recordings = ([take.recording for take in contents.takes], contents.everyday, contents.nothing)
    settings = replace(contents, revision=0, takes=[], everyday=[], nothing=[])
    return [[facts(recording) for recording in kind] for kind in recordings], settings


def test_export_then_import_gives_back_the_same_set(cli, tmp_path, person):
    takes = [person.gesture("play").labelled(name) for name in [*NAMES, "circle"]]
    takes[0] = Recording(takes[0].accel, label="circle")
    takes[1].times += 1.7e9
    takes[2].times[[5, 6]] = takes[2].times[[6, 5]]
    takes[3].accel[0], takes[3].accel[7, 1] = 0, np.nan
    takes[4].accel[9], takes[4].gyro[9] = np.nan, np.nan
    takes[5].gyro[:] = np.nan
    takes[6].times[:] = takes[6].times.round(1)
    GestureSet(tmp_path / "gestures.db").add(
        takes,
        [person.everyday(40)],
        nothing=[person.gesture("stop")],
        sensitivity=0.3,
        gesture_sensitivity={"=1+1": 0.8},
        false_triggers_per_hour=0.25,
    )
    assert json.loads(cli("export", "deep/out", "--json").stdout)["takes"] == len(takes)
    assert {path.name for path in tmp_path.iterdir()} == {"gestures.db", "gestures.db-undo", "deep"}
    folders = [path.name for path in (tmp_path / "deep/out").iterdir() if path.is_dir()]
    assert len({name.lower() for name in folders}) == len(NAMES) + 2
    assert not any(name[0] in "=+-@." or name == "CON" for name in folders)

    cli("import", "deep/out", "--set", "copy.db")
    assert whole(tmp_path / "copy.db") == whole(tmp_path / "gestures.db")
    again = json.loads(cli("import", "deep/out", "--set", "copy.db", "--json").stdout)
    assert (again["takes"], again["already_there"]) == (0, len(takes) + 2)
    GestureSet(tmp_path / "copy.db").undo()
    assert whole(tmp_path / "copy.db")[0] == [[], [], []]


def test_import_is_all_or_nothing_and_names_every_bad_file(cli, tmp_path, person):
    save(tmp_path / "in/play/1.csv", person.gesture("play"))
    save(tmp_path / "in/Idle/1.csv", person.rest(2))
    (tmp_path / "in/play/2.csv").write_text("oops")
    errors = cli("import", "in", code=1).stderr
    assert "2.csv" in errors
    assert "--everyday 'Idle'" in errors
    assert not (tmp_path / "gestures.db").exists()

    (tmp_path / "in/play/2.csv").unlink()
    done = cli("import", "in", "--everyday", "idle")
    assert "Added 1 take " in done.stdout
    assert "2 of 2 files" in done.stderr
    contents = GestureSet(tmp_path / "gestures.db").load()
    assert (contents.gestures, len(contents.everyday)) == ({"play": 1}, 1)


def test_import_keeps_the_settings_that_a_set_chose(cli, tmp_path, person):
    theirs = ExportedSettings(0.9, {"play": 0.9}, 5.0)
    exporting.write_collection(tmp_path / "out", [person.gesture("play")], [], [], theirs)
    ours = GestureSet(tmp_path / "gestures.db")
    ours.add([person.gesture("play")], sensitivity=0.2, gesture_sensitivity={"play": 0.1})
    cli("import", "out")
    contents = ours.load()
    assert (contents.sensitivity, contents.gesture_sensitivity) == (0.2, {"play": 0.1})
    assert contents.false_triggers_per_hour == 5.0


def test_an_export_may_be_edited(tmp_path, person):
    exporting.write_collection(tmp_path, [person.gesture("play").labelled("a/b")] * 2, [], [], ExportedSettings())
    (tmp_path / "a_b/001.csv").unlink()
    save(tmp_path / "a_b/new.csv", person.gesture("play"))
    save(tmp_path / "wave/1.csv", person.gesture("stop"))
    collection = read_collection(tmp_path)
    assert [item.recording.label for item in collection.items] == ["a/b", "a/b", "wave"]
    assert "a_b/001.csv" in collection.notes[-1]


@pytest.mark.parametrize(("text", "cause"), [("[]", "damaged"), ('{"format": 3}', "newer")])
def test_a_manifest_that_cannot_be_used_is_refused(text, cause, tmp_path, person):
    save(tmp_path / "play/1.csv", person.gesture("play"))
    (tmp_path / "flickcue.json").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_collection(tmp_path)


def test_export_replaces_nothing(cli, tmp_path, person):
    cli("export", "out", code=1)
    GestureSet(tmp_path / "gestures.db").add([person.gesture("play")])
    assert "not an empty folder" in cli("export", ".", code=1).stderr
    assert {path.name for path in tmp_path.iterdir()} == {"gestures.db", "gestures.db-undo"}


def test_a_failed_export_leaves_no_files(tmp_path, person, monkeypatch):
    def fill_the_disk(path, recording):
        path.touch()
        raise OSError("No space left on device")

    monkeypatch.setattr(exporting, "write_csv", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        exporting.write_collection(tmp_path, [person.gesture("play")], [], [], ExportedSettings())
    assert not list(tmp_path.iterdir())


def test_an_export_is_no_folder_that_poses_as_a_zip(cli, tmp_path, person):
    GestureSet(tmp_path / "gestures.db").teach("play", [person.gesture("play")])
    assert "flickcue export backup" in cli("export", "backup.zip", code=2).stderr
    assert not (tmp_path / "backup.zip").exists()


@pytest.mark.parametrize("whole_lines", [False, True])
def test_an_exported_file_that_was_cut_is_refused(whole_lines, tmp_path, person):
    exporting.write_collection(tmp_path, [person.gesture("play").labelled("play")], [], [], ExportedSettings())
    text = (path := tmp_path / "play/001.csv").read_text()
    path.write_text(text[: text.index("\n", len(text) // 2) + 1] if whole_lines else text[:-5])
    with pytest.raises(FlickcueError, match="cut short"):
        read_collection(tmp_path)
    path.rename(path.with_name("short.csv"))
    assert len(read_collection(tmp_path).items) == 1


@pytest.mark.parametrize("simulated", [True, False])
def test_an_export_says_if_its_takes_are_simulated(cli, tmp_path, simulated):
    GestureSet(tmp_path / "gestures.db", simulated=simulated).add([Person().gesture("play")])
    assert ("are simulated" in cli("export", "saved").stderr) == simulated
