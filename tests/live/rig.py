"""Real programs and listeners for the tests of sources, targets, the live loop and the studio. All on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import wave
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import numpy as np
import pytest

from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.store import GestureSet

PATIENCE = 60  # seconds; reached only when a test is about to fail
FIRST_START = 300  # the first run on a machine compiles the kernels
EXAMPLES = Path(__file__).parents[2] / "examples"


def eventually(condition, what="", seconds=PATIENCE):
    """The first true value of `condition()`."""
    start = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - start
        assert waited < seconds, f"Waited in vain. {what() if callable(what) else what}"
        time.sleep(min(0.01 + waited / 20, 0.1))
    return value


def installed(program, package=None):
    path = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    return path or pytest.skip(f"Needs {program}. On Debian: apt install {package or program}")


def chromium():
    """The build with no browser window takes less than half of the CPU time."""
    return os.environ.get("CHROMIUM") or installed("chromium-headless-shell")


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def accepts(place):
    with socket.socket(socket.AF_INET if isinstance(place, tuple) else socket.AF_UNIX) as probe:
        return probe.connect_ex(place if isinstance(place, tuple) else str(place)) == 0


def teach(path, names=DVD_COMMANDS, takes=3):
    """A simulated person, whose gestures are now in the set at `path`."""
    person = Person(seed=1)
    GestureSet(path).add([person.gesture(name) for name in names for _ in range(takes)])
    return person


def printed(recording, start=0.0, pressed=None):
    """As a sketch prints it: milliseconds, g, deg/s and perhaps a button."""
    rows = np.column_stack([(recording.times + start) * 1000, recording.accel / 9.80665, np.degrees(recording.gyro)])
    ends = [""] * len(rows) if pressed is None else [f",{int(down)}" for down in pressed]
    lines = (f"{row[0]:.0f}," + ",".join(f"{value:.3f}" for value in row[1:]) for row in rows)
    return "".join(f"{line}{end}\r\n" for line, end in zip(lines, ends, strict=True))


class Process:
    """A child whose output is collected line by line."""

    def __init__(self, *command, launch=subprocess.Popen, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.child = launch([str(part) for part in command], encoding="utf-8", **pipes | options)
        self.out, self.err = [], []
        pairs = (self.out, self.child.stdout), (self.err, self.child.stderr)
        self._readers = [threading.Thread(target=self._collect, args=pair) for pair in pairs]
        for reader in self._readers:
            reader.start()

    @staticmethod
    def _collect(lines, pipe):
        for line in pipe:
            lines.append(line.rstrip("\n"))

    @property
    def log(self):
        return "\n".join(self.err)

    def logs(self, text, times=1, seconds=PATIENCE):
        eventually(lambda: self.log.count(text) >= times or self.child.poll() is not None, lambda: self.log, seconds)
        eventually(lambda: self.log.count(text) >= times, lambda: f"No {text!r} in:\n{self.log}", 2)

    def write(self, text):
        self.child.stdin.write(text)
        self.child.stdin.flush()

    def close(self):
        self.child.terminate()
        try:
            self.child.wait(PATIENCE)
        finally:
            self.child.kill()
        for reader in self._readers:
            reader.join()
        for pipe in filter(None, (self.child.stdin, self.child.stdout, self.child.stderr)):
            with suppress(OSError):
                pipe.close()


class LineListener:
    """A TCP server that keeps the lines it gets. Until `start`, it holds its port and refuses every call."""

    def __init__(self, port=0):
        self.lines = []
        self._server = socket.socket()
        self._server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._server.bind(("127.0.0.1", port))
        self._server.settimeout(0.02)
        self.port = self._server.getsockname()[1]
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def start(self):
        self._server.listen()
        self._thread.start()
        return self

    def _serve(self):
        while not self._over.is_set():
            with suppress(OSError), self._server.accept()[0] as link:
                link.settimeout(0.02)
                self._read(link)

    def _read(self, link):
        unfinished = b""
        while not self._over.is_set():
            with suppress(TimeoutError):
                if not (block := link.recv(4096)):
                    return
                *lines, unfinished = (unfinished + block).split(b"\n")
                self.lines += [line.decode() for line in lines]
                link.sendall(b"> ")

    def gets(self, *lines):
        eventually(lambda: len(self.lines) >= len(lines), lambda: f"Got only {self.lines}")
        assert self.lines == list(lines)

    def close(self):
        self._over.set()
        if self._thread.is_alive():
            self._thread.join()
        self._server.close()


class Rig:
    """Starts things, and stops them when the test is over."""

    def __init__(self, stack, folder, launch):
        self.stack, self.folder, self.launch = stack, folder, launch
        # Unix socket paths must be short, and pytest's are not.
        self.sockets = Path(stack.enter_context(tempfile.TemporaryDirectory()))

    def keep(self, thing):
        return self.stack.enter_context(closing(thing))

    def start(self, *command, **options):
        return self.keep(Process(*command, cwd=self.folder, **options))

    def flickcue(self, *arguments, until, **environment):
        program = self.start(*arguments, launch=self.launch, env=os.environ | environment)
        self.stack.callback(lambda: "Traceback" not in program.log or pytest.fail(program.log))
        program.logs(until, seconds=FIRST_START)
        return program

    def listener(self, port=0, started=True):
        listener = self.keep(LineListener(port))
        return listener.start() if started else listener

    def cable(self):
        """Two joined terminals: `board` for the test and `port` for flickcue. Closing it pulls the plug."""
        ends = [self.sockets / name for name in ("board", "port")]
        socat = self.start(installed("socat"), *(f"pty,raw,echo=0,link={end}" for end in ends))
        eventually(lambda: all(end.exists() for end in ends))
        return socat, *ends

    def lircd(self, codes):
        """A daemon that writes what it would flash to a file. Gives it, its socket, and the codes flashed so far."""
        place, flashes, remote = (self.sockets / name for name in ("lircd", "flashes", "remote.conf"))
        buttons = "\n".join(f"{name} {code:#x}" for name, code in codes.items())
        remote.write_text(
            "begin remote\nname dvd\nbits 32\nflags SPACE_ENC|CONST_LENGTH\neps 30\naeps 100\nheader 9000 4500\n"
            "one 560 1690\nzero 560 560\nptrail 560\nrepeat 9000 2250\ngap 108000\n"
            f"begin codes\n{buttons}\nend codes\nend remote\n"
        )
        daemon = self.start(
            installed("lircd", "lirc"),
            *("--nodaemon", "--driver=file", f"--device={flashes}", f"--output={place}", "--options-file=/dev/null"),
            *(f"--pidfile={self.sockets}/pid", f"--logfile={self.sockets}/log", remote),
        )
        eventually(lambda: accepts(place), lambda: daemon.log)

        def flashed():
            frames = flashes.read_text().split("pulse 9000\nspace 4500\n")[1:]
            spaces = [frame.split()[3::4][:32] for frame in frames]
            return [int("".join("01"[space == "1690"] for space in frame), 2) for frame in spaces]

        return daemon, place, flashed

    def session_bus(self):
        address = f"unix:path={self.sockets}/bus"
        bus = self.start(installed("dbus-daemon", "dbus"), "--session", "--nofork", f"--address={address}")
        eventually(lambda: accepts(self.sockets / "bus"), lambda: bus.log)
        return address

    def mpv(self, bus=None):
        """A paused player with three silent tracks. Gives its socket, and a function that reads its properties."""
        place, track, plugin = self.sockets / "mpv", self.folder / "track.wav", Path("/usr/lib/mpv-mpris/mpris.so")
        if bus and not plugin.exists():
            pytest.skip("Needs mpv's MPRIS plug-in. On Debian: apt install mpv-mpris")
        with wave.open(str(track), "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(8000 * 300))
        player = self.start(
            installed("mpv"),
            *("--no-config", "--idle", "--pause", "--volume=50", "--vo=null", "--ao=null", "--no-terminal"),
            *(f"--input-ipc-server={place}", *([f"--script={plugin}"] if bus else []), track, track, track),
            env=os.environ | {"DBUS_SESSION_BUS_ADDRESS": bus or "disabled:"},
        )

        def read(name):
            with socket.socket(socket.AF_UNIX) as link, link.makefile() as answers:
                link.connect(str(place))
                link.sendall(json.dumps({"command": ["get_property", name]}).encode() + b"\n")
                return next(answer for answer in map(json.loads, answers) if "error" in answer).get("data")

        eventually(lambda: accepts(place) and read("time-pos") is not None, lambda: player.log)
        return place, read

    def mosquitto(self, port, login=None):
        settings = f"listener {port} 127.0.0.1\nallow_anonymous {'false' if login else 'true'}\nuser root\n"
        if login:
            passwords = self.sockets / "passwords"
            subprocess.run([installed("mosquitto_passwd", "mosquitto"), "-c", "-b", passwords, *login], check=True)
            settings += f"password_file {passwords}\n"
        (self.folder / "mosquitto.conf").write_text(settings)
        broker = self.start(installed("mosquitto"), "-c", "mosquitto.conf")
        eventually(lambda: accepts(("127.0.0.1", port)), lambda: broker.log)
        return broker

    def subscriber(self, port, login=None):
        """Everything that the broker carries, as a growing list of topics and payloads."""
        from paho.mqtt.client import CallbackAPIVersion, Client

        client, messages, subscribed = Client(CallbackAPIVersion.VERSION2), [], threading.Event()
        client.username_pw_set(*login or [None])
        client.on_connect = lambda client, *_: client.subscribe("#")
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _, __, message: messages.append(
            (message.topic, message.payload.decode(errors="replace"))
        )
        client.connect("127.0.0.1", port)
        client.loop_start()
        self.stack.callback(client.loop_stop)
        self.stack.callback(client.disconnect)
        eventually(subscribed.is_set)
        return messages

    def window(self):
        """A focused window on a virtual screen. Gives the display, and the program that prints its keys."""
        xvfb = self.start(installed("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset")
        display = f":{eventually(lambda: xvfb.out, lambda: xvfb.log)[0]}"
        window = self.start(sys.executable, Path(__file__).with_name("key_window.py"), display)
        window.logs("focused")
        return display, window

    def following(self, source):
        """The chunks of `source`, as a list that a thread keeps adding to."""
        chunks, over = [], threading.Event()

        def follow():
            with closing(source.chunks()) as stream:
                for chunk in stream:
                    chunks.extend([chunk] if chunk else [])
                    if over.is_set():
                        return

        thread = threading.Thread(target=follow)
        thread.start()
        self.stack.callback(thread.join)
        self.stack.callback(over.set)
        eventually(lambda: source.health.report().status)
        return chunks


@pytest.fixture
def rig(tmp_path, monkeypatch, launch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with ExitStack() as stack:
        yield Rig(stack, tmp_path, launch)
