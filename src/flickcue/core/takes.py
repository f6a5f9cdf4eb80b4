"""What makes a recording fit to be a take."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from flickcue.core import limits
from flickcue.core.errors import RecordingError
from flickcue.core.recording import Recording

# Spread, over a take, below which a sensor is lying still or is held still.
STILL_ACCEL = 0.12  # m/s²
STILL_GYRO = 0.05  # rad/s
RATE_SLACK = 1.1  # a clock that says 8 Hz may measure a little under


def usable(recording: Recording) -> Recording:
    """The rows that hold finite numbers, in the order of their times."""
    keep = np.isfinite(recording.accel).all(axis=1) & np.isfinite(recording.times)
    if recording.gyro is not None:
        keep &= np.isfinite(recording.gyro).all(axis=1)
    rows = np.flatnonzero(keep)
    return recording.rows(rows[np.argsort(recording.times[rows], kind="stable")])


def fault(take: Recording) -> str | None:
    """Why `take` cannot show a gesture, in the user's words; None if it can."""
    take = usable(take)
    if len(take) < limits.MIN_TAKE_ROWS:
        return "too short"
    turning = 0.0 if take.gyro is None else np.sqrt(take.gyro.var(axis=0).sum())
    if np.sqrt(take.accel.var(axis=0).sum()) < STILL_ACCEL and turning < STILL_GYRO:
        return "hardly any movement"
    return None


def check_take(take: Recording, name: str = "The take") -> None:
    """Raise a RecordingError that starts with `name` unless `take` can be taught."""
    if problem := fault(take):
        raise RecordingError(f"{name} cannot be taught: {problem}.")


def recordings(takes: Iterable[Recording]) -> list[Recording]:
    """`takes` as a list, checked to hold nothing but recordings."""
    if isinstance(takes, Recording):
        raise RecordingError("Give a list of recordings, not a single one: [take].")
    takes = list(takes)
    for take in takes:
        if not isinstance(take, Recording):
            raise RecordingError(f"Expected a Recording, not {type(take).__name__}. Use Recording(accel, rate=...).")
    return takes


def lesson(takes: Iterable[Recording], labels: Iterable[Any] | None) -> tuple[list[Recording], list[Any]]:
    """The arguments of any `fit`, checked."""
    takes = recordings(takes)
    labels = [take.label for take in takes] if labels is None else list(labels)
    if not takes:
        raise RecordingError("There are no takes to learn from. Teach at least one.")
    if len(labels) != len(takes) or any(label is None for label in labels):
        named = sum(label is not None for label in labels)
        raise RecordingError(f"Give one label per take: there are {len(takes)} takes and {named} labels.")
    check_size(len(set(labels)), len(takes))
    for number, (take, label) in enumerate(zip(takes, labels, strict=True), 1):
        check_take(take, f"Take {number} ({label})")
    return takes, labels


def check_size(gestures: int, takes: int) -> None:
    if gestures > limits.MAX_GESTURES:
        raise RecordingError(f"That makes {gestures} gestures; the limit is {limits.MAX_GESTURES}. Use a second set.")
    if takes > limits.MAX_TAKES:
        raise RecordingError(f"That makes {takes:,} takes; the limit is {limits.MAX_TAKES:,}. A few a gesture will do.")
