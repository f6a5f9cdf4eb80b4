"""Fit the weights of flickcue.core.evidence to public data sets, and print them.

    PYTHONPATH=benchmarks python training/fit_evidence.py SETS

SETS is a folder as benchmarks/scenes.py describes it. The weights are also fitted without each set in turn,
so that a set can be scored by weights that never saw it; sets whose names start alike count as one.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scenes
from scipy.optimize import minimize
from scipy.special import expit

from flickcue import Recognizer, Recording, Spotter
from flickcue.core.evidence import COMPLAINTS, Cues
from flickcue.core.history import TICK
from flickcue.core.judge import Candidate
from flickcue.core.repertoire import Example
from flickcue.core.spotter import LONGER_BONUS
from flickcue.files import Collection, Item
from flickcue.simulate import DVD_COMMANDS, Event, Person

LESSONS = 12
EVERYDAY_STRETCHES, STRETCH_SECONDS = 10, 150
# What each mistake costs beside a missed gesture.
BUTTON_COSTS = {"right": 1.0, "wrong": 2.0, "untaught": 0.45, "everyday": 4.0}  # per take
STREAM_COSTS = {"right": 1.0, "wrong": 1.0, "everyday": 0.04}  # per gesture; for everyday motion, per hour
HOPELESS_SHARE = 0.05  # some takes are slips or mislabelled, and no threshold should bend to take them in


class Look(NamedTuple):
    kind: str
    weight: float
    cues: Cues
    start: int = 0  # ticks, for looks at a stream
    end: int = 0


class Listener(Spotter):
    """Keeps every candidate, and fires none."""

    def candidates(self, stream: Recording) -> list[Candidate]:
        self.heard: list[Candidate] = []
        self.push(stream)
        return self.heard

    def _consider(self, candidate: Candidate) -> list:
        self.heard.append(candidate)
        return []


def presses(gestures: Collection, everyday: dict[str, list[Recording]]) -> Iterator[list[Look]]:
    rng = np.random.default_rng(0)
    for takes, size in ((2, 5), (2, 5), (1, 5), (2, 1), (1, 1)):
        for lesson in scenes.lessons(gestures, rng, LESSONS, takes, size):
            model = Recognizer().fit(lesson.taught)
            ordinary = [
                scenes.ordinary(own, t, t.duration + 0.1, rng) for t in lesson.tests for own in everyday.values()
            ]
            for kind, group in (("right", lesson.tests), ("untaught", lesson.untaught), ("everyday", ordinary)):
                for take in group:
                    example = Example.of(take)
                    ranking, cues, _ = model.verdict(example, example.sensors)
                    outcome = "wrong" if kind == "right" and model.names_[ranking.gesture] != take.label else kind
                    yield [Look(outcome, BUTTON_COSTS[outcome] / len(group) / 5, cues)]


def streams(gestures: Collection, everyday: dict[str, list[Recording]]) -> Iterator[list[Look]]:
    rng = np.random.default_rng(0)
    for lesson in scenes.lessons(gestures, rng, LESSONS, takes=2, gestures=8, tests=6):
        model = Recognizer().fit(lesson.taught)
        for own in everyday.values():
            retimed = [scenes.retimed(take, 2 ** rng.uniform(-1, 1)) for take in lesson.tests[::4]]
            stream, events = scenes.spliced(lesson.tests + retimed, own, rng)
            yield heard(model, stream, events, 1 / len(events))
            for take in rng.choice(lesson.taught, EVERYDAY_STRETCHES):
                stretch = scenes.ordinary(own, take, STRETCH_SECONDS, rng)
                yield heard(model, stretch, [], 3600 / (EVERYDAY_STRETCHES * STRETCH_SECONDS))


def heard(model: Recognizer, stream: Recording, events: list[Event], share: float) -> list[Look]:
    looks = []
    for found in Listener(model.repertoire_, model.names_, model.leniency_).candidates(stream):
        middle, name = (found.start + found.end) / 2 * TICK, model.names_[found.gesture]
        right = any(event.start <= middle <= event.end and event.label == name for event in events)
        kind = "right" if right else "wrong" if events else "everyday"
        looks.append(Look(kind, STREAM_COSTS[kind] * share, found.verdict.cues, found.start, found.end))
    return looks


def contenders(looks: list[Look], weights: np.ndarray) -> list[Look]:
    """Of looks that overlap, only the best can fire. The best right one stays in any case, to be learnt from."""
    if len(looks) < 2:
        return looks
    starts, ends = np.array([(look.start, look.end) for look in looks]).T
    worth = np.array([look.cues for look in looks]) @ weights + LONGER_BONUS * np.log(ends - starts + 1)
    right = np.array([look.kind == "right" for look in looks])
    common = np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)
    beaten = (common > 0.3 * np.minimum.outer(ends - starts, ends - starts)) & (worth > worth[:, None])
    return [
        look for look, lost in zip(looks, (beaten & (right | ~right[:, None])).any(axis=1), strict=True) if not lost
    ]


def fitted(groups: list[list[Look]], unused: tuple[str, ...]) -> Cues:
    """Logistic regression. Every complaint costs something, even where these sets happen not to need it."""
    bounds = [
        (0, 0) if name in unused else (None, -1.0) if name in ("rival", *COMPLAINTS) else (None, None)
        for name in Cues._fields
    ]
    weights = np.array(Cues(base=0, shape=-15))
    for _ in range(3):
        looks = [look for group in groups for look in contenders(group, weights)]
        signs = np.array([1 if look.kind == "right" else -1 for look in looks])
        shares = np.array([look.weight for look in looks])
        data = signs[:, None] * np.array([look.cues for look in looks]), shares / shares[signs > 0].sum(), signs > 0
        weights = minimize(loss, weights, data, jac=True, bounds=bounds).x
    return Cues(*weights.round(1).tolist())


def loss(weights: np.ndarray, cues: np.ndarray, shares: np.ndarray, right: np.ndarray) -> tuple[float, np.ndarray]:
    chance = expit(cues @ weights)
    floored = chance + HOPELESS_SHARE * right + 1e-12
    slope = -(shares * chance * (1 - chance) / floored) @ cues
    return -shares @ np.log(floored) + 2e-5 * weights @ weights, slope + 4e-5 * weights


def simulated() -> Collection:
    """People far steadier than those in the public sets, whose near misses must not pass either."""
    people = [Person(seed, gyro=seed % 2 == 0) for seed in range(LESSONS)]
    takes = [(person.gesture(name), user) for user, person in enumerate(people) for name in [*DVD_COMMANDS] * 8]
    return Collection([Item(take, str(user), "", "") for take, user in takes])


def main(folder: Path) -> None:
    gesture_sets, everyday = scenes.data_sets(folder)
    cut = {name: each for name, each in gesture_sets.items() if not each.streams} | {"simulated": simulated()}
    for title, collect, unused in (("BUTTON", presses, ("before", "after")), ("STREAM", streams, ())):
        found = {name: list(collect(each, everyday)) for name, each in cut.items()}
        for without in (None, *sorted({name.split("_")[0] for name in cut})):
            groups = [group for name in cut if name.split("_")[0] != without for group in found[name]]
            print(f"{title} = {fitted(groups, unused)}" + (f"  # without {without}" if without else ""), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
