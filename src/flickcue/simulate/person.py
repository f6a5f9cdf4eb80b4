"""A simulated person with a simulated sensor."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from flickcue.core.answers import Event
from flickcue.core.errors import SettingError, suggestion
from flickcue.core.recording import Floats, Recording
from flickcue.simulate.commands import MOVEMENTS
from flickcue.simulate.everyday import everyday_poses
from flickcue.simulate.hand import Hand, sampled
from flickcue.simulate.strokes import STEP, Movement

TAKE_TO_TAKE = 0.7
PERSON_TO_PERSON = 1.0


class Person:
    """Has a style of their own, and never makes a gesture quite the same way twice.

    size and speed scale all of their gestures; tremor is a multiple of a steady hand's.
    """

    def __init__(
        self,
        seed: int = 0,
        rate: float = 50.0,
        gyro: bool = True,
        *,
        size: float = 1.0,
        speed: float = 1.0,
        tremor: float = 1.0,
    ) -> None:
        self.rate, self.gyro, self.size, self.speed = rate, gyro, size, speed
        self.rng = np.random.default_rng(seed)
        self.hand = replace(Hand.random(self.rng), sway=0.5, tremor=tremor)
        self.style = {name: movement.varied(self.rng, PERSON_TO_PERSON) for name, movement in MOVEMENTS.items()}

    def gesture(self, name: str) -> Recording:
        """One take of a DVD command, with a moment of rest at each end, as a button would cut it."""
        before, after = self.rng.uniform(0.05, 0.25, 2)
        poses = _chained([_still(before), self._movement(name).poses(), _still(after)])
        return self._recorded(poses, self.hand.varied(self.rng, TAKE_TO_TAKE)).labelled(name)

    def rest(self, seconds: float) -> Recording:
        return self._recorded(_still(seconds), self.hand)

    def everyday(self, seconds: float) -> Recording:
        """Fidgeting, reaching, walking and scrubbing, with no gesture in it."""
        return self._recorded(everyday_poses(self.rng, seconds), self.hand)

    def stream(self, names: Iterable[str], pause: float = 1.5) -> tuple[Recording, list[Event]]:
        """The named gestures in one recording, with `pause` seconds around each, and where they are in it."""
        parts, events, rows = [_still(pause)], [], len(_still(pause))
        for name in names:
            poses = self._movement(name).poses()
            # Gestures end about where they began; without this the hand would creep away over a long stream.
            progress = np.linspace(0, 1, len(poses))[:, None]
            poses -= poses[-1] * progress**3 * (10 - 15 * progress + 6 * progress**2)
            events.append(Event(name, rows * STEP, (rows + len(poses) - 1) * STEP))
            parts += [poses, _still(pause)]
            rows += len(poses) + len(parts[-1])
        return self._recorded(_chained(parts), self.hand), events

    def _movement(self, name: str) -> Movement:
        if name not in self.style:
            raise SettingError(f"The simulator has no gesture {name!r}. {suggestion(name, self.style)}")
        return self.style[name].varied(self.rng, TAKE_TO_TAKE).scaled(self.size, self.speed)

    def _recorded(self, poses: Floats, hand: Hand) -> Recording:
        accel, gyro = hand.sensed(poses, self.rng)
        return sampled(accel, gyro if self.gyro else None, self.rate, self.rng)


def _still(seconds: float) -> Floats:
    return np.zeros((round(seconds / STEP) + 1, 6))


def _chained(parts: list[Floats]) -> Floats:
    """Each part goes on from where the one before it ended."""
    origins = np.cumsum([np.zeros(6)] + [part[-1] for part in parts[:-1]], axis=0)
    return np.concatenate([part + origin for part, origin in zip(parts, origins, strict=True)])
