"""Each command, from its start to its exit, on a small and a large set."""

import shlex
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from timeit import timeit

from sizes import show_both
from timing import Row, python

COMMANDS = (
    "list",
    "recognize take.csv",
    "spot stream.csv --explain --dials",
    "spot stream.csv --plot stream.png",
    "run --source replay:stream.csv --fast",
    "check",
    "teach play take.csv",
    "teach lean pose.csv --pose",
    "teach twist sweep.csv --dial --replace",
    "correct take.csv --nothing",
    "calibrate everyday.csv",
    "grip any",
    "rename play go",
    "forget play",
    "undo",
    "export out",
    "import exported --set new.db",
    "embed wand",
    "evaluate exported --takes 1",
)


def measure(folder: Path) -> Iterator[Row]:
    python("-m", "flickcue", "export", "exported", cwd=folder)
    for command in COMMANDS:
        yield Row(f"`{command}`", min(_timed(command, folder) for _ in range(2)))


def _timed(command: str, folder: Path) -> float:
    """In a copy, because the command may change the set."""
    copy = shutil.copytree(folder, folder.with_name(f"{folder.name} copy"))
    try:
        return timeit(partial(python, "-m", "flickcue", *shlex.split(command), cwd=copy), number=1)
    finally:
        shutil.rmtree(copy)


if __name__ == "__main__":
    show_both(measure)
