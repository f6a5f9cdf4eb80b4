"""Recordings from a file."""

from os import PathLike
from pathlib import Path

import numpy as np

from flickcue.core.errors import RecordingError
from flickcue.core.recording import Recording
from flickcue.files.columns import column_named
from flickcue.files.units import chosen_unit


def read(
    path: str | PathLike[str],
    *,
    columns: str | None = None,
    accel_unit: str | None = None,
    gyro_unit: str | None = None,
    rate: float | None = None,
) -> list[Recording]:
    """The recording in a comma-separated file whose header names its columns and units."""
    header, *lines = Path(path).read_text("utf-8-sig").splitlines()
    values = np.loadtxt(lines, delimiter=",", ndmin=2)
    chosen = {"a": accel_unit and chosen_unit(accel_unit, "accel"), "g": gyro_unit and chosen_unit(gyro_unit, "gyro")}
    found = {}
    for column, numbers in zip(map(column_named, (columns or header).split(",")), values.T, strict=False):
        if column.channel:
            if not (unit := chosen.get(column.channel[0]) or column.unit):
                raise RecordingError(f"{path}: the column {column.name} names no unit.")
            found[column.channel] = numbers * unit.factor
    accel, gyro = (np.column_stack([found[s + a] for a in "xyz"]) if s + "x" in found else None for s in "ag")
    if accel is None:
        raise RecordingError(f"{path} has no acceleration columns.")
    return [Recording(accel, gyro, found.get("t"), rate=None if "t" in found else rate)]
