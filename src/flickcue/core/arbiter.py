"""Of all the looks at one movement, which fires, and which is worth explaining as a near miss."""

import math

from flickcue.core.evidence import Verdict
from flickcue.core.history import TICK
from flickcue.core.judge import Candidate
from flickcue.core.repertoire import Repertoire

# In log odds.
LONGER_BONUS = 7.0  # per e-fold of length: a gesture beats the shorter ones that it contains
STRAIGHT_AFTER = 3.0  # needed by what follows a gesture with hardly a pause; most of that is its tail
RAN_ON = 13.0  # lost by what turns out to be the start of a longer movement, out of calm
NEAR = -5.0

# In ticks.
RETURN_WITHIN = round(1.0 / TICK)
NO_PAUSE = round(0.25 / TICK)
LONG_WAIT = round(0.3 / TICK)

UNBROKEN = 0.6  # movement just after a gesture, beside its own, that leaves no room for a pause
MOST_OPEN_MISSES = 32


class Arbiter:
    def __init__(self, repertoire: Repertoire, explain: bool) -> None:
        self._repertoire, self._explain = repertoire, explain
        self.held: Candidate | None = None  # would fire, unless something better covers it
        self.misses: list[Candidate] = []  # would be explained, unless they turn out to be part of a gesture
        self.to_fire: list[Candidate] = []
        self.missed: list[Candidate] = []
        self._fired: Candidate | None = None
        self._ran_on = 0.0

    @property
    def last_end(self) -> int:
        """The tick at which the latest gesture ended."""
        return self._fired.end if self._fired else 0

    def offer(self, candidate: Candidate) -> None:
        fired = self._fired
        if candidate.verdict.odds < NEAR or self._is_way_back(candidate):
            return
        if fired and _shakes_on(fired, candidate):
            self._fired = fired._replace(end=max(fired.end, candidate.end))
            return
        if fired and (candidate.overlaps(fired) or _repeats_too_soon(fired, candidate)):
            return
        if candidate.verdict.odds <= 0:
            self._keep_miss(candidate)
        elif self.held and candidate.overlaps(self.held):
            if _worth(candidate) > _worth(self.held):
                self.held, self._ran_on = candidate, 0.0
        elif not self._is_tail(candidate):
            self.release()
            self.held, self._ran_on = candidate, 0.0

    def wait(self, tick: int, still_moving: float) -> None:
        """Keep holding. What the hand does meanwhile is evidence too."""
        if self.held and tick - self.held.end >= LONG_WAIT:
            self._ran_on = RAN_ON * max(still_moving - self.held.verdict.cues.before**2, 0)

    def release(self) -> None:
        held, self.held = self.held, None
        if held and held.verdict.odds > self._ran_on:
            self._fired = held
            self.to_fire.append(held)
            self.misses = [miss for miss in self.misses if not miss.overlaps(held)]
        elif held:
            ranking, cues, odds = held.verdict
            self._keep_miss(held._replace(verdict=Verdict(ranking, cues._replace(after=1), odds - self._ran_on)))

    def give_up_misses(self) -> None:
        """The movement is over. It gets one explanation, however many of its parts came close."""
        self.missed += [max(self.misses, key=_worth)] if self.misses else []
        self.misses = []

    def settled(self) -> tuple[list[Candidate], list[Candidate]]:
        """Hand over what is to fire, and what was missed."""
        settled, self.to_fire, self.missed = (self.to_fire, self.missed), [], []
        return settled

    def _is_tail(self, candidate: Candidate) -> bool:
        last = self.held or self._fired
        return last is not None and candidate.start < last.end + NO_PAUSE and candidate.verdict.odds < STRAIGHT_AFTER

    def _is_way_back(self, candidate: Candidate) -> bool:
        last = self.held or self._fired
        if not last or last.gesture == candidate.gesture or candidate.overlaps(last):
            return False
        soon = candidate.start <= last.end + RETURN_WITHIN
        return soon and candidate.gesture == self._repertoire.way_back(last.take)

    def _keep_miss(self, candidate: Candidate) -> None:
        if self._explain:
            self.misses.append(candidate)
        if len(self.misses) > MOST_OPEN_MISSES:
            self.give_up_misses()


def _shakes_on(fired: Candidate, candidate: Candidate) -> bool:
    """A shake that lasts longer than it was taught is still one shake."""
    unbroken = candidate.start < fired.end + NO_PAUSE and fired.verdict.cues.after > UNBROKEN
    return unbroken and candidate.gesture == fired.gesture and candidate.verdict.odds > 0


def _repeats_too_soon(fired: Candidate, candidate: Candidate) -> bool:
    return candidate.gesture == fired.gesture and candidate.start < fired.end - NO_PAUSE / 4


def _worth(candidate: Candidate) -> float:
    return candidate.verdict.odds + LONGER_BONUS * math.log(candidate.explained)
