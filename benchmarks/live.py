"""The running program: delay from sample to command, memory and CPU."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from select import select
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from pythonosc.osc_message_builder import build_msg
from timing import Row, show

from flickcue.core.recording import Floats, Recording
from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.store import GestureSet

RATE = 100.0
ROUNDS = int(os.environ.get("ROUNDS", 8))  # of the eight gestures, in real time: about 13 s each
FEW_ROUNDS = ROUNDS // 4 + 1
EVERYDAY_SECONDS = 20


Write = Callable[[int, Floats], object]  # a sample's time in ms, and its six values
Sensor = tuple[str, Callable[[str], Write]]  # an address, and how to reach it given the line that `run` logs


def run() -> Iterator[Row]:
    person = Person(seed=0, rate=RATE)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        GestureSet(folder / "gestures.db").add([person.gesture(name) for name in DVD_COMMANDS for _ in range(2)])
        for name, (sensor, rounds) in SENSORS.items():
            with sensor() as (address, connect):
                yield from _running(name, folder, person, address, connect, rounds)
        GestureSet(folder / "gestures.db").add([], poses=[person.pose("tilt up")], dials=[person.sweep("twist")])
        with _udp() as (address, connect):
            yield from _running("UDP, with a pose and a dial", folder, person, address, connect, FEW_ROUNDS)


@contextmanager
def _udp() -> Iterator[Sensor]:
    """A line in a datagram for each sample."""
    with socket.socket(type=socket.SOCK_DGRAM) as link:
        yield "udp://:0", lambda log: lambda stamp, values: link.sendto(line_of(stamp, values), _place(log))


@contextmanager
def _osc() -> Iterator[Sensor]:
    """Two datagrams for each sample, as Sensors2OSC sends them."""

    def write(place: tuple[str, int], _stamp: int, values: Floats) -> None:
        for address, part in (("/gyroscope", values[3:]), ("/accelerometer", values[:3])):
            link.sendto(build_msg(address, part.tolist()).dgram, place)

    with socket.socket(type=socket.SOCK_DGRAM) as link:
        yield f"osc://:0?rate={RATE}", lambda log: partial(write, _place(log))


@contextmanager
def _serial() -> Iterator[Sensor]:
    """A pseudo-terminal, so Unix only."""
    ends = os.openpty()
    with os.fdopen(ends[0], "wb", buffering=0) as board, os.fdopen(ends[1], "rb") as port:
        yield f"serial:{os.ttyname(port.fileno())}", lambda _: lambda stamp, values: board.write(line_of(stamp, values))


SENSORS = {"UDP": (_udp, ROUNDS), "serial": (_serial, FEW_ROUNDS), "OSC": (_osc, FEW_ROUNDS)}


def line_of(stamp: int, values: Floats) -> bytes:
    return f"{stamp},{','.join(f'{value:.3f}' for value in values)}\r\n".encode()


def _place(log: str) -> tuple[str, int]:
    return "127.0.0.1", int(log.split("127.0.0.1:")[1].split(".")[0])


def _running(name: str, folder: Path, person: Person, address: str, connect: Callable, rounds: int) -> Iterator[Row]:
    """Samples go in, and a line over TCP comes out. Both ends are timed here, outside `run`."""
    gestures, _ = person.stream([*DVD_COMMANDS] * rounds, pause=0.8)
    sent: list[float] = []
    with _started(folder, address) as (program, log, target):
        feed = partial(_feed, write=connect(log), target=target, sent=sent)
        feed(person.rest(2))
        process = psutil.Process(program.pid)
        with cpu_share(process) as gesturing:
            received = feed(gestures)
        fired = [json.loads(program.stdout.readline())["fired_at"] for _ in received]
        with cpu_share(process) as everyday:
            feed(person.everyday(EVERYDAY_SECONDS))
        memory = process.memory_info().rss
    delays = [arrival - sent[round(at * RATE)] for at, arrival in zip(fired, received, strict=True)]
    yield Row(f"{name}: deciding sample to command, median of {len(delays)}", float(np.median(delays)))
    yield Row(f"{name}: deciding sample to command, 99th percentile", float(np.quantile(delays, 0.99)))
    yield Row(f"{name}: `run` at 100 Hz, gesture after gesture", gesturing[0], "% of a core")
    yield Row(f"{name}: `run` at 100 Hz, everyday movement", everyday[0], "% of a core")
    yield Row(f"{name}: `run`, resident memory", memory / 1e6, "MB")


@contextmanager
def _started(folder: Path, address: str) -> Iterator[tuple[subprocess.Popen[str], str, socket.socket]]:
    with socket.create_server(("127.0.0.1", 0)) as server:
        (folder / "flickcue.toml").write_text(
            f'source = "{address}"\n[targets.out]\ntype = "tcp"\nport = {server.getsockname()[1]}\n'
            '[[bindings]]\ngesture = "*"\ntarget = "out"\n'
        )
        command = [sys.executable, "-m", "flickcue", "run", "--json"]
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as program:
            try:
                log = next(line for line in program.stderr if "Listening" in line or "Reading" in line)
                with server.accept()[0] as target:
                    yield program, log, target
            finally:
                program.terminate()


def _feed(stream: Recording, write: Write, target: socket.socket, sent: list[float]) -> list[float]:
    """Play `stream` in real time, and add to `sent` when each sample left. Gives when each command came."""
    received, began = [], time.perf_counter()
    for row, values in enumerate(np.hstack([stream.accel, stream.gyro])):
        while select([target], [], [], max(began + row / RATE - time.perf_counter(), 0))[0]:
            received += [time.perf_counter()] * target.recv(4096).count(b"\n")
        sent.append(time.perf_counter())
        write(round((len(sent) - 1) * 1000 / RATE), values)
    return received


@contextmanager
def cpu_share(process: psutil.Process) -> Iterator[list[float]]:
    share, before, start = [], sum(process.cpu_times()[:2]), time.perf_counter()
    yield share
    share.append(100 * (sum(process.cpu_times()[:2]) - before) / (time.perf_counter() - start))


if __name__ == "__main__":
    show(run())
