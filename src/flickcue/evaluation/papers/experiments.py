"""A paper's figure or table, as the points to measure for it."""

from dataclasses import dataclass
from typing import NamedTuple

from flickcue.evaluation.accuracy import Trial

DEFAULT_SERIES = "default recogniser"


class Point(NamedTuple):
    series: str
    setting: str | float  # numbers make a curve, and words a list
    trial: Trial
    published: str = ""  # percent, as the paper's text gives it


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    varied: str  # what the settings are
    points: list[Point]
    logarithmic: bool = False
