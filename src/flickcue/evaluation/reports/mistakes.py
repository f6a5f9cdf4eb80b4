"""The parts of a report that show where a method goes wrong."""

from collections import Counter
from xml.etree.ElementTree import Element

import numpy as np

from flickcue.classic.signals import TINY, resampled, sound
from flickcue.core.recording import Recording
from flickcue.evaluation.pool import Pool
from flickcue.evaluation.reports.page import grid, tag
from flickcue.evaluation.results import Evaluation, Miss

MOST_GESTURES = 40
SKETCH_POINTS, SKETCH_WIDTH, SKETCH_HEIGHT = 60, 150, 44
RIGHT_RGB, WRONG_RGB = "86 180 233", "240 110 40"


def confusions(evaluation: Evaluation) -> Element:
    """For each method and protocol, with the most takes that were taught."""
    last = {condition[:2]: condition for condition in evaluation.accuracy}
    parts = [
        _fold(
            f"{condition.method}, {condition.protocol}" + f", teaching {condition.takes}" * bool(condition.takes),
            _matrix(evaluation.accuracy[condition].confusion),
            is_open=number == 0,
        )
        for number, condition in enumerate(last.values())
    ]
    about = "Each row is the gesture that was made. Its cells give the % of tests taken for the gesture above."
    if len(evaluation.pool.gestures) > MOST_GESTURES:
        about += f" Only the {MOST_GESTURES} most confused gestures are shown; the JSON file has all."
    return tag("section", [tag("h2", "Confusion matrices"), tag("p", about), *parts])


def missed_takes(evaluation: Evaluation) -> Element:
    header = ("Take", "Gesture", "Taken for", "Missed", "This take", "Another of that gesture")
    parts = []
    for number, method in enumerate(evaluation.methods):
        misses = evaluation.most_missed(method)
        rows = [_miss(evaluation.pool, miss, [each.row for each in misses]) for miss in misses]
        listing = grid((tag("th", name) for name in header), rows) if rows else tag("p", "No take was missed.")
        parts.append(_fold(method, listing, is_open=number == 0))
    about = "A take that is always missed may be mislabelled or badly cut. Sketches show acceleration on x, y and z."
    return tag("section", [tag("h2", "Takes most often missed"), tag("p", about), *parts])


def _fold(title: str, content: Element, is_open: bool) -> Element:
    return tag("details", [tag("summary", title), content], **({"open": ""} if is_open else {}))


def _matrix(confusion: dict[str, dict[str, int]]) -> Element:
    errors: Counter[str] = Counter()
    for gesture, row in confusion.items():
        for predicted, count in row.items():
            errors.update(dict.fromkeys((gesture, predicted), count * (gesture != predicted)))
    names = sorted(name for name, _ in errors.most_common(MOST_GESTURES))
    rows = (
        [tag("th", gesture), *(_cell(confusion[gesture], name, name == gesture) for name in names)]
        for gesture in names
        if gesture in confusion
    )
    return grid(
        [tag("th"), *(tag("th", [tag("span", name, class_="long" if len(name) > 2 else "short")]) for name in names)],
        rows,
        "confusion",
    )


def _cell(row: dict[str, int], predicted: str, right: bool) -> Element:
    if predicted not in row:
        return tag("td")
    share = row[predicted] / sum(row.values())
    shade = f"background: rgb({RIGHT_RGB if right else WRONG_RGB} / {share**0.6:.2f})"
    text = "<1" if share < 0.01 else f"{100 * share:.0f}"
    return tag("td", text, style=shade, title=f"{row[predicted]} of {sum(row.values())}")


def _miss(pool: Pool, miss: Miss, listed: list[int]) -> list[Element]:
    peers = np.setdiff1d(np.flatnonzero(pool.labels == miss.gesture), listed)
    same_user_first = np.argsort(pool.users[peers] != pool.users[miss.row], kind="stable")
    others = pool.takes(peers[same_user_first[:1]])
    return [
        tag("td", miss.origin, class_="origin"),
        *(tag("td", text) for text in (miss.gesture, miss.taken_for, f"{miss.missed} of {miss.tested}")),
        tag("td", [_sketch(pool.items[miss.row].recording)]),
        tag("td", map(_sketch, others)),
    ]


def _sketch(take: Recording) -> Element:
    values = resampled(sound(take), "accel", SKETCH_POINTS)
    values -= values.mean(axis=1, keepdims=True)
    heights = SKETCH_HEIGHT / 2 * (1 - 0.95 * values / max(np.abs(values).max(), TINY))
    across = np.linspace(0, SKETCH_WIDTH, SKETCH_POINTS)
    lines = (tag("polyline", points=" ".join(map("{:.1f},{:.1f}".format, across, axis))) for axis in heights)
    return tag("svg", lines, role="img", aria_label=f"Acceleration over {take.duration:.1f} s")
