"""Advice on a gesture set, from its takes alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from flickcue.core.gallery import Gallery
from flickcue.core.recognizer import Recognizer

Kind = Literal["odd take", "confusable", "like everyday", "more takes", "good"]
URGENCY: tuple[Kind, ...] = ("odd take", "confusable", "like everyday", "more takes", "good")

ODD_BY = 0.35  # further from its fellows than they are from each other
CONFUSABLE_BY = 0.2  # a rival no further than this beyond the gesture's own spread
IMITATED_FROM = 0.1
TAKES_LOOKED_AT = 8  # the newest, of each gesture


@dataclass(frozen=True, slots=True)
class Advice:
    gesture: str
    kind: Kind
    message: str
    take: int | None = None  # counts the takes given to `fit`, from 0


def review(model: Recognizer, only: str | None = None) -> list[Advice]:
    """At least one piece of advice for each gesture, the most urgent first."""
    model.require_taught()
    gallery = model.repertoire_.gallery()
    advice = []
    for gesture, name in enumerate(model.names_):
        if only in (None, name):
            advice += list(_warnings(model, gallery, gesture)) or [Advice(name, "good", f"{name} is good.")]
    return sorted(advice, key=lambda piece: URGENCY.index(piece.kind))


def _warnings(model: Recognizer, gallery: Gallery, gesture: int) -> Iterator[Advice]:
    name, own = model.names_[gesture], np.flatnonzero(gallery.gestures == gesture)
    if len(own) == 1:
        yield Advice(name, "more takes", f"One more take of {name} would help: a second about halves the errors.")
