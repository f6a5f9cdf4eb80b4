"""The running program: delay from sample to command, memory, CPU, and how soon a new take is live."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from select import select
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from timing import Row, show

from flickcue.core.recording import Recording
from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.store import GestureSet
from flickcue.studio.session import Session

RATE = 100.0
ROUNDS = int(os.environ.get("ROUNDS", 13))  # of the eight gestures, in real time: about 13 s each
EVERYDAY_SECONDS = 30


def run() -> Iterator[Row]:
    person = Person(seed=0, rate=RATE)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        GestureSet(folder / "gestures.db").add([person.gesture(name) for name in DVD_COMMANDS for _ in range(2)])
        yield from _running(folder, person)
        yield from _new_takes(folder, person)


def _running(folder: Path, person: Person) -> Iterator[Row]:
    """One UDP datagram a sample goes in, and a line over TCP comes out. Both ends are timed here, outside `run`."""
    gestures, _ = person.stream([*DVD_COMMANDS] * ROUNDS, pause=0.8)
    with _started(folder) as (program, sensor, target):
        _feed(person.rest(2), 0, sensor, target)
        process = psutil.Process(program.pid)
        with _cpu_share(process) as gesturing:
            sent, received = _feed(gestures, 2_020, sensor, target)
        fired = [json.loads(program.stdout.readline())["fired_at"] for _ in received]
        with _cpu_share(process) as everyday:
            _feed(person.everyday(EVERYDAY_SECONDS), max(sent) + 10, sensor, target)
        memory = process.memory_info().rss
    delays = [arrival - sent[round(at * 1000)] for at, arrival in zip(fired, received, strict=True)]
    yield Row(f"Deciding sample to command, median of {len(delays)}", float(np.median(delays)))
    yield Row("Deciding sample to command, 99th percentile", float(np.quantile(delays, 0.99)))
    yield Row("`run` at 100 Hz, gesture after gesture", gesturing[0], "% of a core")
    yield Row("`run` at 100 Hz, everyday movement", everyday[0], "% of a core")
    yield Row("`run`, resident memory", memory / 1e6, "MB")


@contextmanager
def _started(folder: Path) -> Iterator[tuple[subprocess.Popen[str], socket.socket, socket.socket]]:
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(type=socket.SOCK_DGRAM) as sensor:
        (folder / "flickcue.toml").write_text(
            f'source = "udp://:0"\n[targets.out]\ntype = "tcp"\nport = {server.getsockname()[1]}\n'
            '[[bindings]]\ngesture = "*"\ntarget = "out"\n'
        )
        command = [sys.executable, "-m", "flickcue", "run", "--json"]
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as program:
            try:
                listening = next(line for line in program.stderr if "Listening" in line)
                sensor.connect(("127.0.0.1", int(listening.split("127.0.0.1:")[1].split(".")[0])))
                with server.accept()[0] as target:
                    yield program, sensor, target
            finally:
                program.terminate()


def _feed(stream: Recording, start_ms: int, sensor: socket.socket, target: socket.socket) -> tuple[dict, list[float]]:
    """Play `stream` in real time. Gives when each sample left, by its time in ms, and when each command came."""
    sent, received, began = {}, [], time.perf_counter()
    for seconds, accel, gyro in zip(stream.times, stream.accel, stream.gyro, strict=True):
        stamp = start_ms + round(seconds * 1000)
        line = ",".join([str(stamp), *(f"{value:.3f}" for value in (*accel, *gyro))]).encode()
        while select([target], [], [], max(began + seconds - time.perf_counter(), 0))[0]:
            received += [time.perf_counter()] * target.recv(4096).count(b"\n")
        sent[stamp] = time.perf_counter()
        sensor.send(line)
    return sent, received


@contextmanager
def _cpu_share(process: psutil.Process) -> Iterator[list[float]]:
    share, before, start = [], sum(process.cpu_times()[:2]), time.perf_counter()
    yield share
    share.append(100 * (sum(process.cpu_times()[:2]) - before) / (time.perf_counter() - start))


def _new_takes(folder: Path, person: Person) -> Iterator[Row]:
    """From a finished take to a spotter that knows it: saved to disk, fitted and swapped in."""
    session = Session(folder / "none.toml", source="simulator:rest")
    keep = session.keeper(lambda gestures, take: gestures.teach(take.label, [take]))

    def slowest() -> float:
        timings = []
        for take in [person.gesture(name) for name in DVD_COMMANDS]:
            start = time.perf_counter()
            keep(take)
            session.live.listener.use(session.live.setup.models)
            timings.append(time.perf_counter() - start)
        return max(timings)

    yield Row("Studio: a new take is live, 8 gestures, slowest of 8", slowest())
    with session.changing() as gestures:
        gestures.calibrate([person.everyday(300)])
    yield Row("The same with 5 minutes of calibration", slowest())


if __name__ == "__main__":
    show(run())
