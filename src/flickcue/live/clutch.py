"""A button that both marks gestures and is the clutch of a dial. What the hand does first tells the two apart."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from flickcue.core.answers import DialValue
from flickcue.core.building.models import NoGestures
from flickcue.core.recognizer import Recognizer
from flickcue.core.recording import GRAVITY, Recording
from flickcue.core.spotter import Spotter

SHAKEN = 1.5  # m/s² more or less than gravity. A hand that only turns stays within this
LEAST_TURN = 0.02  # of a dial's range
MARGIN = 1.5  # over the furthest that the takes of gentle gestures turn a dial
MOST_TURN = 0.5  # that is ever asked for, so that the dial can still be used
DOUBT_SECONDS = 0.25  # from a dial's first value. A gesture may turn it too, but by then has shaken the sensor


class ButtonClutch:
    def __init__(self) -> None:
        self._press: Literal["none", "undecided", "clutch", "gesture"] = "none"
        self._first: DialValue | None = None
        self._latest: dict[str, DialValue] = {}

    @property
    def engaged(self) -> bool:
        return self._press == "clutch"

    @property
    def possible(self) -> bool:
        """Whether the press under way is a clutch, or may turn out to be one."""
        return self._press in ("undecided", "clutch")

    def see(self, pressed: bool, marks_gestures: bool) -> None:
        """Call this before each stretch of samples in which the button stays as it is."""
        if not pressed:
            self._press = "none"
        elif self._press == "none":
            self._press = "undecided" if marks_gestures else "clutch"
            self._first, self._latest = None, {}

    def decide(self, samples: Recording, values: Sequence[DialValue], least: Mapping[str, float]) -> list[DialValue]:
        """When it engages, gives where the dials stand by now.

        `values` are of the dials that it is the clutch of, and `least` is from `least_turns`.
        """
        if self._press != "undecided":
            return []
        if _shaken(samples).any():
            self._press = "gesture"
            return []
        self._first = self._first or next(iter(values), None)
        self._latest |= {value.label: value for value in values}
        if self._first is None or samples.times[-1] - self._first.at < DOUBT_SECONDS:
            return []
        if abs(self._latest[self._first.label].value - self._first.value) < least[self._first.label]:
            return []
        self._press = "clutch"
        return list(self._latest.values())


def least_turns(model: Recognizer, dials: Iterable[str], takes: Iterable[Recording]) -> dict[str, float]:
    """How far each dial must turn in a press. That is further than the takes of gentle gestures turn it."""
    least = dict.fromkeys(dials, LEAST_TURN)
    for take in takes if least else ():
        spotter = Spotter(NoGestures(), [], [], model.postures_)  # spotting too would cost each take all templates
        shaken_at = min(take.times[_shaken(take)], default=math.inf)
        spotter.push(take)
        calm = [each for each in spotter.changes() if isinstance(each, DialValue) and each.at < shaken_at]
        for dial in least:
            values = [each for each in calm if each.label == dial]
            if values and values[0].at + DOUBT_SECONDS < shaken_at:
                furthest = max(abs(each.value - values[0].value) for each in values)
                least[dial] = min(max(least[dial], LEAST_TURN + MARGIN * furthest), MOST_TURN)
    return least


def _shaken(samples: Recording) -> NDArray[np.bool_]:
    shaken: NDArray[np.bool_] = np.abs(np.linalg.norm(samples.accel, axis=1) - GRAVITY) > SHAKEN
    return shaken
