"""What every benchmark shares: how a job is timed and how a figure is shown."""

import time
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Row(NamedTuple):
    job: str
    ours: float
    unit: str = "s"  # seconds are shown in ms or µs where that reads better
    peer: str = ""
    theirs: float | None = None  # the peer's figure for the same job, in the same run


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """The best of several timings, after one run to warm up."""
    job()
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        timings.append(time.perf_counter() - start)
    return min(timings)


def figure(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e6, "µs") if value < 1e-3 else (value * 1e3, "ms")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def show(rows: Iterable[Row]) -> None:
    print("| Job | flickcue | Peer | Peer's figure | Peer ÷ flickcue |\n| --- | --- | --- | --- | --- |")
    for job, ours, unit, peer, theirs in rows:
        versus = "| |" if theirs is None else f"{peer} | {figure(theirs, unit)} | {theirs / ours:.2f}"
        print(f"| {job} | {figure(ours, unit)} | {versus} |", flush=True)
