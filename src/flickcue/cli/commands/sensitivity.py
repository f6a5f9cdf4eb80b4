"""flickcue sensitivity"""

from typing import Annotated

from typer import Argument

from flickcue.cli import options
from flickcue.cli.output import result


def command(
    value: Annotated[float, Argument(metavar="VALUE", help="From 0 (strict) to 1 (eager). The default is 0.5.")],
    gesture: Annotated[str | None, Argument(metavar="[GESTURE]", help="Only this one.")] = None,
    set_path: options.SetPath = options.DEFAULT_SET,
    as_json: options.Json = False,
) -> None:
    """Make the set, or one gesture, easier or harder to trigger."""
    from flickcue.store import GestureSet

    GestureSet(set_path).set_sensitivity(value, gesture)
    text = f"The sensitivity of {gesture or 'the set'} is now {value:g}."
    result(text, {"gesture": gesture, "sensitivity": value}, as_json)
