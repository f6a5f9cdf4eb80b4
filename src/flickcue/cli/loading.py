"""Recordings from the files named on the command line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from flickcue.cli.output import say

if TYPE_CHECKING:
    from flickcue.core.recording import Recording


def recordings_in(
    files: Iterable[Path], columns: str | None, accel_unit: str | None, gyro_unit: str | None, rate: float | None
) -> Iterator[tuple[str, "Recording"]]:
    """Each recording with a name for messages. What was assumed in reading is said once."""
    from flickcue.files import read

    said: set[str] = set()
    for file in files:
        found = read(file, columns=columns, accel_unit=accel_unit, gyro_unit=gyro_unit, rate=rate)
        for number, recording in enumerate(found, 1):
            for note in recording.notes:
                if note not in said:
                    said.add(note)
                    say(f"{file}: {note}")
            yield (f"{file} #{number}" if len(found) > 1 else str(file)), recording
