"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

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

Everyday = Annotated[
    list[str] | None,
    Option("--everyday", metavar="CLASS", help="A class that is ordinary movement; repeatable."),
]
Labels = Annotated[
    Literal["folder", "file"] | None, Option("--labels", help="Which name is the gesture, if both could be.")
]
