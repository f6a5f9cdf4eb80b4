"""Teaching, recognising and spotting, beside dtaidistance and MiniRocket. The recordings are simulated."""

import os
import sys
import time
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from peers import MiniRocket, NearestNeighbour
from timing import Row, peak_megabytes, python, race, seconds, show

from flickcue import GestureSet, Recognizer, Recording
from flickcue.files import write_csv
from flickcue.simulate import DVD_COMMANDS, Person

sys.path.append(str(Path(__file__).parent.parent / "training"))
import worlds

DTW, ALIGNMENT = "dtaidistance", "dtaidistance, subsequence"
PEER_SCRIPT = """
import sys, pandas, numpy, peers, types
def read(path):
    rows = pandas.read_csv(path).to_numpy()
    return types.SimpleNamespace(times=rows[:, 0], accel=rows[:, 1:4], gyro=rows[:, 4:7], label=path)
job, given, *takes = sys.argv[1:]
takes = [read(path) for path in takes]
model = peers.NearestNeighbour().fit(takes)
model.predict([read(given)]) if job == "recognize" else model.align(takes, read(given))
"""


def invented(gestures: int, takes: int = 2, tests: int = 200) -> tuple[list[Recording], list[Recording]]:
    """Some `takes` of each gesture, and further ones to recognise. Random gestures are not all easy to tell apart."""
    rng = np.random.default_rng(2027)
    world = worlds.World(rng)
    world.seconds, world.size, world.rest, world.rate, world.gyro, world.gravity = 0.35, 0.2, 0.15, 50, True, True
    world.sloppiness, world.looseness, world.regrip, world.stray, world.rattle = 1, 1, 0, 0.05, 0.1
    shapes = [world.in_own_style(worlds.invented(rng, rng.choice(list(worlds.KINDS)))) for _ in range(gestures)]
    taught = [world.take(shape).labelled(f"gesture {n}") for n, shape in enumerate(shapes) for _ in range(takes)]
    return taught, [world.take(shapes[number % gestures]) for number in range(tests)]


def active(minutes: float, rate: float = 50) -> Recording:
    motion = Person(seed=2027, rate=rate).everyday(60 * min(minutes, 30))
    rows = (round(minutes * 60 * rate), 3)
    return Recording(np.resize(motion.accel, rows), np.resize(motion.gyro, rows), rate=rate)


def cut_gestures(gestures: int) -> Iterator[Row]:
    taught, tests = invented(gestures)
    ours, dtw, rocket = Recognizer().fit(taught), NearestNeighbour().fit(taught), MiniRocket().fit(taught)

    size, fresh = f"{gestures} gestures", (Recognizer, NearestNeighbour, MiniRocket)
    first, *peers = race(*(lambda make=make: make().fit(taught).predict(tests[:1]) for make in fresh))
    for peer, theirs in zip((DTW, "MiniRocket"), peers, strict=True):
        yield Row(f"`fit` and a first answer, {size}", first, "s", peer, theirs)
    singly = (lambda take: ours.predict([take])), ours.recognize, (lambda take: dtw.predict([take]))
    jobs = [lambda job=job: [job(take) for take in tests] for job in singly]
    jobs += [lambda model=model: model.predict(tests) for model in (ours, dtw, rocket)]
    one, refusing, dtw_one, batch, dtw_batch, rocket_batch = np.array(race(*jobs, repeats=15)) / len(tests)
    yield Row(f"`predict`, one at a time, {size}", one, "s", DTW, dtw_one)
    yield Row(f"`predict`, each of a batch, {size}", batch, "s", DTW, dtw_batch)
    yield Row(f"`predict`, each of a batch, {size}", batch, "s", "MiniRocket", rocket_batch)
    yield Row(f"`recognize`, with refusal and reason, {size}", refusing, "s", DTW, dtw_one)


