"""Takes of poses and dials, made into what the engine follows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from flickcue.core import limits
from flickcue.core.building.training_set import TrainingSet
from flickcue.core.errors import RecordingError
from flickcue.core.kinds import check_dials
from flickcue.core.recording import Floats, Recording
from flickcue.core.samples import usable
from flickcue.core.sensors import Channels, gyro_offset
from flickcue.core.takes import recordings
from flickcue.core.turning.holds import TaughtHold, find_hold
from flickcue.core.turning.slow_motion import angles, units
from flickcue.core.turning.sweeps import TaughtSweep, find_sweep
from flickcue.engine.calls.turning import measure_turns
from flickcue.engine.constants import (
    AROUND_SWEEP,
    HYSTERESIS,
    LEAST_GRAVITY,
    LEAST_WOBBLE,
    LONGEST_HOLD,
    LONGEST_RECORDING,
    MOST_SAMPLED,
    RADIUS_SHARE,
    SAME_POSTURE,
    WIDEST_RADIUS,
    WOBBLE_OVER_TREMOR,
)
from flickcue.engine.model import Model
from flickcue.engine.signals.samples import Presence
from flickcue.engine.structs import Array, fields_of, new_array
from flickcue.engine.turning.dials import Dial
from flickcue.engine.turning.poses import NO_POSE, Pose
from flickcue.engine.turning.turns import Turn

Found = TypeVar("Found", TaughtHold, TaughtSweep)


class PosesAndDials:
    """The poses and dials of a recogniser. Each take of a pose adds a position; a dial is its latest sweep."""

    def __init__(
        self,
        poses: Iterable[Recording] = (),
        dials: Iterable[Recording] = (),
        gestures: Sequence[Recording] = (),
        everyday: Sequence[Recording] = (),
    ) -> None:
        holds, sweeps = _learnt(poses, "pose", hold_in), _learnt(dials, "dial", sweep_in)
        self.pose_names = list(dict.fromkeys(name for name, _ in holds))
        self.sweeps = dict(sweeps)
        self.dial_names = list(self.sweeps)
        check_dials(len(self.dial_names))
        self.usual_up = _usual_up(gestures, everyday) if holds else None
        self.poses = self._poses(holds)
        self.dials = new_array(Dial, len(self.sweeps))
        for number, sweep in enumerate(self.sweeps.values()):
            self.dials[number] = tuple(getattr(sweep, field) for field in fields_of(Dial))
        # A hold is a longer rest than the ends of a sweep, so it shows the offset better.
        offsets = _offsets(holds) or _offsets(sweeps)
        if self and not offsets:  # neither shows a rest, so ask the ends of the gestures' takes
            offsets = [gyro_offset([usable(take) for take in gestures]).astype(np.float64)]
        self.gyro_offset = np.median(offsets, axis=0) if offsets else np.zeros(3)
        self._turns: dict[bool, tuple[Array[Turn], dict[str, set[int]]]] = {}

    def __bool__(self) -> bool:
        return bool(self.pose_names or self.dial_names)

    def takes_of(self, pose: str) -> Array[Pose]:
        own: Any = self.poses["label"] == self.pose_names.index(pose)
        return cast("Array[Pose]", self.poses[own])

    def added_to(self, model: Model, taught: TrainingSet | None) -> Model:
        """A stream's model of the `taught` gestures, with these poses and dials. Its settings are changed."""
        settings = model.settings
        settings.gyro_at_rest[:] = self.gyro_offset
        settings.usual_up[:] = 0 if self.usual_up is None else self.usual_up
        turns = self.turns_of(taught, bool(settings.gyro))[0] if self.dial_names else model.turns
        return model._replace(poses=self.poses, dials=self.dials, turns=turns)

    def turns_of(self, taught: TrainingSet | None, gyro: bool) -> tuple[Array[Turn], dict[str, set[int]]]:
        """The Model's `turns`, and for each pose the gestures that enter or leave it."""
        if taught is None:
            return new_array(Turn, 0), defaultdict(set)
        if gyro not in self._turns:
            self._turns[gyro] = self._measured(taught, gyro)
        return self._turns[gyro]

    def faults(self, given: Channels) -> list[str]:
        """What a stream with the `given` channels cannot show, in the user's words."""
        if self and given.gravity == Presence.ABSENT:
            return ["this shows no gravity, so poses and dials cannot work: send the acceleration with gravity in it"]
        blind = [name for name, sweep in self.sweeps.items() if sweep.vertical and not given.gyro]
        return [f"{name} turns about the vertical, which cannot be seen with no gyroscope" for name in blind]

    def _measured(self, taught: TrainingSet, gyro: bool) -> tuple[Array[Turn], dict[str, set[int]]]:
        """Of a gesture's takes, the one that is most like a turn counts, so that none like it is held back."""
        dials, crossed = len(self.dials), defaultdict(set)
        turns, own = new_array(Turn, taught.gesture_count * dials), new_array(Turn, dials)
        turns[:] = (np.inf, np.inf)
        for take in taught.takes:
            pose = measure_turns(take.rows, take.start, take.end, gyro, self.poses, self.dials, own)
            if pose != NO_POSE and take.summary.tilt.found:
                crossed[self.pose_names[self.poses[pose].label]].add(take.gesture)
            for field in fields_of(Turn):
                least = turns[field][take.gesture * dials : (take.gesture + 1) * dials]
                np.minimum(least, own[field], out=least)
        return turns, crossed

    def _poses(self, holds: list[tuple[str, TaughtHold]]) -> Array[Pose]:
        poses = new_array(Pose, len(holds))
        usual = [] if self.usual_up is None else [self.usual_up]
        for number, (name, hold) in enumerate(holds):
            others = np.reshape([other.up for label, other in holds if label != name] + usual, (-1, 3))
            apart = angles(others, hold.up)
            radius = min(RADIUS_SHARE * apart[apart > SAME_POSTURE].min(initial=np.pi), WIDEST_RADIUS)
            pose = poses[number]
            pose.label, pose.up[:] = self.pose_names.index(name), hold.up
            pose.radius, pose.release = (
                radius,
                radius + max((HYSTERESIS - 1) * radius, min(2 * hold.tremor, radius / 2)),
            )
            pose.wobble = max(LEAST_WOBBLE, WOBBLE_OVER_TREMOR * hold.tremor)
        return poses


