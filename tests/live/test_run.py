"""The real program, from a real source to a real target."""

import json
import os
import signal
import socket

import numpy as np
import pytest

from flickcue.files import write_csv
from flickcue.live import Live
from flickcue.simulate import DVD_COMMANDS
from flickcue.store import GestureSet

from ..starting.first_start import as_first_start
from .rig import EXAMPLES, PATIENCE, eventually, free_port, installed, printed, teach


class Performer:
    """Makes gestures as a board would print them."""

    def __init__(self, folder):
        self.person, self.clock = teach(folder / "gestures.db"), 0.0

    def lines(self, *names, button=False):
        stream, events = self.person.stream(names)
        pressed = sum((stream.times > start - 0.1) & (stream.times < end + 0.1) for _, start, end in events)
        start, self.clock = self.clock, self.clock + stream.duration + 0.02
        return printed(stream, start, pressed if button else None)


@pytest.fixture
def performer(tmp_path):
    return Performer(tmp_path)


@pytest.fixture
def configure(tmp_path):
    def write(*parts, source="-"):
        (tmp_path / "flickcue.toml").write_text("\n".join([f"source = '{source}'", *parts]))

    return write


def tcp(listener, name="out", gesture="*", send=""):
    target = f'[targets.{name}]\ntype = "tcp"\nport = {listener.port}\n'
    return target + f'[[bindings]]\ngesture = "{gesture}"\ntarget = "{name}"\nsend = "{send}"'


def labels(done):
    return [json.loads(line)["label"] for line in done.stdout.splitlines()]


def run_example(rig, name, replace=("", ""), **environment):
    (rig.folder / "flickcue.toml").write_text((EXAMPLES / name).read_text().replace(*replace))
    return rig.flickcue("run", "--source", "-", until="Reading standard input", **environment)


def test_a_fast_replay_gives_what_spot_gives_and_ends(cli, rig, performer, configure, tmp_path):
    stream, _ = performer.person.stream(DVD_COMMANDS)
    write_csv(tmp_path / "walk.csv", stream)
    configure(tcp(listener := rig.listener()), source="replay:walk.csv")
    found = [json.loads(line) for line in cli("run", "--fast", "--json").stdout.splitlines()]
    spotted = GestureSet(tmp_path / "gestures.db").load().recognizer().spot(stream)
    assert [(each["label"], each["fired_at"]) for each in found] == [(each.label, each.fired_at) for each in spotted]
    assert set(found[0]) == {"label", "start", "end", "fired_at", "confidence", "kind", "intensity", "pace"}
    listener.gets(*DVD_COMMANDS)


def test_a_python_callback_needs_no_configuration(performer, tmp_path):
    found = []
    settings = {"source": "simulator:next,stop?seed=1", "gestures": tmp_path / "gestures.db"}
    Live(on_detection=found.append, fast=True, **settings).run()
    assert [each.label for each in found] == ["next", "stop"]


@pytest.mark.parametrize("method", ["default", "cluster"])
def test_a_button_marks_start_and_end(cli, performer, method):
    lines = performer.lines("play", "stop", button=True)
    done = cli("run", "--source", "-", "--json", "--method", method, stdin=lines)
    assert labels(done) == ["play", "stop"]
    assert all(found["end"] == found["fired_at"] for found in map(json.loads, done.stdout.splitlines()))


def test_with_a_button_only_presses_count_and_a_refusal_gives_its_reason(cli, performer):
    stream, _ = performer.person.stream(["play"], pause=3)
    lines = printed(stream, pressed=(stream.times > 1) & (stream.times < 2))
    done = cli("run", "--source", "-", stdin=lines)
    assert (done.stdout, "Not recognised: hardly any movement" in done.stderr) == ("", True)
    assert labels(cli("run", "--source", "-", "--json", "--mode", "continuous", "--adapt", stdin=lines)) == ["play"]


def test_a_dry_run_with_a_wake_gesture(cli, rig, performer, configure):
    configure('wake = "stop"', tcp(listener := rig.listener()))
    done = cli("run", "--dry-run", "--json", stdin=performer.lines("play", "stop", "next"))
    assert labels(done) == ["next"]
    assert "play: asleep until stop" in done.stderr
    assert "Would send 'next' to out" in done.stderr
    assert listener.lines == []


