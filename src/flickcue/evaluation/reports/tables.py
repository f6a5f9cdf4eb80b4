"""Results as tables of text, for the terminal and the reports alike."""

from typing import NamedTuple

from flickcue.evaluation.episodes import K_FOLD, PROTOCOLS
from flickcue.evaluation.intervals import Estimate
from flickcue.evaluation.papers.experiments import DEFAULT_SERIES, Experiment
from flickcue.evaluation.papers.reproduction import Reproduction
from flickcue.evaluation.results import Evaluation

NOTHING = "-"


class Table(NamedTuple):
    title: str
    about: str
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        """Aligned, and valid Markdown."""
        widths = [max(3, *map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        rows = [self.header, ["-" * width for width in widths], *self.rows]
        lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
        return "\n".join([self.title, self.about, "", *lines, ""])


def percent(share: Estimate | None) -> str:
    return NOTHING if share is None else f"{100 * share.value:.1f} ({100 * share.low:.1f}-{100 * share.high:.1f})"


def evaluation_tables(evaluation: Evaluation) -> list[Table]:
    tables = [accuracy_table(evaluation, protocol) for protocol in evaluation.protocols]
    return [*tables, spotting_table(evaluation)] if evaluation.spotting else tables


def accuracy_table(evaluation: Evaluation, protocol: str) -> Table:
    rows: dict[int | None, list[str]] = {}
    for condition, accuracy in evaluation.accuracy.items():
        if condition.protocol == protocol:
            taught = str(condition.takes or ("other folds" if protocol == K_FOLD else "all"))
            rows.setdefault(condition.takes, [taught, str(accuracy.episodes)]).append(percent(accuracy.right))
    name = f"{evaluation.settings['folds']}-fold" if protocol == K_FOLD else protocol
    header = ["Takes", "Episodes", *evaluation.methods]
    return Table(f"{name}: % right (95% interval)", PROTOCOLS[protocol], header, list(rows.values()))


def spotting_table(evaluation: Evaluation) -> Table:
    rows = [
        [
            condition.method,
            str(condition.takes or "all"),
            percent(each.found),
            NOTHING if each.wrong is None else f"{100 * each.wrong:.1f}",
            NOTHING if (rate := each.false_triggers_per_hour) is None else "{:.1f} ({:.1f}-{:.1f})".format(*rate),
            NOTHING if each.delay_median is None else f"{each.delay_median:.2f}, {each.delay_p95:.2f}",
        ]
        for condition, each in evaluation.spotting.items()
    ]
    events, hours = max((each.events, each.hours) for each in evaluation.spotting.values())
    about = f"Teach takes of one user, then listen for up to {events:,} gestures and through {hours:.2f} h with none."
    header = ["Method", "Takes", "% found", "% wrong", "False triggers an hour", "Delay (s): median, 95%"]
    return Table("streams: no button (95% interval)", about, header, rows)


def experiment_table(reproduction: Reproduction, experiment: Experiment) -> Table:
    series = list(dict.fromkeys(point.series for point in experiment.points))
    rows = []
    for setting in dict.fromkeys(point.setting for point in experiment.points):
        points = [point for point in experiment.points if point.setting == setting]
        measured = {point.series: reproduction.accuracy[point.trial].right for point in points}
        named = sum(point.series != DEFAULT_SERIES for point in points) > 1
        published = ", ".join(p.published + f" ({p.series})" * named for p in points if p.published)
        label = setting if isinstance(setting, str) else f"{setting:g}"
        rows.append([label, published or NOTHING, *(percent(measured.get(name)) for name in series)])
    data = "SIMULATED gestures" if reproduction.simulated else "this collection"
    about = f"% right (95% interval) on {data}. Published figures are from the paper's own recordings."
    return Table(f"{experiment.name}: {experiment.title}", about, [experiment.varied, "Published", *series], rows)