def streams(gestures: int) -> Iterator[Row]:
    taught, _ = invented(gestures)
    ours, dtw, size = Recognizer().fit(taught), NearestNeighbour(), f"{gestures} gestures"
    for name, stream in (("a minute", active(1)), ("ten minutes", active(10))):
        own, theirs = race(partial(ours.spot, stream), partial(dtw.align, taught, stream), repeats=3 + 100 // gestures)
        yield Row(f"`spot`, {name}, {size}", own, "s", ALIGNMENT, theirs)
    for name, stream in (("an hour", active(60)), ("ten hours", active(600))):
        start = time.perf_counter()
        ours.spot(stream)
        yield Row(f"`spot`, {name}, {size}", time.perf_counter() - start)
    stream, spotter = active(1, rate=100), ours.spotter()
    rows = list(zip(stream.accel, stream.gyro, strict=True))
    minute = seconds(lambda: [spotter.push(Recording(accel, gyro, rate=100)) for accel, gyro in rows], repeats=2)
    yield Row(f"`push`, row by row at 100 Hz, {size}", 100 * minute / 60, "% of a core")


def memory() -> Iterator[Row]:
    spotter, hour = Recognizer().fit(invented(8)[0]).spotter(explain=True, adapt=True), active(60)
    spotter.push(hour)
    tracemalloc.start()
    held = []
    for _ in range(24):
        spotter.push(hour)
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    yield Row("A spotter's growth from the first hour of stream to the 24th", (held[-1] - held[0]) / 1e3, "kB")


def command_line(folder: Path, gestures: int) -> Iterator[Row]:
    taught, tests = invented(gestures)
    GestureSet(set_path := folder / f"{gestures}.db").add(taught)
    takes = [folder / f"{number}.csv" for number in range(len(taught))]
    files = {"one take": tests[0], "a minute": active(1)} | ({"ten hours": active(600)} if gestures == 8 else {})
    for path, take in (*zip(takes, taught, strict=True), *((folder / f"{k}.csv", v) for k, v in files.items())):
        write_csv(path, take.labelled(None))

    def timed(*arguments: object, repeats: int = 3) -> float:
        return seconds(lambda: python(*arguments, cwd=Path(__file__).parent), repeats)

    size, flickcue = f"{gestures} gestures", ("-m", "flickcue")
    for job, name in (("recognize", "one take"), ("spot", "a minute")):
        ours = timed(*flickcue, job, folder / f"{name}.csv", "--set", set_path)
        theirs = timed("-c", PEER_SCRIPT, job, folder / f"{name}.csv", *takes)
        yield Row(f"`flickcue {job}`, {name}, {size}", ours, "s", "a script on pandas and dtaidistance", theirs)
    yield Row(f"`flickcue teach`, {size}", timed(*flickcue, "teach", "new", folder / "one take.csv", "--set", set_path))
    if "ten hours" in files:
        spot = (*flickcue, "spot", folder / "ten hours.csv", "--set", set_path)
        yield Row(f"`flickcue spot`, ten hours, {size}", timed(*spot, repeats=1))
        yield Row("`flickcue spot`, ten hours, peak memory", peak_megabytes(*spot), "MB")
        one = (*flickcue, "recognize", folder / "one take.csv", "--set", set_path)
        yield Row("`flickcue recognize`, peak memory", peak_megabytes(*one), "MB")


def start_up(folder: Path) -> Iterator[Row]:
    yield Row("`flickcue --help`", seconds(lambda: python("-m", "flickcue", "--help")))
    start = time.perf_counter()
    python("-m", "flickcue", "demo", env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "nothing compiled")})
    yield Row("`flickcue demo`, the first run, which compiles", time.perf_counter() - start)


def run() -> Iterator[Row]:
    for gestures in (len(DVD_COMMANDS), 200):
        yield from cut_gestures(gestures)
        yield from streams(gestures)
    yield from memory()
    with TemporaryDirectory() as scratch:
        for gestures in (len(DVD_COMMANDS), 200):
            yield from command_line(Path(scratch), gestures)
        yield from start_up(Path(scratch))


if __name__ == "__main__":
    show(run())
