"""Options that several commands share, alone or in groups."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

DEFAULT_SET = Path("gestures.db")

SetPath = Annotated[Path, Option("--set", metavar="PATH", help="The gesture set.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object per line.")]
Source = Annotated[
    str | None, Option("--source", metavar="ADDRESS", help="A live sensor, such as serial:/dev/ttyACM0 or phone.")
]

Columns = Annotated[
    str | None, Option("--columns", metavar="NAMES", help="What the file's columns hold, such as t,ax,ay,az,gx,gy,gz.")
]
AccelUnit = Annotated[
    str | None, Option("--accel-unit", metavar="UNIT", help="The unit of acceleration, such as m/s2, g or mg.")
]
GyroUnit = Annotated[str | None, Option("--gyro-unit", metavar="UNIT", help="The unit of rotation: rad/s or deg/s.")]
Rate = Annotated[float | None, Option("--rate", metavar="HZ", help="Samples a second, where there is no clock.")]


def ungrouped(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as typer needs it: a parameter whose type is a dataclass stands for an option for each field."""
    own = signature(command).parameters
    groups: dict[str, Any] = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}
    members = {name: signature(groups[name]).parameters if name in groups else {name: own[name]} for name in own}

    @wraps(command)
    def run(**given: Any) -> None:
        grouped = {name: group(**{key: given.pop(key) for key in members[name]}) for name, group in groups.items()}
        command(**given, **grouped)

    flat = [each.replace(kind=Parameter.KEYWORD_ONLY) for name in own for each in members[name].values()]
    run.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run
