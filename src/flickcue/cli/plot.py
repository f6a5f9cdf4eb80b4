"""A recording as a picture."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from flickcue.core.errors import SettingError
from flickcue.core.recording import Floats, Recording
from flickcue.core.samples import usable

Span = tuple[str, float, float]  # label, start, end

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp")
AXIS_COLOURS = ("#D55E00", "#009E73", "#0072B2")  # told apart with any colour vision
SPAN_COLOURS = ("#E69F00", "#56B4E9", "#CC79A7", "#8C8C8C", "#B5BD00", "#7B61C9", "#3CB8A5", "#A9745B")
MOST_POINTS = 4000
MOST_LABELS = 60
LONGEST_LABEL = 24


def plot_recording(
    recording: Recording, path: str | PathLike[str], spans: Iterable[Span] = (), title: str = ""
) -> None:
    """Save a plot of each sensor, with `spans` shaded and named. The ending of `path` picks the format."""
    if Path(path).suffix[1:].lower() not in FORMATS:
        raise SettingError(f"Cannot save a plot as {path}. End the name with .png, .svg or .pdf.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # other scripts
        _figure(usable(recording), list(spans), title).savefig(path, dpi=130)


def _figure(recording: Recording, spans: list[Span], title: str) -> Figure:
    sensors = {"Acceleration (m/s²)": recording.accel}
    if recording.gyro is not None:
        sensors["Rotation (rad/s)"] = recording.gyro
    origin = recording.times[0] if len(recording) else 0.0  # as spot prints times, and as correct takes them
    spans = [(label, start - origin, end - origin) for label, start, end in spans]
    figure = Figure(figsize=(11, 1.2 + 2.4 * len(sensors)), layout="constrained")
    panels = figure.subplots(len(sensors), sharex=True, squeeze=False)[:, 0]
    for panel, (name, values) in zip(panels, sensors.items(), strict=True):
        _draw(panel, recording.times - origin, values, name)
        _shade(panel, spans)
    _name_spans(panels[0], spans)
    panels[0].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, handlelength=1.2)
    panels[-1].set_xlabel(f"Time (s{', at an assumed rate' * recording.rate_assumed})")
    if title:
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold", parse_math=False)
    return figure


def _draw(panel: Axes, times: Floats, values: Floats, name: str) -> None:
    times, values = _thinned(times, values)
    for axis, line, colour in zip("xyz", values.T, AXIS_COLOURS, strict=True):
        panel.plot(times, line, color=colour, linewidth=1.1, label=axis)
    panel.set_ylabel(name)
    panel.margins(x=0)
    panel.grid(axis="y", color="0.9")
    panel.spines[["top", "right"]].set_visible(False)


def _thinned(times: Floats, values: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest value of each sliver of a long recording, so that no peak is lost."""
    if len(times) <= MOST_POINTS:
        return times, values
    starts = np.linspace(0, len(times), MOST_POINTS // 2, endpoint=False).astype(int)
    extremes = np.stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)], axis=1)
    return times[starts].repeat(2), extremes.reshape(-1, 3)


def _shade(panel: Axes, spans: list[Span]) -> None:
    for number, label in enumerate(dict.fromkeys(label for label, _, _ in spans)):
        stretches = [(start, end - start) for name, start, end in spans if name == label]
        colour = SPAN_COLOURS[number % len(SPAN_COLOURS)]
        panel.broken_barh(stretches, (0, 1), transform=panel.get_xaxis_transform(), facecolor=colour, alpha=0.2)


def _name_spans(panel: Axes, spans: list[Span]) -> None:
    """Above each span; of very many, only above the first of each name."""
    if len(spans) > MOST_LABELS:
        spans = list({span[0]: span for span in reversed(spans)}.values())[-MOST_LABELS:]
    crowded = len(spans) > 6
    for label, start, end in spans:
        panel.text(
            (start + end) / 2,
            1.02,
            label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…",
            transform=panel.get_xaxis_transform(),
            rotation=45 * crowded,
            rotation_mode="anchor",
            ha="left" if crowded else "center",
            va="bottom",
            fontsize=9,
            parse_math=False,
        )
