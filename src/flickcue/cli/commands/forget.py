"""flickcue forget"""

from typing import Annotated

from typer import Argument, Option

from flickcue.cli import options
from flickcue.cli.output import counted, result
from flickcue.core.errors import SetError
from flickcue.core.names import gesture_name


def command(
    name: Annotated[str, Argument(metavar="GESTURE")],
    take: Annotated[int | None, Option(min=1, metavar="N", help="Only this take of it; 1 is the oldest.")] = None,
    set_path: options.SetPath = options.DEFAULT_SET,
    as_json: options.Json = False,
) -> None:
    """Remove a gesture, or one of its takes."""
    from flickcue.store import GestureSet

    gesture_set = GestureSet(set_path)
    if take is None:
        gesture_set.forget(name)
    else:
        own = [each.id for each in gesture_set.load().takes if each.gesture == gesture_name(name)]
        if take > len(own):
            raise SetError(f"There is no take {take} of {name!r}: the set has {counted(len(own), 'take')} of it.")
        gesture_set.forget_take(own[take - 1])
    what = name if take is None else f"take {take} of {name}"
    result(f"Forgot {what}. flickcue undo brings it back.", {"gesture": name, "take": take}, as_json)
