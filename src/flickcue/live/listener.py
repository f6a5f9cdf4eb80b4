"""From chunks to gestures, in either mode: between the presses of a button, or spotted in the stream."""

import logging
import math
from collections.abc import Iterable
from dataclasses import dataclass

from flickcue.core.answers import Detection
from flickcue.core.errors import SettingError
from flickcue.core.estimator import GestureClassifier
from flickcue.core.recognizer import Recognizer
from flickcue.core.recording import Recording
from flickcue.core.spotter import Spotter
from flickcue.live.config import Config
from flickcue.live.observer import Heard
from flickcue.live.takes import Presses, Recent
from flickcue.sources import Chunk
from flickcue.store import Contents

log = logging.getLogger(__name__)

CATCH_UP_SECONDS = 4.0
ROUNDING_SECONDS = 1e-5


@dataclass(frozen=True, eq=False)
class Models:
    default: Recognizer
    for_presses: GestureClassifier
    adapt: bool
    borrowed: bool = False  # its calibration is an earlier recogniser's


def taught(contents: Contents, config: Config, earlier: Models | None = None) -> Models | None:
    """The recognisers for `contents`, ready to answer at once. None while there are no takes.

    Calibrating takes longer than a new take should wait, so `earlier` lends its thresholds for the time being.
    """
    if not contents.takes:
        return None
    default = contents.recognizer()
    lender = earlier.default if earlier and contents.everyday else None
    if lender is not None:
        _lend_calibration(lender, default)
    for_presses: GestureClassifier = default
    if config.method != "default":
        from flickcue.classic import recognizer

        try:
            for_presses = recognizer(config.method, contents)
        except SettingError as error:
            raise SettingError(f"method: {error}") from error
    # The first call of a kernel loads or compiles it, and that must not happen during somebody's gesture.
    for_presses.recognize(contents.takes[0].recording)
    default.spot(contents.takes[0].recording)
    return Models(default, for_presses, config.adapt, borrowed=lender is not None)


def _lend_calibration(lender: Recognizer, model: Recognizer) -> None:
    shifts = dict(zip(lender.names_, lender.calibration.shifts, strict=True))
    model.calibration = lender.calibration._replace(shifts=[shifts.get(name, 0.0) for name in model.names_])


class Listener:
    """Used by one thread only."""

    def __init__(self, explain: bool) -> None:
        self.by_button = False
        self._explain = explain
        self._models: Models | None = None
        self._spotter: Spotter | None = None
        self._presses = Presses()
        self._recent = Recent(CATCH_UP_SECONDS)
        self._answered = -math.inf  # the end of the last gesture heard
        self._last_press: dict[str, float] = {}
        self._notes: set[str] = set()

    def use(self, models: Models | None) -> None:
        """Change recognisers. The new one is shown the last few seconds, so a gesture under way is not lost."""
        if models is self._models:
            return
        self._models = models
        self._spotter = models.default.spotter(adapt=models.adapt, explain=self._explain) if models else None
        if self._spotter and self._recent:
            self._spotted(self._spotter.push(self._recent.whole()))

    def push(self, chunk: Chunk, mode: str) -> list[Heard]:
        by_button = mode == "button" or (mode == "auto" and chunk.pressed is not None)
        heard = self.flush() if by_button != self.by_button else []
        self.by_button = by_button
        if by_button:
            if chunk.pressed is None:
                self._note("The mode is button, but this source has none. Add a button column, or use mode auto.")
            return heard + self._recognized(self._presses.push(chunk))
        self._recent.add(chunk.samples)
        return heard + (self._spotted(self._spotter.push(chunk.samples)) if self._spotter else [])

    def flush(self) -> list[Heard]:
        """The stream has stopped, so whatever was under way is over."""
        spotted = self._spotted(self._spotter.flush()) if self._spotter and self._recent else []
        self._recent.clear()
        return spotted + self._recognized(self._presses.release())

    def due(self) -> float:
        """The time on the stream's clock before which only the button can settle anything."""
        return math.inf if self.by_button or not self._spotter else self._spotter.due() - ROUNDING_SECONDS

    def closeness(self) -> dict[str, float]:
        """For each gesture, from 0 to 1; it fires at 0.5."""
        return self._last_press if self.by_button or not self._spotter else self._spotter.closeness()

    def _recognized(self, takes: Iterable[Recording]) -> list[Heard]:
        heard = []
        for take in takes:
            if self._models:
                match = self._models.for_presses.recognize(take)
                start, end, nearest = float(take.times[0]), float(take.times[-1]), match.label or match.nearest
                reason = "" if match.label else match.reason
                heard.append(Heard(match.label, nearest, start, end, end, match.confidence, reason))
                self._last_press = {nearest: match.confidence} if nearest else {}
        return heard

    def _spotted(self, detections: list[Detection]) -> list[Heard]:
        assert self._spotter
        assert self._models
        for note in self._spotter.notes:
            self._note(note)
        if self._models.for_presses is not self._models.default:
            self._note("The papers' methods need a button, so the default recogniser spots this stream.")
        heard = [
            Heard(found.label, found.label, found.start, found.end, found.fired_at, found.confidence)
            for found in detections
            if (found.start + found.end) / 2 > self._answered  # or the recogniser before this one had it
        ]
        if heard:
            self._answered = heard[-1].end
        for miss in self._spotter.near_misses() if self._explain else ():
            heard.append(Heard(None, miss.nearest, miss.start, miss.end, miss.end, miss.confidence, miss.reason))
        return sorted(heard, key=lambda each: each.end)

    def _note(self, note: str) -> None:
        if note not in self._notes:
            self._notes.add(note)
            log.warning("%s", note[:1].upper() + note[1:].rstrip(".") + ".")
