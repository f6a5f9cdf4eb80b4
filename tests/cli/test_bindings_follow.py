"""Renaming and forgetting a gesture never leave flickcue.toml naming one that is not there."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flickcue.core.errors import FlickcueError
from flickcue.live.config import parse
from flickcue.live.following import following
from flickcue.simulate import Person
from flickcue.store import GestureSet

CONFIG = """wake = "stop"

[targets.tv]
type = "tcp"
port = 1

# The sofa
[[bindings]]
gesture = "play"
target = "tv"
send = "a \\"b\\"\\n# \\u007f}"

[[bindings]]
gesture = "*"
target = "tv"
"""
TAKES = [Person(seed=1).gesture(name) for name in ("play", "stop")]


def fresh(folder):
    (folder / "flickcue.toml").write_text(CONFIG)
    GestureSet(folder / "gestures.db").add(TAKES)
    return GestureSet(folder / "gestures.db"), folder / "flickcue.toml"


def wired(path):
    config = parse(path.read_text())
    return config.wake, set(config.bindings)


def test_the_commands_look_after_bindings_and_say_so(cli, tmp_path):
    gestures, path = fresh(tmp_path)
    before = wired(path)
    assert "now says 'go'" in cli("rename", "play", "go").stderr
    assert path.read_text() == CONFIG.replace('"play"', '"go"')
    cli("undo")
    assert "set aside" in cli("forget", "play").stderr
    assert "every gesture counts at once" in cli("forget", "stop", "--take", 1).stderr
    assert parse(path.read_text()).untaught(gestures.load().gestures) == []
    assert "wake gesture again" in cli("undo").stderr
    assert "is back" in cli("teach", "play", "--source", "simulator:play?fast=true&rounds=2").stderr
    assert wired(path) == before
    assert "Set aside" not in path.read_text()
    assert [json.loads(line)["simulated"] for line in cli("list", "--json").stdout.splitlines()] == [0, 2]
    cli("forget", "--simulated")
    assert gestures.load().simulated_recordings == 0


def test_bindings_come_back_with_an_import(cli, tmp_path):
    _, path = fresh(tmp_path)
    before = wired(path)
    cli("export", "saved")
    cli("forget", "play")
    assert "is back" in cli("import", "saved").stderr
    assert wired(path) == before


def test_the_configuration_of_another_set_is_left_alone(cli, tmp_path):
    _, path = fresh(tmp_path)
    GestureSet(tmp_path / "other.db").add(TAKES)
    cli("forget", "play", "--set", "other.db")
    assert path.read_text() == CONFIG


def test_a_sensitivity_can_be_reset(cli, tmp_path):
    gestures, _ = fresh(tmp_path)
    gestures.set_sensitivity(0.9, "play")
    assert "now 0.5" in cli("sensitivity", "reset", "play").stdout
    assert gestures.load().gesture_sensitivity == {}


def test_nothing_happens_by_half_with_a_broken_file_but_takes_are_kept(tmp_path):
    gestures, path = fresh(tmp_path)
    path.write_text(CONFIG + "oops")
    with pytest.raises(FlickcueError, match="Nothing was changed"), following(gestures, path):
        gestures.rename("play", "go")
    with following(gestures, path):
        gestures.teach("new", TAKES[:1])
    assert list(gestures.load().gestures) == ["play", "stop", "new"]


def test_a_binding_does_not_come_back_to_another_kind_of_target(tmp_path):
    gestures, path = fresh(tmp_path)
    with following(gestures, path):
        gestures.forget("play")
    path.write_text(path.read_text().replace('type = "tcp"\nport = 1', 'type = "mqtt"\nhost = "127.0.0.1"'))
    with following(gestures, path, undoing=True) as notes:
        gestures.undo()
    assert ("dropped" in notes[0], len(wired(path)[1])) == (True, 1)


@given(st.lists(st.tuples(st.sampled_from(["forget", "rename"]), st.integers(0, 1)), max_size=3))
def test_run_could_start_after_any_changes_and_undo_brings_all_back(tmp_path_factory, changes):
    gestures, path = fresh(tmp_path_factory.mktemp("following"))
    before = wired(path)
    for verb, which in changes:
        if names := list(gestures.load().gestures)[which:]:
            with following(gestures, path):
                gestures.forget(names[0]) if verb == "forget" else gestures.rename(names[0], names[0] + '"é')
        assert parse(path.read_text()).untaught(gestures.load().gestures) == []
    while gestures.load().next_undo != "import":
        with following(gestures, path, undoing=True):
            gestures.undo()
    assert wired(path) == before
