"""What an evaluation found."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from flickcue.evaluation.accuracy import Accuracy
from flickcue.evaluation.intervals import Estimate
from flickcue.evaluation.plan import Condition
from flickcue.evaluation.pool import Pool
from flickcue.evaluation.spotting import Spotting

MOST_MISSED = 10


class Miss(NamedTuple):
    row: int  # the take's place in the pool
    origin: str
    gesture: str
    taken_for: str  # most often
    missed: int
    tested: int


@dataclass(frozen=True)
class Evaluation:
    pool: Pool
    accuracy: dict[Condition, Accuracy]
    spotting: dict[Condition, Spotting]
    methods: list[str]
    settings: dict[str, Any]
    notes: list[str]

    @property
    def protocols(self) -> list[str]:
        """Those that were run on cut takes, in order."""
        return list(dict.fromkeys(condition.protocol for condition in self.accuracy))

    def results(self) -> list[dict[str, Any]]:
        """One flat record for each method, protocol and number of takes. Shares run from 0 to 1."""
        cut = [
            condition._asdict() | flat(accuracy=each.right, episodes=each.episodes, tests=each.answers.total())
            for condition, each in self.accuracy.items()
        ]
        return cut + [condition._asdict() | flat(**asdict(each)) for condition, each in self.spotting.items()]

    def most_missed(self, method: str) -> list[Miss]:
        """The takes that `method` missed most reliably, over all protocols: 9 of 10 ranks above 1 of 1."""
        tested: Counter[int] = Counter()
        mistakes: dict[int, Counter[str]] = {}
        for condition, accuracy in self.accuracy.items():
            for (row, gesture, predicted), count in accuracy.answers.items() if condition.method == method else ():
                tested[row] += count
                if predicted != gesture:
                    mistakes.setdefault(row, Counter())[predicted] += count
        labels = self.pool.labels
        misses = [
            Miss(
                row,
                self.pool.short_origin(row),
                str(labels[row]),
                wrong.most_common(1)[0][0],
                wrong.total(),
                tested[row],
            )
            for row, wrong in mistakes.items()
        ]
        return sorted(misses, key=lambda miss: (-miss.missed / (miss.tested + 1), miss.row))[:MOST_MISSED]


def flat(**fields: Any) -> dict[str, Any]:
    """`fields`, with each estimate spread over NAME, NAME_low and NAME_high."""
    spread: dict[str, Any] = {}
    for name, value in fields.items():
        spread[name] = value
        if isinstance(value, Estimate):
            spread |= {name: value.value, f"{name}_low": value.low, f"{name}_high": value.high}
    return spread
