"""All that matching needs to know about one movement."""

import math
from typing import NamedTuple

from flickcue.core import network, signals
from flickcue.core.samples import Measures, Samples, measured
from flickcue.core.signals import Singles

# How much is kept on either side of the moving part.
CUT_CONTEXT = 0.7  # of its duration: slow wind-ups and returns tell gestures apart
STREAM_CONTEXT = 0.12  # seconds: any more would delay the answer, and let in what the hand does next


class Description(NamedTuple):
    views: Singles
    imitated: float
    imitating: float
    seconds: float  # of the moving part; NaN where the clock was only assumed
    measures: Measures


def cut_window(samples: Samples, start: float, end: float) -> tuple[float, float]:
    """What to look at in a cut take that moves from `start` to `end`."""
    margin = CUT_CONTEXT * (end - start)
    return max(start - margin, samples.times[0]), min(end + margin, samples.times[-1])


def described(samples: Samples, start: float, end: float, *, cut: bool, gravity: bool, timed: bool) -> Description:
    """The movement from `start` to `end`, in a cut take or as a stream would show it."""
    window = cut_window(samples, start, end) if cut else (start - STREAM_CONTEXT, end + STREAM_CONTEXT)
    views, imitated, imitating = network.views(*signals.frames(*samples, *window, gravity), *network.weights())
    measures = Measures(*measured(*samples, start, end))
    return Description(views, imitated, imitating, end - start if timed else math.nan, measures)