def test_the_spotters_notes_reach_the_log(cli, performer):
    lines = "".join(",".join(line.split(",")[:4]) + "\n" for line in performer.lines("play").split())
    assert "gyroscope" in cli("run", "--source", "-", "--explain", stdin=lines).stderr


def test_mistakes_are_caught_at_the_start(cli, rig, configure, tmp_path):
    assert "flickcue init" in cli("run", code=1).stderr
    assert "Teach one first" in cli("run", "--source", "-", code=1).stderr
    teach(tmp_path / "gestures.db", ["play"])
    assert "Did you mean 'khmm'" in cli("run", "--source", "-", "--method", "k-hmm", code=1).stderr
    configure(tcp(rig.listener(), gesture="paly"))
    message = "flickcue.toml: binding 1, gesture: 'paly' is not in gestures.db. Did you mean 'play'?"
    assert message in cli("run", code=1).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_stop_it_cleanly(rig, performer, configure, number):
    configure(tcp(rig.listener()), source="udp://:0")
    run = rig.flickcue("run", until="Listening")
    run.child.send_signal(number)
    assert run.child.wait(PATIENCE) == 0


def test_the_first_run_on_a_machine_says_once_that_it_compiles(rig, performer, configure, monkeypatch):
    configure(tcp(listener := rig.listener()))
    as_first_start(rig, monkeypatch)
    run = rig.flickcue("run", until="Reading")
    run.write(performer.lines("play"))
    listener.gets("play")
    assert run.log.count("Compiling") == 1


def test_a_board_unplugged_and_plugged_in_again(rig, performer, configure):
    cable, board, port = rig.cable()
    configure(tcp(listener := rig.listener()), source=f"serial:{port}")
    run = rig.flickcue("run", until="Reading")

    def boot_and_make(name):
        performer.clock = 0.0
        with os.fdopen(os.open(board, os.O_WRONLY | os.O_NOCTTY), "w") as wire:
            wire.write("98,0.2\r\nMPU6050 ready\r\n" + performer.lines(name))

    boot_and_make("play")
    listener.gets("play")
    cable.close()
    run.logs("Cannot read")
    rig.cable()
    run.logs("Reading", times=2)
    boot_and_make("stop")
    listener.gets("play", "stop")


def test_osc_in_and_a_command_out(rig, performer, configure):
    configure(tcp(listener := rig.listener()), source=f"osc://:{(port := free_port(socket.SOCK_DGRAM))}?rate=50")
    rig.flickcue("run", until="Listening")
    stream, _ = performer.person.stream(["stop"], pause=1.0)
    rows = np.hstack([stream.accel, stream.gyro])
    script = "".join(f"0.0 /wek/inputs ffffff {' '.join(map(str, row))}\n" for row in rows)
    (rig.folder / "messages").write_text(script)
    rig.start(installed("oscsendfile", "liblo-tools"), "127.0.0.1", port, "messages")
    listener.gets("stop")


def test_a_dead_target_holds_up_nothing_and_gets_nothing_late(rig, performer, configure):
    dead, alive = rig.listener(started=False), rig.listener()
    configure(tcp(dead, "dead"), tcp(alive, "alive"))
    run = rig.flickcue("run", until="Cannot reach dead")
    run.logs("Reading")
    run.write(performer.lines("play", "stop"))
    alive.gets("play", "stop")
    run.logs("dropped as stale", times=2)
    dead.start()
    run.logs("Connected to dead")
    run.write(performer.lines("next"))
    dead.gets("next")


def test_edits_and_new_takes_apply_without_a_restart(rig, configure, tmp_path):
    performer, gestures, listener = Performer(tmp_path), GestureSet(tmp_path / "gestures.db"), rig.listener()
    gestures.forget("stop")
    configure(tcp(listener, send="old {gesture}"))
    run = rig.flickcue("run", until="Reading")

    configure("cooldwon = 1", tcp(listener, send="bad {gesture}"))
    run.logs("cooldwon: there is no such key. Did you mean 'cooldown'? Carrying on as before.")
    gestures.teach("stop", [performer.person.gesture("stop") for _ in range(3)])
    run.logs("stop (3)")
    run.write(performer.lines("stop"))
    listener.gets("old stop")

    configure(tcp(listener, send="new {gesture}"), source=f"tcp-listen://:{(port := free_port())}")
    run.logs("Listening")
    rig.keep(socket.create_connection(("127.0.0.1", port))).sendall(performer.lines("play").encode())
    listener.gets("old stop", "new play")


