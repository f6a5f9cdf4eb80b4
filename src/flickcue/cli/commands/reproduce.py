"""flickcue reproduce"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from flickcue.cli.commands import evaluate
from flickcue.cli.options import AccelUnit, Columns, Everyday, GyroUnit, Json, Labels, Rate
from flickcue.cli.output import progress, say


def command(
    path: Annotated[Path | None, Argument(help="A labelled collection. Without one, gestures are simulated.")] = None,
    paper: Annotated[int | None, Option(metavar="YEAR", help="Only this paper: 2004 or 2011.")] = None,
    gestures: evaluate.Gestures = "",
    pair: Annotated[str, Option(metavar="NAMES", help="2011: two gestures in place of squares and triangles.")] = "",
    circle: Annotated[str | None, Option(metavar="NAME", help="2011: the gesture whose halves are swapped.")] = None,
    repeats: Annotated[
        int | None,
        Option(min=1, metavar="N", help="2004: the most training sets a user (15). 2011: rounds of ten folds (1)."),
    ] = None,
    seed: evaluate.Seed = 0,
    jobs: evaluate.Jobs = 1,
    dask: evaluate.Dask = None,
    out: evaluate.Out = Path("reproduction"),
    everyday: Everyday = None,
    labels: Labels = None,
    columns: Columns = None,
    accel_unit: AccelUnit = None,
    gyro_unit: GyroUnit = None,
    rate: Rate = None,
    as_json: Json = False,
) -> None:
    """Rerun the experiments of the 2004 and 2011 papers."""
    from flickcue.evaluation.reports import save_reproduction
    from flickcue.evaluation.reproduction import PAPERS, reproduce
    from flickcue.evaluation.tables import experiment_table

    evaluate.check_folder(out)
    if path is None:
        say("No collection was named, so the gestures are simulated. For real ones: flickcue reproduce PATH")
        collection = None
    else:
        units = {"accel_unit": accel_unit, "gyro_unit": gyro_unit}
        collection = evaluate.read(path, everyday, labels=labels, columns=columns, rate=rate, **units)
    with progress("episodes") as report:
        reproduction = reproduce(
            collection,
            PAPERS if paper is None else [paper],
            gestures=evaluate.listed(gestures),
            pair=evaluate.listed(pair),
            circle=circle,
            repeats=repeats,
            seed=seed,
            jobs=jobs,
            dask=dask,
            progress=report,
        )
    tables = [experiment_table(reproduction, experiment) for experiment in reproduction.experiments]
    evaluate.show(reproduction.notes, tables, reproduction.results(), as_json)
    saved = save_reproduction(reproduction, out, path.resolve().name if path else "")
    say(f"Saved {saved}, with flickcue-results.json and the plots beside it.")
