"""What every benchmark shares: how a job is timed and how a figure is shown."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from timeit import timeit
from typing import NamedTuple


class Row(NamedTuple):
    job: str
    ours: float
    unit: str = "s"  # seconds are shown in ms or µs where that reads better
    peer: str = ""
    theirs: float | None = None  # the peer's figure for the same job, in the same run


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    return race(job, repeats=repeats)[0]


def race(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's best timing, after one run to warm up. They take turns, so a slow spell of the machine hits all."""
    rounds = [[timeit(job, "gc.enable()", number=1) for job in jobs] for _ in range(repeats + 1)]
    return [min(timings) for timings in zip(*rounds[1:], strict=True)]


def python(*arguments: object, **options: object) -> str:
    """Run another Python, and give what it prints."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def peak_megabytes(*arguments: object) -> float:
    """A child of a large process would inherit its peak, so a small one starts the job and reports on it. Unix only."""
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(python("-c", watcher, sys.executable, *arguments)) * (1 if sys.platform == "darwin" else 1024) / 1e6


def figure(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e6, "µs") if value < 1e-3 else (value * 1e3, "ms")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def show(rows: Iterable[Row]) -> None:
    print("| Job | flickcue | Peer | Peer's figure | Peer ÷ flickcue |\n| --- | --- | --- | --- | --- |")
    for job, ours, unit, peer, theirs in rows:
        versus = "| |" if theirs is None else f"{peer} | {figure(theirs, unit)} | {theirs / ours:.2f}"
        print(f"| {job} | {figure(ours, unit)} | {versus} |", flush=True)
