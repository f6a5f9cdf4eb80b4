"""Advice on a gesture set, from its takes and its calibration."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from flickcue.core.evidence import TYPICAL_SPREAD
from flickcue.core.recognizer import Recognizer
from flickcue.core.recording import Singles

Kind = Literal["odd take", "confusable", "like everyday", "more takes", "good"]  # the most urgent first

# Distances between takes.
UNLIKE = -0.2  # takes of one gesture are seldom further apart
LOOSE = -0.4
ODD_BY = 0.25
CONFUSABLE_BY = 0.12

DISTINCT = 1.75
NEWEST = 6  # takes of each gesture that are looked at


@dataclass(frozen=True, slots=True)
class Advice:
    gesture: str
    kind: Kind
    message: str
    take: int | None = None  # counts the takes given to `fit`, from 0


def review(model: Recognizer, only: str | None = None) -> list[Advice]:
    """At least one piece of advice for each gesture, or for `only` that one, the most urgent first."""
    model.require_taught()
    advice = []
    for gesture, name in enumerate(model.names_):
        if only in (None, name):
            advice += list(_warnings(model, gesture)) or [Advice(name, "good", f"{name} is good.")]
    return sorted(advice, key=lambda piece: get_args(Kind).index(piece.kind))


def _warnings(model: Recognizer, gesture: int) -> Iterator[Advice]:
    gallery, name = model.repertoire_.gallery(), model.names_[gesture]
    gestures = gallery.gestures[: len(model.repertoire_.takes)]
    own = np.flatnonzero(gestures == gesture).tolist()
    newest = own[-NEWEST:]
    distances = np.array([gallery.distances(gallery.takes[take])[: len(gestures)] for take in newest])
    distances[range(len(newest)), newest] = np.inf
    fellows = distances[:, own].min(axis=1)
    yield from _about_takes(name, own, fellows)

    usual = TYPICAL_SPREAD if gallery.spread is None else gallery.spread
    spread = usual if len(own) == 1 else (usual + np.median(fellows)) / 2
    spread = min(spread, UNLIKE)  # past that a take is odd, which is no sign that two gestures are alike
    rivals = np.where(gestures == gesture, np.inf, distances.min(axis=0))
    if rivals.min() < spread + CONFUSABLE_BY:
        rival = model.names_[gestures[rivals.argmin()]]
        advice = "Give one of them another direction or an extra stroke; size and speed do not tell them apart."
        yield Advice(name, "confusable", f"{name} will be confused with {rival}. {advice}")

    advice = "Add a stroke or a twist, or make it brisker if you can. With a button it is fine."
    if fired := model.calibration.fired[gesture]:
        times = "once" if fired == 1 else f"{fired} times"
        message = f"{name} is too like your ordinary movement (it matched {times}), so it is held strictly."
        yield Advice(name, "like everyday", f"{message} {advice}")
    elif not model.everyday_ and _easily_imitated(model, newest):
        message = f"{name} is too like walking, reaching and other ordinary movement, and may fire by accident."
        yield Advice(name, "like everyday", f"{message} {advice} Calibrating would tell for sure.")


def _about_takes(name: str, own: list[int], fellows: Singles) -> Iterator[Advice]:
    """`fellows` has the distance from each of the newest takes to the nearest other."""
    worst = int(fellows.argmax())
    if len(own) == 1:
        yield Advice(name, "more takes", f"One more take of {name} would help: a second nearly halves the errors.")
    elif len(own) == 2 and fellows[0] > UNLIKE:
        yield Advice(
            name, "odd take", f"The two takes of {name} are unlike each other. A third will show which is off."
        )
    elif fellows[worst] > max(UNLIKE, np.median(fellows) + ODD_BY):
        number = len(own) - len(fellows) + worst
        message = f"Take {number + 1} of {name} is unlike the others. Forget that take, unless you do it both ways."
        yield Advice(name, "odd take", message, own[number])
    elif len(own) < NEWEST and np.median(fellows) > LOOSE:
        yield Advice(name, "more takes", f"One more take of {name} would help: it varies quite a bit.")


def _easily_imitated(model: Recognizer, takes: list[int]) -> bool:
    """Simple, gentle gestures without a gyroscope are the ones that fire in real everyday recordings."""
    gallery = model.repertoire_.gallery(cut=False)
    own = [gallery.takes[take] for take in takes]
    distinct = np.mean([10 * take.intricacy + 0.4 * np.log(take.measures.accel + 0.1) for take in own])
    return bool(distinct + 1.2 * gallery.sensors.gyro < DISTINCT)
