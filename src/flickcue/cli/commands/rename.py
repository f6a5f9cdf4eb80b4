"""flickcue rename"""

from typing import Annotated

from typer import Argument

from flickcue.cli import options
from flickcue.cli.output import result


def command(
    old: Annotated[str, Argument(metavar="OLD")],
    new: Annotated[str, Argument(metavar="NEW")],
    set_path: options.SetPath = options.DEFAULT_SET,
    as_json: options.Json = False,
) -> None:
    """Give a gesture another name."""
    from flickcue.store import GestureSet

    GestureSet(set_path).rename(old, new)
    result(f"Renamed {old} to {new}. Any binding to it needs the new name.", {"old": old, "new": new}, as_json)
