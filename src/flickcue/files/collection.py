"""Labelled collections."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from flickcue.core.recording import Recording
from flickcue.files.reading import read


class Event(NamedTuple):
    label: str
    start: float
    end: float


@dataclass(frozen=True)
class Item:
    recording: Recording
    user: str
    session: str
    origin: str


@dataclass(frozen=True)
class Stream:
    recording: Recording
    events: list[Event]
    user: str
    session: str
    origin: str


@dataclass
class Collection:
    items: list[Item] = field(default_factory=list)
    everyday: list[Recording] = field(default_factory=list)
    streams: list[Stream] = field(default_factory=list)


def read_collection(
    path: str | PathLike[str],
    *,
    everyday: Iterable[str] = (),
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Collection:
    """A folder per gesture, under user and session folders or not."""
    collection, files = Collection(), sorted(Path(path).rglob("*.csv"))
    for done, file in enumerate(files, 1):
        *above, label = file.relative_to(path).parts[:-1]
        user, session = [*above, "", ""][:2]
        for recording in read(file, **options):
            if label in everyday:
                collection.everyday.append(recording)
            else:
                collection.items.append(Item(recording.labelled(label), user, session, str(file)))
        if progress:
            progress(done, len(files))
    return collection
