"""Everything that was taught, in whichever form the input at hand needs."""

from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple, Self

from flickcue.core.description import Description, described
from flickcue.core.gallery import NO_GESTURE, Gallery
from flickcue.core.recording import Floats, Recording
from flickcue.core.samples import Measures, Samples, measured, samples_of
from flickcue.core.sensors import Sensors, shows_gravity
from flickcue.core.signals import moving_part


class Example(NamedTuple):
    samples: Samples
    timed: bool  # false where the clock was only assumed
    gesture: int = NO_GESTURE

    @classmethod
    def of(cls, take: Recording, gesture: int = NO_GESTURE) -> Self:
        return cls(samples_of(take), not take.rate_assumed, gesture)

    @property
    def sensors(self) -> Sensors:
        times = self.samples.times
        return Sensors(
            len(self.samples.gyro) > 0, shows_gravity(Measures(*measured(*self.samples, times[0], times[-1])))
        )

    def seen_by(self, gyro: bool) -> Samples:
        return self.samples if gyro else self.samples.without_gyro()

    def described(self, sensors: Sensors, cut: bool = True) -> Description:
        samples = self.seen_by(sensors.gyro)
        return described(samples, *moving_part(*samples), cut=cut, gravity=bool(sensors.gravity), timed=self.timed)

    def turned(self, rotation: Floats) -> Self:
        times, accel, gyro = self.samples
        return self._replace(samples=Samples(times, accel @ rotation, gyro @ rotation))


class Repertoire:
    def __init__(self, takes: Sequence[Example], nothing: Sequence[Example]) -> None:
        self.takes, self.nothing = takes, nothing
        kinds = [take.sensors for take in takes]
        plain = [kind.gravity for kind in kinds if kind.gravity is not None]
        self.sensors = Sensors(all(kind.gyro for kind in kinds), median_low(plain) if plain else None)
        self._galleries: dict[tuple[Sensors, bool], Gallery] = {}

    def gallery(self, sensors: Sensors, cut: bool = True) -> Gallery:
        """The takes, in their order, as `sensors` would have seen them: cut by a button, or in a stream."""
        if (sensors, cut) not in self._galleries:
            examples = [*self.takes, *(one for one in self.nothing if one.sensors.gyro or not sensors.gyro)]
            self._galleries[sensors, cut] = Gallery(
                [example.described(sensors, cut) for example in examples],
                [example.gesture for example in examples],
                sensors.gyro,
                bool(sensors.gravity),
            )
        return self._galleries[sensors, cut]
