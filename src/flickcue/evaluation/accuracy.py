"""How often a method names the right gesture for a cut take."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from flickcue.core.errors import FlickcueError
from flickcue.core.recording import Recording
from flickcue.evaluation.episodes import Episode
from flickcue.evaluation.intervals import Estimate, Tally, share
from flickcue.evaluation.pool import Pool


class Method(Protocol):
    """Anything with scikit-learn's `fit` and `predict` that takes recordings. With `spot`, it is tried on streams."""

    def fit(self, takes: list[Recording], labels: list[str], /) -> Any: ...
    def predict(self, takes: list[Recording], /) -> Iterable[Any]: ...


class Answer(NamedTuple):
    row: int  # the take's place in the pool
    gesture: str
    predicted: str


@dataclass(frozen=True)
class Accuracy:
    right: Estimate
    episodes: int
    answers: Counter[Answer]  # how often each was given

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """For each gesture, how often it was taken for each."""
        counts: dict[str, dict[str, int]] = {}
        for (_, gesture, predicted), count in self.answers.items():
            row = counts.setdefault(gesture, {})
            row[predicted] = row.get(predicted, 0) + count
        return counts


@dataclass(frozen=True, eq=False)
class Trial:
    """One method on one list of episodes."""

    method: Method
    pool: Pool
    episodes: list[Episode]

    def calls(self) -> list[Callable[[], Any]]:
        """One for each episode. Each holds only its own takes, so that little travels to a worker."""
        takes = self.pool.takes
        return [partial(_predict, self.method, takes(each.taught), takes(each.tested)) for each in self.episodes]

    def outcome(self, predictions: Sequence[list[str]]) -> Accuracy:
        answers: Counter[Answer] = Counter()
        tallies = []
        for episode, predicted in zip(self.episodes, predictions, strict=True):
            truth = self.pool.labels[episode.tested]
            answers.update(map(Answer, episode.tested.tolist(), truth.tolist(), predicted))
            tallies.append(Tally(episode.user, int(np.sum(truth == predicted)), len(truth)))
        return Accuracy(share(tallies, len({answer.row for answer in answers})), len(self.episodes), answers)


def taught(method: Method, takes: list[Recording]) -> Any:
    """A fresh copy of `method` that has seen `takes` and nothing else."""
    model = deepcopy(method)
    model.fit(takes, [str(take.label) for take in takes])
    return model


def _predict(method: Method, takes: list[Recording], tests: list[Recording]) -> list[str]:
    predicted = [str(label) for label in taught(method, takes).predict([test.labelled(None) for test in tests])]
    if len(predicted) != len(tests):
        raise FlickcueError(f"{type(method).__name__}.predict gave {len(predicted)} labels for {len(tests)} takes.")
    return predicted
