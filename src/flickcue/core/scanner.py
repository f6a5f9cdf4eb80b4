"""A cheap first look at a stream: subsequence time warping proposes where a take may just have ended."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flickcue.core.compiled import kernel
from flickcue.core.history import TICK, History, ticks_of
from flickcue.core.recording import Floats
from flickcue.core.repertoire import Repertoire
from flickcue.core.samples import Samples
from flickcue.core.signals import Singles, moving_part

Indices = NDArray[np.intp]

STRIDE = 2  # ticks in a step
STRETCH = 3  # a gesture may be this many times slower or faster than its take
LEAST_STEPS = 6
UNTIMED_SECONDS = (0.5, 1.2, 2.8)  # where a clock was only assumed, the take is tried at these durations
BASELINE_RATE = 0.15  # per step; what the baseline follows is gravity, not gesture
SOFTNESS = 0.4  # of a typical take's RMS; movement above it counts by its direction alone
STRETCH_COST = 0.08
# A perfect match scores 0 and stillness 1. Chance matches six channels less often than three.
LIMIT_WITH_GYRO, LIMIT_WITHOUT = 0.92, 0.78
HOLD = 3  # steps that a take's best score must stand before it is proposed
RIVAL_SLACK = 0.05
FAR = 1e6

# Rows of the table, which has a column for each step of each take, and STRETCH open columns before each take.
COSTS, TOTALS, AGES = 0, 4, 8  # each for the last four steps, in rotation
# Rows of the watch list, which has a column for each take.
LATEST, BEST, LENGTH, WAITED = range(4)


class Proposal(NamedTuple):
    start: int  # ticks
    end: int
    score: float


class Patterns:
    """The takes as the scanner sees a stream, end to end in one array."""

    def __init__(self, repertoire: Repertoire, gyro: bool, timed: bool) -> None:
        variants = [
            (take.gesture, _pattern(take.seen_by(gyro), seconds))
            for take in (*repertoire.takes, *repertoire.turned[: len(repertoire.takes)])
            for seconds in ((None,) if take.timed and timed else UNTIMED_SECONDS)
        ]
        sizes = np.sqrt([np.square(steps).reshape(-1, 2, 3).sum(axis=2).mean(axis=0) for _, steps in variants])
        self.softness = SOFTNESS * np.sqrt(np.median(sizes, axis=0) * sizes.min(axis=0)) + [0.02, 0.02]
        raw = np.concatenate([np.pad(steps, ((STRETCH, 0), (0, 0))) for _, steps in variants]).reshape(-1, 2, 3)
        soft = raw / np.sqrt(np.square(raw).sum(axis=2, keepdims=True) + self.softness[:, None] ** 2)
        self.steps = np.ascontiguousarray(soft.reshape(-1, 6).T, np.float32)
        lengths = np.array([STRETCH + len(steps) for _, steps in variants])
        self.ends = np.cumsum(lengths)
        self.gestures = np.array([gesture for gesture, _ in variants])
        parts = np.split(np.linalg.norm(self.steps, axis=0), self.ends[:-1])
        self.stillness = np.concatenate([np.cumsum(part) for part in parts]).astype(np.float32) + np.float32(1e-3)
        self.limit = LIMIT_WITH_GYRO if gyro else LIMIT_WITHOUT
        self.longest = int(lengths.max()) * STRIDE * TICK * STRETCH  # seconds that a match can last


class Scanner:
    def __init__(self, patterns: Patterns) -> None:
        self.baseline = np.full(3, np.nan)
        self.tick = 0
        self.use(patterns)

    def use(self, patterns: Patterns) -> None:
        """Look for these from here on."""
        self.patterns = patterns
        self.table = np.full((12, patterns.steps.shape[1]), FAR, np.float32)
        self.watch = np.full((4, len(patterns.ends)), FAR, np.float32)

    def advance(self, history: History, until: int) -> Proposal | None:
        """Step towards tick `until`, and stop early at a proposal."""
        p = self.patterns
        self.tick, start, end, score = _advance(
            history.accel, history.gyro, history.first, self.tick, until,
            p.steps, p.ends, p.stillness, p.softness, p.limit, self.baseline, self.table, self.watch,
        )  # fmt: skip
        return Proposal(start, end, score) if score < FAR else None

    def unripe(self) -> list[Proposal]:
        """What would be proposed if the stream stood still from here."""
        _, best, length, waited = self.watch
        ends = self.tick - STRIDE * waited
        waiting = np.flatnonzero(best < FAR)
        chosen = waiting[np.argsort(best[waiting])[:HOLD]]
        return [Proposal(int(ends[i] - STRIDE * length[i]), int(ends[i]), float(best[i])) for i in chosen]

    def has_rival(self, held: Proposal, gesture: int) -> bool:
        """Whether another gesture or a fuller match of this one, which would cover `held`, is under way or ripening."""
        p, slot = self.patterns, self.tick // STRIDE % 4
        age = (self.tick - held.start - 0.35 * (held.end - held.start)) / STRIDE
        totals, ages = self.table[TOTALS + slot], self.table[AGES + slot]
        return _has_rival(totals, ages, self.watch, p.ends, p.stillness, p.gestures, gesture, age, held.score)


def _pattern(samples: Samples, seconds: float | None) -> Floats:
    """(steps, 6) for the moving part of a take, at its own duration or stretched to `seconds`."""
    start, end = moving_part(*samples)
    scale = max(seconds or end - start, LEAST_STEPS * STRIDE * TICK) / (end - start)
    near = (samples.times > start - 1 / scale) & (samples.times < end + 1 / scale)
    near |= np.roll(near, 1) | np.roll(near, -1) if near.sum() > 1 else True
    turning = samples.gyro[near] if len(samples.gyro) else samples.gyro
    times, accel, gyro = ticks_of(Samples(samples.times[near] * scale, samples.accel[near], turning))
    steps, baseline = np.zeros((len(times) // STRIDE, 6)), np.full(3, np.nan)
    for step, features in enumerate(steps):
        _features(accel, gyro, STRIDE * step, baseline, features)
    middles = times[: len(steps) * STRIDE : STRIDE] + TICK / 2
    return steps[(middles >= start * scale) & (middles <= end * scale)]


@kernel
def _features(accel: Floats, gyro: Floats, at: int, baseline: Floats, out: Floats) -> None:
    for axis in range(3):
        value = (accel[at, axis] + accel[at + 1, axis]) / 2
        if np.isnan(baseline[axis]):
            baseline[axis] = value
        baseline[axis] += BASELINE_RATE * (value - baseline[axis])
        out[axis] = value - baseline[axis]
        out[3 + axis] = (gyro[at, axis] + gyro[at + 1, axis]) / 2 if len(gyro) else 0.0


@kernel
def _warp_step(features: Floats, softness: Floats, steps: Singles, ends: Indices, table: Singles, slot: int) -> None:
    """Extend every partial match by one step. Each way through a take counts each of its steps once."""
    a = 1 / np.sqrt(features[0] ** 2 + features[1] ** 2 + features[2] ** 2 + softness[0] ** 2)
    g = 1 / np.sqrt(features[3] ** 2 + features[4] ** 2 + features[5] ** 2 + softness[1] ** 2)
    ax, ay, az = np.float32(a * features[0]), np.float32(a * features[1]), np.float32(a * features[2])
    gx, gy, gz = np.float32(g * features[3]), np.float32(g * features[4]), np.float32(g * features[5])
    cost, total, age = table[COSTS + slot], table[TOTALS + slot], table[AGES + slot]
    for at in range(len(cost)):
        pushing = (steps[0, at] - ax) ** 2 + (steps[1, at] - ay) ** 2 + (steps[2, at] - az) ** 2
        cost[at] = np.sqrt(pushing + (steps[3, at] - gx) ** 2 + (steps[4, at] - gy) ** 2 + (steps[5, at] - gz) ** 2)
    one, two, three = (slot + 3) % 4, (slot + 2) % 4, (slot + 1) % 4
    cost1, total1, age1 = table[COSTS + one], table[TOTALS + one], table[AGES + one]
    cost2, total2, age2 = table[COSTS + two], table[TOTALS + two], table[AGES + two]
    total3, age3, fee = table[TOTALS + three], table[AGES + three], np.float32(STRETCH_COST)
    for at in range(len(cost) - 3):
        here = cost[at + 3]
        even, fast = total1[at + 2] + here, total1[at + 1] + cost[at + 2] + here + fee
        faster = total1[at] + cost[at + 1] + cost[at + 2] + here + np.float32(3) * fee
        slow = total2[at + 2] + (cost1[at + 3] + here + fee) * np.float32(0.5)
        slower = total3[at + 2] + (cost2[at + 3] + cost1[at + 3] + here) * np.float32(1 / 3) + fee
        ages = age1[at + 2], age1[at + 1], age1[at], age2[at + 2] + np.float32(1), age3[at + 2] + np.float32(2)
        best = min(min(even, fast), min(faster, min(slow, slower)))
        chosen = ages[0] if best == even else ages[1] if best == fast else ages[2] if best == faster else ages[3]
        total[at + 3], age[at + 3] = best, (ages[4] if best == slower else chosen) + np.float32(1)
    for take in range(len(ends)):
        opening = ends[take - 1] if take else 0
        for at in range(opening, opening + STRETCH):
            total[at], age[at] = FAR, 0
        total[opening + STRETCH - 1] = 0


@kernel
def _advance(
    accel: Floats,
    gyro: Floats,
    first: int,
    tick: int,
    until: int,
    steps: Singles,
    ends: Indices,
    stillness: Singles,
    softness: Floats,
    limit: float,
    baseline: Floats,
    table: Singles,
    watch: Singles,
) -> tuple[int, int, int, float]:
    features, start, end, ripest = np.empty(6), 0, 0, FAR
    while tick + STRIDE <= until and ripest == FAR:
        _features(accel, gyro, tick - first, baseline, features)
        tick += STRIDE
        slot = tick // STRIDE % 4
        _warp_step(features, softness, steps, ends, table, slot)
        for take in range(len(ends)):
            last = ends[take] - 1
            score = table[TOTALS + slot, last] / stillness[last]
            watch[WAITED, take] += 1
            if score < min(watch[LATEST, take], watch[BEST, take], limit):
                watch[BEST, take], watch[LENGTH, take], watch[WAITED, take] = score, table[AGES + slot, last], 0
            elif watch[WAITED, take] >= HOLD:
                if watch[BEST, take] < ripest:
                    ripest, end = watch[BEST, take], tick - STRIDE * HOLD
                    start = end - STRIDE * int(watch[LENGTH, take])
                watch[BEST, take] = FAR
            watch[LATEST, take] = score
    return tick, start, end, ripest


@kernel
def _has_rival(
    totals: Singles,
    ages: Singles,
    watch: Singles,
    ends: Indices,
    stillness: Singles,
    gestures: Indices,
    gesture: int,
    age: float,
    score: float,
) -> bool:
    for take in range(len(ends)):
        bar = score + (-RIVAL_SLACK if gestures[take] == gesture else RIVAL_SLACK)
        if watch[BEST, take] < bar and watch[LENGTH, take] + watch[WAITED, take] >= age:
            return True
        for at in range((ends[take - 1] if take else 0) + STRETCH, ends[take] - 1):
            if ages[at] >= age and totals[at] < bar * stillness[at]:
                return True
    return False
