"""A small and a large gesture set, for the features that no peer has. The recordings are simulated."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from matching import invented
from timing import Row, figure

from flickcue import GestureSet
from flickcue.files import write_csv
from flickcue.simulate import DVD_COMMANDS, Person


class Size(NamedTuple):
    gestures: int
    takes: int  # of each
    minutes: int  # of calibration, and of the stream


SMALL, LARGE = Size(8, 2, 1), Size(200, 5, 10)


def fill(folder: Path, size: Size) -> None:
    """With gestures.db, which also has a pose and a dial, and a file for each thing that a command may be given."""
    person = Person(seed=0)
    takes = [person.gesture(name) for name in DVD_COMMANDS for _ in range(size.takes)]
    takes += invented(size.gestures - len(DVD_COMMANDS), size.takes, tests=0)[0]
    postures = {"poses": [person.pose("tilt up")], "dials": [person.sweep("twist")]}
    GestureSet(folder / "gestures.db").add(takes, [person.everyday(60 * size.minutes)], **postures)
    files = {
        "take": person.gesture("play"),
        "pose": person.pose("tilt left"),
        "sweep": person.sweep("twist"),
        "everyday": person.everyday(60 * size.minutes),
        "stream": person.stream(islice(cycle(DVD_COMMANDS), 24 * size.minutes))[0],
    }
    for name, recording in files.items():
        write_csv(folder / f"{name}.csv", recording.labelled(None))


def show_both(measure: Callable[[Path], Iterator[Row]]) -> None:
    """`measure` is given a filled folder of each size."""
    columns = []
    for size in SMALL, LARGE:
        with TemporaryDirectory() as scratch:
            fill(Path(scratch), size)
            columns.append(list(measure(Path(scratch))))
    print("| Job | Small | Large |\n| --- | --- | --- |")
    for small, large in zip(*columns, strict=True):
        print(f"| {small.job} | {figure(small.ours, small.unit)} | {figure(large.ours, large.unit)} |", flush=True)
