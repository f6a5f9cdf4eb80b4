"""Recordings as CSV files that read back exactly."""

from os import PathLike
from pathlib import Path

import numpy as np

from flickcue.core.recording import Recording

_ROWS_AT_ONCE = 10_000


def write_csv(path: str | PathLike[str], recording: Recording) -> None:
    """Save `recording` in SI units. One whose rate was only assumed gets no time column, so it stays marked."""
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.write(csv_header(recording))
        for start in range(0, len(recording), _ROWS_AT_ONCE):
            file.write(csv_rows(recording.rows(slice(start, start + _ROWS_AT_ONCE))))


def csv_header(recording: Recording) -> str:
    names = [] if recording.rate_assumed else ["time (s)"]
    names += [f"accel {axis} (m/s^2)" for axis in "xyz"]
    names += [] if recording.gyro is None else [f"gyro {axis} (rad/s)" for axis in "xyz"]
    return ",".join(names) + "\n"


def csv_rows(recording: Recording) -> str:
    """The lines under `csv_header`, for a writer that appends chunk by chunk."""
    parts = (None if recording.rate_assumed else recording.times, recording.accel, recording.gyro)
    rows = np.column_stack([part for part in parts if part is not None])
    return (",".join(["%r"] * rows.shape[1]) + "\n") * len(rows) % tuple(rows.ravel().tolist())