def test_the_dvd_remote_over_infrared(rig, performer):
    buttons = ["PLAY", "STOP", "NEXT", "PREVIOUS", "VOLUMEUP", "VOLUMEDOWN", "FASTFORWARD", "REWIND"]
    codes = {f"KEY_{name}": 0x20DF0000 + 257 * number for number, name in enumerate(buttons, 1)}
    _, place, flashed = rig.lircd(codes)
    run = run_example(rig, "dvd-lircd.toml", ("/var/run/lirc/lircd", str(place)))
    for count, name in enumerate(DVD_COMMANDS, 1):
        run.write(performer.lines(name))
        run.logs("Sent", times=count)
    assert flashed() == list(codes.values())


@pytest.mark.parametrize("way", ["mpv", "mpris"])
def test_mpv_obeys_all_eight_dvd_commands(rig, performer, way):
    bus = rig.session_bus() if way == "mpris" else None
    place, read = rig.mpv(bus)
    run = run_example(rig, f"dvd-{way}.toml", ('"mpv.sock"', f'"{place}"'), DBUS_SESSION_BUS_ADDRESS=bus or "")
    effects = {
        "increase": lambda: round(read("volume")) == 55,
        "decrease": lambda: round(read("volume")) == 50,
        "fast forward": lambda: 9 < read("time-pos") < 11,
        "fast rewind": lambda: read("time-pos") < 1,
        "next": lambda: read("playlist-pos") == 1,
        "previous": lambda: read("playlist-pos") == 0,
        "play": lambda: read("pause") is False,
        "stop": lambda: read("idle-active"),
    }
    for name, effect in effects.items():
        assert not effect()
        run.write(performer.lines(name))
        eventually(effect, lambda: run.log)


def test_mosquitto_restarted_mid_run(rig, performer, configure, tmp_path):
    port, login = free_port(), ("me", "hunter2")
    broker = rig.mosquitto(port, login)
    messages = rig.subscriber(port, login)
    target = f'[targets.home]\ntype = "mqtt"\nport = {port}\nusername = "me"\npassword_env = "SECRET"'
    configure(target, '[[bindings]]\ngesture = "*"\ntarget = "home"')
    run = rig.flickcue("run", until="Reading", SECRET="hunter2")

    def on(topic):
        return [json.loads(payload) for where, payload in messages if where == topic]

    discovery = "homeassistant/event/flickcue/gesture/config"
    entity = eventually(lambda: on(discovery))[0]
    assert entity["event_types"] == list(DVD_COMMANDS)
    run.write(performer.lines("play"))
    assert eventually(lambda: on(entity["state_topic"]))[0]["event_type"] == "play"

    broker.close()
    run.write(performer.lines("stop"))
    run.logs("dropped as stale")
    rig.mosquitto(port, login)
    messages = rig.subscriber(port, login)
    eventually(lambda: on(discovery))
    run.write(performer.lines("next"))
    assert [message["label"] for message in eventually(lambda: on("flickcue/gesture"))] == ["next"]

    GestureSet(tmp_path / "gestures.db").rename("play", "go")
    eventually(lambda: "go" in on(discovery)[-1]["event_types"])
    run.close()
    eventually(lambda: messages[-1] == ("flickcue/flickcue/status", "offline"))
    assert "hunter2" not in run.log


def test_keys_arrive_in_a_window(rig, performer, configure):
    display, window = rig.window()
    keys = window.out
    chords = {"play": "space", "next": "Ctrl+Right", "stop": "q"}
    bindings = (
        f'[[bindings]]\ngesture = "{name}"\ntarget = "keys"\nsend = "{chord}"' for name, chord in chords.items()
    )
    configure('stale_seconds = 30\n[targets.keys]\ntype = "keys"', *bindings)
    rig.flickcue("run", until="Reading", DISPLAY=display).write(performer.lines(*chords))
    eventually(lambda: "q" in keys, lambda: keys)
    assert keys == ["space", "Control_L", "ctrl+Right", "q"]
