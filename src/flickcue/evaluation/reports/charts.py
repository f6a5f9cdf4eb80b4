"""Accuracy with its intervals, drawn as SVG."""

import warnings
from io import StringIO
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from flickcue.evaluation.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = dict[str, dict[Any, Estimate]]  # by name, then by setting

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")  # for any colour vision
MARKERS = "os^DvPX<"
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "flickcue",  # or else each run draws new random ids
    "text.parse_math": False,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "0.92",
}


def chart(series: Series, varied: str, title: str = "", logarithmic: bool = False) -> str:
    """Curves where the settings are numbers, and a row of dots for each where they are words."""
    from matplotlib import rc_context  # slow to load, and not every report has a chart
    from matplotlib.figure import Figure

    settings = list(dict.fromkeys(setting for points in series.values() for setting in points))
    worded = isinstance(settings[0], str)
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, with its own fonts
        figure = Figure(figsize=(8.5, 1.4 + 0.3 * len(settings) if worded else 3.6), layout="constrained")
        axes = figure.subplots()
        if worded:
            _dots(axes, series, settings)
        else:
            _curves(axes, series, sorted(settings), varied, logarithmic)
        axes.set_title(title, loc="left", fontsize=10, pad=10)
        figure.legend(loc="outside right center", frameon=False, borderpad=1.2)
        figure.savefig(svg := StringIO(), format="svg", metadata={"Date": None})
    return svg.getvalue()


def _curves(axes: "Axes", series: Series, settings: list[float], varied: str, logarithmic: bool) -> None:
    for (name, points), colour, marker in zip(series.items(), cycle(COLOURS), cycle(MARKERS)):
        value, low, high = 100 * np.array(list(points.values())).T
        axes.fill_between(list(points), low, high, color=colour, alpha=0.12, linewidth=0)
        axes.plot(list(points), value, color=colour, marker=marker, label=name, clip_on=False)
    axes.set(xscale="log" if logarithmic else "linear", xlabel=varied, ylabel="% right")
    axes.set_xticks(settings, [f"{setting:g}" for setting in settings])
    axes.minorticks_off()
    axes.set_ylim(top=min(axes.get_ylim()[1], 100))


def _dots(axes: "Axes", series: Series, settings: list[str]) -> None:
    shifts = (np.arange(len(series)) - (len(series) - 1) / 2) * 0.6 / len(series)
    for (name, points), shift, colour, marker in zip(series.items(), shifts, cycle(COLOURS), cycle(MARKERS)):
        value, low, high = 100 * np.array(list(points.values())).T
        rows = [settings.index(setting) + shift for setting in points]
        axes.hlines(rows, low, high, color=colour, alpha=0.4)
        axes.plot(value, rows, marker, color=colour, label=name, markersize=5, clip_on=False)
    axes.set_yticks(range(len(settings)), settings)
    axes.set(xlabel="% right", ylim=(len(settings) - 0.5, -0.5), xlim=(None, min(axes.get_xlim()[1], 100)))
