"""flickcue import"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from flickcue.cli import options
from flickcue.cli.changing import BoundIn, changing
from flickcue.cli.collection import CollectionReader
from flickcue.cli.output import counted, result, say

if TYPE_CHECKING:
    from flickcue.files import Collection
    from flickcue.store import Added, GestureSet

LISTED_GESTURES = 30


def command(
    path: Annotated[Path, Argument(metavar="PATH", help="A folder, a zip or one labelled file.")],
    *,
    reader: CollectionReader,
    set_path: options.SetPath = options.DEFAULT_SET,
    config: BoundIn = None,
    as_json: options.Json = False,
) -> None:
    """Add a labelled collection of takes: all of it, or nothing."""
    from flickcue.store import GestureSet

    gesture_set = GestureSet(set_path)
    gesture_set.check_writable()  # before the long read
    collection = reader.collection(path, teachable=True)
    takes = [item.recording for item in collection.items]
    exported, settings = collection.settings is not None, _settings(collection, gesture_set)
    with changing(gesture_set, config):
        added = gesture_set.add(
            takes,
            collection.everyday,
            f"import {path}",
            poses=collection.poses,
            dials=collection.dials,
            nothing=collection.nothing,
            exported=exported,
            **settings,
        )
    _report(collection, added, set_path, as_json)
    if settings.get("any_grip"):
        say("The export was made for any grip, so now the whole set is. To change that: flickcue grip fixed")


def _settings(collection: "Collection", gesture_set: "GestureSet") -> dict[str, Any]:
    """An export's settings, except where the set has chosen its own."""
    from flickcue.files.collection.manifest import ExportedSettings

    if (theirs := collection.settings) is None:
        return {}
    ours, default = gesture_set.load(), ExportedSettings()
    taught = {item.recording.label for item in collection.items} - ours.gesture_sensitivity.keys()
    chosen: dict[str, Any] = {
        "gesture_sensitivity": {name: value for name, value in theirs.gesture_sensitivity.items() if name in taught}
    }
    for name in ("sensitivity", "false_triggers_per_hour", "any_grip"):
        if getattr(ours, name) == getattr(default, name) != getattr(theirs, name):
            chosen[name] = getattr(theirs, name)
    return chosen


def _report(collection: "Collection", added: "Added", set_path: Path, as_json: bool) -> None:
    from flickcue.files.collection.items import sounds_ordinary

    found = Counter(str(item.recording.label) for item in collection.items)
    for note in collection.notes:
        say(note)
    for name in filter(sounds_ordinary, found if added.takes and collection.settings is None else ()):
        say(f"{name!r} is now a gesture. If it is none: flickcue undo, then import with --everyday {name!r}")
    lines = [f"Added {counted(added.takes, 'take')} to {set_path}."]
    if added.everyday or added.nothing:
        lines.append(f"Added {counted(added.everyday + added.nothing, 'recording')} of movement that is no gesture.")
    if added.already_there:
        lines.append(f"Already there, and not added again: {added.already_there:,}.")
    if found:
        listed = ", ".join(f"{name} ({takes})" for name, takes in list(found.items())[:LISTED_GESTURES])
        lines.append(f"Found {counted(len(found), 'gesture')}: {listed}{', ...' * (len(found) > LISTED_GESTURES)}")
    for kind, recordings in ("pose", collection.poses), ("dial", collection.dials):
        if names := dict.fromkeys(str(recording.label) for recording in recordings):
            lines.append(f"Found {counted(len(names), kind)}: {', '.join(names)}")
    result("\n".join(lines), {**added._asdict(), "gestures": found}, as_json)
