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
import worlds
from scipy.optimize import minimize
from scipy.special import expit

from flickcue import Recognizer, Recording, Spotter
from flickcue.core.arbiter import LONGER_BONUS
from flickcue.core.evidence import COMPLAINTS, Cues
from flickcue.core.history import TICK
from flickcue.core.judge import SHARED_EDGE, Candidate
from flickcue.core.scanner import Proposal
from flickcue.files import Collection, Item
from flickcue.simulate import DVD_COMMANDS, Event, Person

LESSONS = 12
EVERYDAY_STRETCHES, STRETCH_SECONDS = 10, 150
# What each mistake costs beside a missed gesture.
BUTTON_COSTS = {"right": 1.0, "wrong": 2.0, "untaught": 0.9, "everyday": 4.0}  # per take
STREAM_COSTS = {"right": 1.0, "wrong": 0.4, "everyday": 0.04}  # per gesture; for everyday motion, per hour
# Every complaint costs something, even where these sets happen not to need it.
BOUNDS = dict.fromkeys(("rival", *COMPLAINTS), (None, -1)) | {"slower": (None, -2), "faster": (None, -2)}
# Takes made one after another are more alike than tomorrow's will be, which these sets cannot show.
BOUNDS |= {"spread": (0, 2)}
BUTTON_BOUNDS = BOUNDS | dict.fromkeys(("outline", "before", "after"), (0, 0))
# Gentle gestures must stay usable. People expect every gesture to work when they are calm, and none to fire when
# they jog; few sets have the gestures that jogging imitates, so those weights are not left to the data alone.
STREAM_BOUNDS = BOUNDS | {"gentle": (-1.5, 0), "before": (None, -6), "after": (None, -4), "imitating": (None, -7)}
EARLY_SHARE = 0.4
HOPELESS_SHARE = 0.05  # some takes are slips or mislabelled, and no threshold should bend to take them in


class Look(NamedTuple):
    kind: str
    weight: float
    cues: Cues
    start: int = 0  # ticks, for looks at a stream
    end: int = 0
    explained: float = 1.0


class Listener(Spotter):
    """Keeps every candidate, and fires none."""

    def candidates(self, stream: Recording) -> list[Candidate]:
        self.heard: list[Candidate] = []
        self.push(stream)
        return self.heard

    def _look_at(self, proposal: Proposal) -> None:
        self.heard += filter(None, [self._judged(proposal)])


def presses(gestures: Collection, everyday: dict[str, list[Recording]]) -> Iterator[list[Look]]:
    rng = np.random.default_rng(0)
    for takes, size in ((2, 5), (2, 5), (1, 5), (4, 5), (2, 1), (1, 1)):
        for lesson in scenes.lessons(gestures, rng, LESSONS, takes, size):
            model = Recognizer().fit(lesson.taught)
            ordinary = [
                scenes.ordinary(own, t, t.duration + 0.1, rng) for t in lesson.tests for own in everyday.values()
            ]
            for kind, group in (("right", lesson.tests), ("untaught", lesson.untaught), ("everyday", ordinary)):
                for take in group:
                    ranking, cues, _ = model.verdict(take)[0]
                    outcome = "wrong" if kind == "right" and model.names_[ranking.gesture] != take.label else kind
                    yield [Look(outcome, BUTTON_COSTS[outcome] / len(group) / 6, cues)]


def streams(gestures: Collection, everyday: dict[str, list[Recording]]) -> Iterator[list[Look]]:
    rng = np.random.default_rng(0)
    counts = {2: LESSONS, 1: LESSONS // 2, 4: LESSONS // 3}  # by takes of each gesture
    for lesson in [one for takes, count in counts.items() for one in scenes.lessons(gestures, rng, count, takes, 8, 6)]:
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
        if kind == "right" or found.verdict.odds > -12:  # the rest weigh nothing in the fit, and would slow it down
            looks.append(
                Look(kind, STREAM_COSTS[kind] * share, found.verdict.cues, found.start, found.end, found.explained)
            )
    return looks


def contenders(looks: list[Look], weights: np.ndarray) -> list[Look]:
    """Of looks that overlap, only the best can fire. The best right one stays in any case, to be learnt from.

    A look that loses only to a much later one counts in part: the spotter does not always wait that long.
    """
    if len(looks) < 2:
        return looks
    starts, ends = np.array([(look.start, look.end) for look in looks]).T
    worth = np.array([look.cues for look in looks]) @ weights + LONGER_BONUS * np.log(
        [look.explained for look in looks]
    )
    right = np.array([look.kind == "right" for look in looks])
    common = np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)
    beaten = (common > SHARED_EDGE * np.minimum.outer(ends - starts, ends - starts)) & (worth > worth[:, None])
    beaten &= right | ~right[:, None]
    soon = right[:, None] | (ends - ends[:, None] < 0.2 / TICK)
    shares = np.where(beaten.any(axis=1), EARLY_SHARE * ~(beaten & soon).any(axis=1), 1)
    return [look._replace(weight=share * look.weight) for look, share in zip(looks, shares, strict=True) if share]


def fitted(groups: list[list[Look]], limits: dict[str, tuple]) -> Cues:
    """Logistic regression, within bounds."""
    bounds = [limits.get(name, (None, None)) for name in Cues._fields]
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


def steady() -> Collection:
    """People far steadier than those in the public sets, whose near misses must not pass either."""
    people = [Person(seed, gyro=seed % 2 == 0) for seed in range(LESSONS)]
    takes = [(person.gesture(name), user) for user, person in enumerate(people) for name in [*DVD_COMMANDS] * 8]
    return Collection([Item(take, str(user), "", "") for take, user in takes])


def invented(kind: str) -> Collection:
    """Invented gestures of one kind. Few public sets have flicks and shakes, which ordinary movement imitates best."""
    rng, items = np.random.default_rng(0), []
    for user in range(LESSONS):
        world = worlds.World(rng)
        world.gyro, world.gravity, world.stray, world.rattle = user % 3 == 0, True, 0.05, 0.1
        world.sloppiness, world.looseness = 0.7 * world.sloppiness, 0.5 * world.looseness
        for number in range(16):
            gesture = world.in_own_style(
                worlds.invented(rng, rng.choice([kind, "flick", "drawing"], p=[0.6, 0.2, 0.2]))
            )
            items += [Item(world.take(gesture).labelled(str(number)), str(user), "", "") for _ in range(8)]
    return Collection(items)


def simulated_sets() -> dict[str, Collection]:
    return {"simulated_steady": steady()} | {f"simulated_{kind}": invented(kind) for kind in ("flick", "shake")}


def main(folder: Path) -> None:
    gesture_sets, everyday = scenes.data_sets(folder)
    cut = {name: each for name, each in gesture_sets.items() if not each.streams} | simulated_sets()
    for title, collect, limits in (("BUTTON", presses, BUTTON_BOUNDS), ("STREAM", streams, STREAM_BOUNDS)):
        found = {name: list(collect(each, everyday)) for name, each in cut.items()}
        for without in (None, *sorted({name.split("_")[0] for name in cut})):
            groups = [group for name in cut if name.split("_")[0] != without for group in found[name]]
            print(f"{title} = {fitted(groups, limits)}" + (f"  # without {without}" if without else ""), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