def hold_in(take: Recording, name: str = "The take") -> TaughtHold:
    """Raises a RecordingError that starts with `name` unless `take` can be taught as a pose."""
    return _found(find_hold, take, f"{name} cannot be taught as a pose", limits.MAX_TAKE_SECONDS)


def sweep_in(take: Recording, name: str = "The take") -> TaughtSweep:
    """Raises a RecordingError that starts with `name` unless `take` can be taught as a dial."""
    return _found(find_sweep, take, f"{name} cannot be taught as a dial", limits.MAX_TAKE_SECONDS)


def cut_posture(kind: str, recording: Recording, name: str = "The recording") -> Recording:
    """The take of a "pose" or a "dial" in a recording that may be longer."""
    refusal, recording = f"{name} cannot be taught as a {kind}", usable(recording)
    if kind == "pose":
        hold = _found(find_hold, recording, refusal, LONGEST_RECORDING)
        return recording.between(hold.start, min(hold.end, hold.start + LONGEST_HOLD))
    sweep = _found(find_sweep, recording, refusal, LONGEST_RECORDING)
    return recording.between(sweep.start - AROUND_SWEEP, sweep.end + AROUND_SWEEP)


def _found(find: Callable[[Recording], Found], take: Recording, refusal: str, most_seconds: float) -> Found:
    if take.covered > most_seconds:
        raise RecordingError(f"{refusal}: too long ({take.covered:,.1f} s, and the limit is {most_seconds:g} s).")
    try:
        return find(take)
    except RecordingError as error:
        raise RecordingError(f"{refusal}: {error}.") from None


def _learnt(takes: Iterable[Recording], kind: str, learn: Callable[[Recording, str], Found]) -> list[tuple[str, Found]]:
    learnt = []
    for number, take in enumerate(recordings(takes), 1):
        if take.label is None:
            raise RecordingError(f'Take {number} of the {kind}s has no label. Give it one: take.labelled("name").')
        learnt.append((take.label, learn(take, f"Take {number} ({take.label})")))
    return learnt


def _offsets(learnt: list[tuple[str, Found]]) -> list[Floats]:
    return [found.gyro_offset for _, found in learnt if found.gyro_offset is not None]


def _usual_up(gestures: Sequence[Recording], everyday: Sequence[Recording]) -> Floats | None:
    """The commonest tilt in ordinary movement or, with none recorded, at the start of the gestures."""
    readings = np.concatenate(
        [np.empty((0, 3)), *([each.accel for each in everyday] or [t.accel[:3] for t in gestures])]
    )
    readings = readings[:: len(readings) // MOST_SAMPLED + 1]
    sizes = np.linalg.norm(readings, axis=1)
    ups = units(readings[np.isfinite(sizes) & (sizes > LEAST_GRAVITY)])
    if len(ups) <= len(readings) / 2:
        return None
    near = ups @ ups.T > math.cos(SAME_POSTURE)
    return units(ups[near[near.sum(axis=1).argmax()]].mean(axis=0))
