"""How a method does without a button: on labelled streams, and on everyday motion that holds no gesture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from flickcue.core.answers import Detection, Event
from flickcue.core.recording import Recording
from flickcue.evaluation.accuracy import Method, taught
from flickcue.evaluation.episodes import Episode
from flickcue.evaluation.intervals import Estimate, Tally, hourly, share
from flickcue.evaluation.pool import Pool
from flickcue.files import Collection, Stream

HOUR = 3600.0


class Verdict(NamedTuple):
    """One model on one stream."""

    events: list[Event]  # those that were there to find
    delays: list[float]  # of those found: seconds from the gesture's end to the firing
    wrong: int
    false_triggers: int
    hours: float  # outside every event


@dataclass(frozen=True)
class Spotting:
    """A figure is None when there was nothing to measure it on."""

    found: Estimate | None  # share of the events
    wrong: float | None  # detections during a gesture that name another or repeat it, per event
    false_triggers_per_hour: Estimate | None  # detections outside every gesture
    delay_median: float | None  # seconds
    delay_p95: float | None
    events: int  # distinct ones, and likewise the hours
    hours: float
    episodes: int


def judge(stream: Stream, detections: list[Detection], takes: list[Recording]) -> Verdict:
    """A detection belongs to the event that holds its midpoint. Events that were among `takes` count for nothing."""
    seen = _taught_events(stream, takes)
    delays: dict[Event, float] = {}
    wrong = false_triggers = 0
    for found in detections:
        around = [event for event in stream.events if event.start <= (found.start + found.end) / 2 <= event.end]
        if not around:
            false_triggers += 1
        elif around[0] in seen:
            continue
        elif around[0].label == found.label and around[0] not in delays:
            delays[around[0]] = found.fired_at - around[0].end
        else:
            wrong += 1
    known = {take.label for take in takes}
    events = [event for event in stream.events if event.label in known and event not in seen]
    quiet = stream.recording.duration - sum(event.end - event.start for event in stream.events)
    return Verdict(events, list(delays.values()), wrong, false_triggers, max(quiet, 0.0) / HOUR)


def quiet_streams(collection: Collection) -> list[Stream]:
    """The everyday recordings, but for those that are part of a stream and are heard there."""
    apart = collection.everyday
    for stream in collection.streams:
        apart = [part for part, time in zip(apart, _places(apart, stream.recording), strict=True) if time is None]
    return [Stream(recording, [], "", "", "") for recording in apart]


def _taught_events(stream: Stream, takes: list[Recording]) -> set[Event]:
    times = [time for time in _places(takes, stream.recording) if time is not None] if stream.events else []
    return {event for event in stream.events if any(event.start <= time <= event.end for time in times)}


def _places(parts: list[Recording], whole: Recording) -> list[float | None]:
    """When the middle of each part comes in `whole`, if it does.

    Parts are found by their samples, which also catches a take that someone cut into a file of its own.
    """
    samples, row_bytes = whole.accel.tobytes(), whole.accel[:1].nbytes
    starts = [(samples.find(part.accel.tobytes()), len(part)) for part in parts]
    return [None if byte < 0 else float(whole.times[byte // row_bytes + rows // 2]) for byte, rows in starts]


@dataclass(frozen=True, eq=False)
class StreamTrial:
    """Each episode hears its user's streams and a share of the everyday recordings, none of which calibrates it."""

    method: Method
    pool: Pool
    episodes: list[Episode]
    streams: list[Stream]
    everyday: list[Stream]

    def calls(self) -> list[Callable[[], Any]]:
        return [
            partial(_listen, self.method, self.pool.takes(episode.taught), self._heard(number))
            for number, episode in enumerate(self.episodes)
        ]

    def outcome(self, verdicts: Sequence[list[Verdict]]) -> Spotting:
        heard = [pair for number, own in enumerate(verdicts) for pair in zip(self._heard(number), own, strict=True)]
        events = len({(id(stream), event) for stream, verdict in heard for event in verdict.events})
        hours = sum({id(stream): verdict.hours for stream, verdict in heard}.values())
        found, false_triggers = [], []
        for (_, _, user), own in zip(self.episodes, verdicts, strict=True):
            found.append(Tally(user, sum(len(v.delays) for v in own), sum(len(v.events) for v in own)))
            false_triggers.append(Tally(user, sum(v.false_triggers for v in own), sum(v.hours for v in own)))
        delays = [delay for _, verdict in heard for delay in verdict.delays]
        return Spotting(
            found=share(found, events) if events else None,
            wrong=sum(verdict.wrong for _, verdict in heard) / sum(t.out_of for t in found) if events else None,
            false_triggers_per_hour=hourly(false_triggers, hours) if hours else None,
            delay_median=float(np.median(delays)) if delays else None,
            delay_p95=float(np.percentile(delays, 95)) if delays else None,
            events=events,
            hours=hours,
            episodes=len(self.episodes),
        )

    def _heard(self, number: int) -> list[Stream]:
        own = [stream for stream in self.streams if stream.user == self.episodes[number].user]
        return own + self.everyday[number % max(len(self.everyday), 1) :: len(self.episodes)]


def _listen(method: Method, takes: list[Recording], streams: list[Stream]) -> list[Verdict]:
    model = taught(method, takes)
    return [judge(stream, model.spot(stream.recording), takes) for stream in streams]
