"""flickcue record"""

from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from flickcue.cli import options
from flickcue.cli.output import counted, result, say
from flickcue.core.errors import FlickcueError


def command(
    file: Annotated[Path, Argument(metavar="FILE", help="The CSV file to write.")],
    source: Annotated[
        str, Option("--source", metavar="ADDRESS", help="A live sensor, such as serial:/dev/ttyACM0 or phone.")
    ],
    seconds: Annotated[float | None, Option("--seconds", min=0.1, help="How long. By default, until Ctrl-C.")] = None,
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: options.Json = False,
) -> None:
    """Save a live source as a CSV file, in SI units."""
    import numpy as np

    from flickcue.cli.capture import stream_from
    from flickcue.files.writing import csv_header, csv_rows

    if file.exists() and not force:
        raise FlickcueError(f"{file} exists already. Choose another name, or add --force to replace it.")
    if not file.parent.is_dir():
        raise FlickcueError(f"There is no folder {file.parent} to record into.")
    stream = stream_from(source, seconds)
    first, rows = next(stream), 0  # the file is not touched until there is something to put in it
    with file.open("w", encoding="utf-8", newline="", buffering=1) as output:  # line by line, so a crash loses nothing
        output.write(csv_header(first))
        for samples in chain([first], stream):
            if first.gyro is None or samples.gyro is None:  # the columns stay as they began
                samples.gyro = None if first.gyro is None else np.full_like(samples.accel, np.nan)
            output.write(csv_rows(samples))
            rows += len(samples)
    duration = float(samples.times[-1] - first.times[0])
    if as_json:
        result("", {"file": str(file), "rows": rows, "duration": round(duration, 4)}, as_json)
    say(f"Saved {counted(rows, 'sample')} ({duration:.1f} s) as {file}.")
