"""From a sender's raw numbers to chunks. The first second or so is held back, to learn its units and its clock."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from flickcue.core.limits import FASTEST_TURN, MAX_RATE_HZ, MAX_TAKE_SECONDS
from flickcue.core.recording import ASSUMED_RATE_HZ, Floats, Recording
from flickcue.files.units import DEGREES, RADIANS, Unit, chosen_unit
from flickcue.sources.base import Chunk, Source
from flickcue.sources.decoding import scales
from flickcue.sources.decoding.clocks import ArrivalClock

LEARN_SECONDS = 0.5
LEARN_ROWS = 200  # enough at once, whatever the time: this is a file in a pipe
PATIENCE_SECONDS = 2.0
MAX_HELD = 50_000


class Reading(NamedTuple):
    """One sample as it was sent."""

    arrived: float  # time.monotonic()
    accel: Sequence[float]
    gyro: Sequence[float] | None = None
    time: float | None = None
    button: float | None = None


@dataclass
class RawSource(Source):
    """A source whose sender may not say what its numbers mean."""

    _: KW_ONLY
    accel_unit: str | None = None
    gyro_unit: str | None = None
    rate: Annotated[float, Field(gt=0, le=MAX_RATE_HZ)] | None = None
    flip: bool = False  # for a sensor that reads -1 g on z when it lies face up
    pressed: Annotated[int, Field(ge=0, le=1)] | None = None  # what the button reads when it is down

    def __post_init__(self) -> None:
        super().__post_init__()
        chosen = {"accel": self.accel_unit, "gyro": self.gyro_unit}
        self.units = {quantity: chosen_unit(text, quantity) for quantity, text in chosen.items() if text}


class Translator:
    """For one sender, for as long as it keeps to one format."""

    def __init__(self, source: RawSource, units: dict[str, Unit]) -> None:
        """`units` are those that the sender names, by quantity. The user's own settings win."""
        self._source, self._health = source, source.health
        self._units = units | source.units
        self._gyro_guessed = "gyro" not in self._units
        self._held: deque[Reading] | None = deque(maxlen=MAX_HELD)
        self._next_try = 0.0
        self._tick: float | None = None  # seconds in one unit of the sender's clock
        self._count: float | None = None  # the last value of its counter, if it has that instead
        self._clock: ArrivalClock | None = None
        self._rate, self._elapsed, self._rate_assumed = source.rate, 0.0, False
        self._released = source.pressed == 0  # what the button reads when it is up
        self._last_up = math.inf

    def push(self, readings: Sequence[Reading], now: float, last: bool = False) -> Chunk | None:
        """The samples that are ready. With `last`, whatever is held back is given up on the best guess."""
        if self._held is None:
            return self._translate(_alike(readings) if len(readings) > 1 else readings) if readings else None
        self._held.extend(readings)
        if not self._held or not (last or self._due(self._held, now)):
            return None
        held = _alike(self._held)
        if not self._learn(held, insist=last, waited=now - held[0].arrived):
            self._next_try = now + LEARN_SECONDS
            return None
        self._held, chunk = None, self._translate(held)
        if held[-1].arrived - held[0].arrived > PATIENCE_SECONDS:  # gestures in it may be too old to act on
            chunk.late = now - held[-1].arrived
        return chunk

    def _due(self, held: deque[Reading], now: float) -> bool:
        first = held[0].arrived
        enough = len(held) >= LEARN_ROWS or held[-1].arrived - first >= LEARN_SECONDS or now - first >= PATIENCE_SECONDS
        return enough and now >= self._next_try

    def _learn(self, held: Sequence[Reading], insist: bool, waited: float) -> bool:
        accel = np.array([reading.accel for reading in held])
        rest = scales.rows_at_rest(accel, _arrival_rate(held), scales.REST_SPREAD)
        if not len(rest) and (insist or waited >= PATIENCE_SECONDS):
            rest = scales.rows_at_rest(accel, _arrival_rate(held), scales.TREMOR_SPREAD)
        if "accel" not in self._units:
            if not len(rest) and not insist and (waited < PATIENCE_SECONDS or scales.are_counts(accel)):
                if waited >= PATIENCE_SECONDS:
                    self._health.advise("rest", "Hold the sensor still for a moment, so that its scale can be learned.")
                return False
            self._health.advise("rest", None)
            self._units["accel"], doubt = scales.accel_unit(accel, rest)
            self._health.advise("accel unit", doubt)
        if self._gyro_guessed:
            gyro = np.array([reading.gyro or (0, 0, 0) for reading in held])
            self._units["gyro"] = scales.gyro_unit(gyro, accel, self._units["accel"])
        if self._source.pressed is None and held[0].button is not None:
            self._released = sum(bool(held[row].button) for row in rest) > len(rest) / 2
        self._learn_clock(held)
        self._describe(held[0])
        return True

    def _learn_clock(self, held: Sequence[Reading]) -> None:
        if held[0].time is not None:
            times = np.array([reading.time for reading in held])
            if unit := self._units.get("time") or scales.time_unit(times):
                self._tick = unit.factor
                return
            self._count = times[0] - 1 if scales.is_counter(times) else None
        if self._rate is None and (rate := _arrival_rate(held)):
            self._clock = ArrivalClock(1 / rate, held[-1].arrived - len(held) / rate)
        elif self._rate is None:
            self._rate, self._rate_assumed = ASSUMED_RATE_HZ, True
            advice = f"The samples came all at once with no times, so {self._rate:g} Hz is assumed. Set ?rate= if not."
            self._health.advise("clock", advice)

    def _describe(self, reading: Reading) -> None:
        units = [f"acceleration in {self._units['accel'].name}"]
        if reading.gyro is not None:
            units.append(f"rotation in {self._units['gyro'].name}" + " (assumed)" * self._gyro_guessed)
        self._health.units = ", ".join(units + ["timed on arrival"] * bool(self._clock))

    def _translate(self, readings: Sequence[Reading]) -> Chunk:
        """Scaled before they become arrays: most calls bring one row, and then numpy is the slow way."""
        _, accel, gyro, _, buttons = zip(*readings, strict=True)
        pushes = _scaled(accel, -self._units["accel"].factor if self._source.flip else self._units["accel"].factor)
        turns = None
        if gyro[0] is not None:
            if self._gyro_guessed and self._units["gyro"] is RADIANS and max(map(abs, chain(*gyro))) > FASTEST_TURN:
                self._units["gyro"] = DEGREES
                self._describe(readings[0])
                self._health.advise("gyro unit", "Rotation turned out to be in deg/s. Set ?gyro_unit=deg/s to say so.")
            turns = _scaled(gyro, self._units["gyro"].factor)
        samples = Recording(pushes, turns, self._times(readings))
        samples.rate_assumed = self._rate_assumed
        if buttons[0] is None:
            return Chunk(samples)
        return Chunk(samples, np.array(self._presses(buttons, samples.times[-1])))

    def _presses(self, buttons: Sequence[float], now: float) -> list[bool]:
        down = [bool(button) != self._released for button in buttons]
        self._last_up = min(self._last_up, now) if all(down) else now
        if now - self._last_up > MAX_TAKE_SECONDS and self._source.pressed is None:  # it was held while we learned
            self._released, self._last_up = not self._released, now
        return down

    def _times(self, readings: Sequence[Reading]) -> Sequence[float] | Floats:
        if self._tick:
            return [(reading.time or 0.0) * self._tick for reading in readings]
        places = self._places(readings)
        if self._clock:
            end, step = self._clock.advance(places[-1], readings[-1].arrived)
        else:
            step = 1 / (self._rate or math.inf)
            end = self._elapsed = self._elapsed + places[-1] * step
        return [end - (places[-1] - place) * step for place in places]

    def _places(self, readings: Sequence[Reading]) -> Sequence[float]:
        """How many samples each reading is after the last one translated. A counter shows the missing ones."""
        if self._count is None:
            return range(1, len(readings) + 1)
        counts = [self._count, *(reading.time or 0.0 for reading in readings)]
        steps, self._count = np.diff(counts), counts[-1]
        return list(np.cumsum(np.where((steps > 0) & (steps < 100), steps, 1)))


def _arrival_rate(readings: Sequence[Reading]) -> float:
    """Samples a second, or 0 if they came all at once."""
    later = sum(reading.arrived > readings[0].arrived for reading in readings)
    seconds = readings[-1].arrived - readings[0].arrived
    return later / seconds if seconds > 0.1 and later / seconds < MAX_RATE_HZ else 0.0


def _scaled(vectors: Sequence[Sequence[float]], factor: float) -> Sequence[Sequence[float]]:
    return vectors if factor == 1 else [(x * factor, y * factor, z * factor) for x, y, z in vectors]


def _alike(readings: Sequence[Reading]) -> Sequence[Reading]:
    """Those with the same parts as the newest. An app's gyroscope may start a moment after its accelerometer."""
    gyro, button = readings[-1].gyro is None, readings[-1].button is None
    return [each for each in readings if (each.gyro is None) == gyro and (each.button is None) == button]
