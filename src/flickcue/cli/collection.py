"""What the commands that work on a labelled collection share: import, evaluate and reproduce."""

import csv
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

from typer import Option

from flickcue.cli.output import progress, result, say
from flickcue.core.errors import SettingError

if TYPE_CHECKING:
    from flickcue.files import Collection
    from flickcue.files.collection.naming import Labels

Gestures = Annotated[str, Option(metavar="NAMES", help="Use only these gestures, such as circle,flick.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Picks which takes are taught and which are tested.")]
Jobs = Annotated[int, Option(metavar="N", help="Processes to run episodes on; -1 for every core.")]
Dask = Annotated[str | None, Option(metavar="ADDRESS", help="Run episodes on the Dask cluster with this scheduler.")]
Out = Annotated[Path, Option(metavar="FOLDER", help="Where to save report.html and flickcue-results.json.")]


def listed(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def check_folder(out: Path) -> None:
    """Fail before the long run, not after it."""
    existing = next(folder for folder in (out.resolve(), *out.resolve().parents) if folder.exists())
    try:
        TemporaryFile(dir=existing).close()
    except OSError as error:
        raise SettingError(f"Cannot save into {out}: {error.strerror}. Choose another folder with --out.") from error


def show(notes: Sequence[str], tables: Sequence[object], records: Sequence[dict[str, object]], as_json: bool) -> None:
    for note in notes:
        say(note)
    if as_json:
        for record in records:
            result("", record, as_json)
    else:
        print("", *tables, sep="\n", flush=True)


def collection_in(
    path: Path,
    everyday: list[str] | None,
    labels: "Labels | None",
    columns: str | None,
    accel_unit: str | None,
    gyro_unit: str | None,
    rate: float | None,
    teachable: bool = False,
) -> "Collection":
    """`read_collection`, showing progress."""
    from flickcue.files import read_collection

    with progress("files") as report:
        return read_collection(
            path,
            columns=columns,
            accel_unit=accel_unit,
            gyro_unit=gyro_unit,
            rate=rate,
            everyday=everyday or (),
            labels=labels,
            teachable=teachable,
            progress=report,
        )
