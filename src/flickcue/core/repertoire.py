"""Everything that was taught, in whichever form the input at hand needs."""

import math
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple, Self

import numpy as np

from flickcue.core.description import Movement
from flickcue.core.gallery import Gallery
from flickcue.core.grid import moving_part
from flickcue.core.ranking import NO_GESTURE
from flickcue.core.recording import Floats, Recording
from flickcue.core.samples import Measures, Samples, measured, samples_of
from flickcue.core.sensors import Sensors, gyro_offset, shared, shows_gravity

ALIKE = -0.35  # a distance below which two movements pass for the same
ONE_WAY = 0.8  # distance covered over path length


class Example(NamedTuple):
    samples: Samples
    timed: bool  # false where the clock was only assumed
    gesture: int = NO_GESTURE

    @classmethod
    def of(cls, take: Recording, gesture: int = NO_GESTURE) -> Self:
        return cls(samples_of(take), not take.rate_assumed, gesture)

    @property
    def sensors(self) -> Sensors:
        whole = Measures(*measured(*self.samples, -math.inf, math.inf))
        return Sensors(len(self.samples.gyro) > 0, shows_gravity(whole), self.timed)

    def seen_by(self, gyro: bool) -> Samples:
        return self.samples if gyro else self.samples.without_gyro()

    def movement(self, sensors: Sensors, cut: bool = True) -> Movement:
        """As a button would cut it, or as a stream would show it."""
        samples = self.seen_by(sensors.gyro)
        if cut:
            return Movement.in_take(samples, sensors.timed)
        return Movement.in_stream(samples, *moving_part(*samples), sensors.timed)

    def zeroed(self, offset: Floats | None) -> Self:
        times, accel, gyro = self.samples
        return self if offset is None else self._replace(samples=Samples(times, accel, gyro - offset))

    def turned(self, rotation: Floats) -> Self:
        times, accel, gyro = self.samples
        return self._replace(samples=Samples(times, accel @ rotation, gyro @ rotation))

    def backwards(self) -> Self:
        """The same path, from its end to its start."""
        times, accel, gyro = self.samples
        return self._replace(samples=Samples(-times[::-1], accel[::-1].copy(), -gyro[::-1]))

    @property
    def one_way(self) -> bool:
        """Whether it leaves the hand somewhere else, so that a return stroke will follow."""
        times, accel, _ = self.samples
        moments = np.linspace(*moving_part(*self.samples), 32)
        push = np.column_stack([np.interp(moments, times, column) for column in accel.T])
        velocity = np.cumsum(push - push.mean(axis=0), axis=0)
        return bool(np.linalg.norm(velocity.sum(axis=0)) > ONE_WAY * np.linalg.norm(velocity, axis=1).sum())


class Repertoire:
    """With a `rotation`, every example is there twice: as it was made, and turned."""

    def __init__(self, takes: Sequence[Example], nothing: Sequence[Example], rotation: Floats | None = None) -> None:
        self._given = takes, nothing
        self.offset = gyro_offset([take.samples for take in takes])
        self.takes, nothing = ([example.zeroed(self.offset) for example in examples] for examples in self._given)
        self.forms, self._nothing_forms = (
            [*examples, *(() if rotation is None else (one.turned(rotation) for one in examples))]
            for examples in (self.takes, nothing)
        )
        kinds = [take.sensors for take in takes]
        plain = [kind.gravity for kind in kinds if kind.gravity is not None]
        gravity = median_low(plain) if plain else None
        self.sensors = Sensors(all(kind.gyro for kind in kinds), gravity, all(kind.timed for kind in kinds))
        self._galleries: dict[tuple[Sensors, bool], Gallery] = {}
        self._ways_back: dict[int, int] = {}

    def turned(self, rotation: Floats) -> "Repertoire":
        return Repertoire(*self._given, rotation)

    def gallery(self, sensors: Sensors | None = None, cut: bool = True) -> Gallery:
        """The takes, in their order, as `sensors` would have seen them: cut by a button, or in a stream."""
        sensors = sensors or shared(self.sensors, self.sensors)
        if (sensors, cut) not in self._galleries:
            examples = self.forms + [one for one in self._nothing_forms if one.sensors.gyro >= sensors.gyro]
            movements = [example.movement(sensors, cut) for example in examples]
            gestures = [example.gesture for example in examples]
            self._galleries[sensors, cut] = Gallery(movements, gestures, sensors, len(self.takes))
        return self._galleries[sensors, cut]

    def way_back(self, take: int) -> int:
        """The other gesture, if any, that bringing the hand back after this take looks like."""
        if take not in self._ways_back:
            example, gallery = self.takes[take], self.gallery()
            _, back = gallery.closely(example.backwards().movement(gallery.sensors))
            mistaken = back.gesture != example.gesture and back.distance < ALIKE and example.one_way
            self._ways_back[take] = back.gesture if mistaken else NO_GESTURE
        return self._ways_back[take]
