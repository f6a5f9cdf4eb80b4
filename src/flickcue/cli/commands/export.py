"""flickcue export"""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter

from flickcue.cli import options
from flickcue.cli.output import counted, counted_kinds, result, say
from flickcue.core.errors import SetError


def command(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A new or empty folder.")],
    set_path: options.SetPath = options.DEFAULT_SET,
    as_json: options.Json = False,
) -> None:
    """Save the set as a folder of CSV files for each gesture, pose and dial."""
    from flickcue.files.collection.exporting import write_collection
    from flickcue.files.collection.manifest import ExportedSettings
    from flickcue.store import GestureSet

    if folder.suffix.lower() in (".zip", ".csv"):
        raise BadParameter(f"An export is a folder of CSV files. Name one, such as: flickcue export {folder.stem}")
    contents = GestureSet(set_path).load()
    if not (contents.takes or contents.everyday or contents.nothing):
        raise SetError(f"There is nothing in {set_path} to export. Teach a gesture first, or name a set with --set.")
    settings = ExportedSettings(
        contents.sensitivity, contents.gesture_sensitivity, contents.false_triggers_per_hour, contents.any_grip
    )
    recordings = [take.recording for take in contents.takes]
    write_collection(folder, recordings, contents.everyday, contents.nothing, settings, contents.kinds)
    takes, taught = len(recordings), counted_kinds(contents.kinds.values())
    others = {"everyday": len(contents.everyday), "nothing": len(contents.nothing)}
    postures = {key: names for key, names in (("poses", contents.poses), ("dials", contents.dials)) if names}
    total = sum(others.values())
    more = f", and {counted(total, 'recording')} of movement that is no gesture," if total else ""
    result(
        f"Exported {counted(takes, 'take')} of {taught}{more} to {folder}.",
        {"folder": str(folder), "takes": takes, "gestures": contents.gestures, **postures, **others},
        as_json,
    )
    if any(take.simulated for take in contents.takes):
        say("These takes are simulated. A file has no mark for that, so an import will count them as real.")
