"""Takes out of one recording in which a gesture is made a few times, with pauses."""

from itertools import compress

import numpy as np

from flickcue.core import limits
from flickcue.core.gallery import ALIKE
from flickcue.core.history import TICK, ticks_of
from flickcue.core.recording import Floats, Recording
from flickcue.core.repertoire import Example, Repertoire
from flickcue.core.samples import Samples, samples_of, usable
from flickcue.core.takes import check_size, fault

PAUSE = 0.6  # seconds of rest that end a take
MARGIN = 0.25  # seconds of rest kept on either side
MOVING_SHARE = 0.12  # of the way from rest to a typical peak
WEAKEST_SHARE = 0.3  # of the typical take's peak; less is fidgeting, or the hand going back


def cut_takes(recording: Recording) -> list[Recording]:
    """The movements between pauses, in order."""
    clean = usable(recording)
    if len(clean) < limits.MIN_TAKE_ROWS:
        return []
    breaks = np.flatnonzero(np.diff(clean.times) > PAUSE) + 1  # the sensor was silent, as between two presses
    if len(breaks):
        parts = [
            clean.rows(rows) for rows in np.split(np.arange(len(clean)), breaks) if len(rows) >= limits.MIN_TAKE_ROWS
        ]
        return [take for part in parts for take in cut_takes(part)]
    ticks = ticks_of(samples_of(clean))
    activity = _activity(ticks)
    rest = min(np.quantile(activity, 0.1), MOVING_SHARE * activity.max() * 2)
    moving = np.flatnonzero(activity >= 1.5 * rest + MOVING_SHARE * (activity.max() - rest))
    bursts = [b for b in np.split(moving, np.flatnonzero(np.diff(moving) > PAUSE / TICK) + 1) if len(b)]
    peaks = [activity[burst].max() for burst in bursts]
    takes = [
        clean.between(ticks.times[burst[0]] - MARGIN, ticks.times[burst[-1]] + MARGIN)
        for burst, peak in zip(bursts, peaks, strict=True)
        if peak >= WEAKEST_SHARE * max(peaks)
    ]
    return [take for take in takes if not fault(take)]


def repeats(recording: Recording) -> tuple[list[Recording], int]:
    """The takes of the movement that is made most often, and how many other movements there are.

    Picking the device up and bringing the hand back are among the others. If nothing is repeated there are no
    takes: the pauses are then part of one gesture.
    """
    movements = cut_takes(recording)
    if len(movements) < 2:
        return (movements if recording.duration > limits.MAX_TAKE_SECONDS else []), 0
    check_size(1, len(movements))
    gallery = Repertoire([Example.of(movement, 0) for movement in movements], []).gallery()
    alike = max((gallery.distances(movement) < ALIKE for movement in gallery.takes), key=np.count_nonzero)
    takes = list(compress(movements, alike))
    return (takes, len(movements) - len(takes)) if len(takes) > 1 else ([], 0)


def _activity(ticks: Samples) -> Floats:
    """Smoothed over a fifth of a second, so that neither a tremor nor a knock passes for a gesture."""
    window = np.hanning(13)[1:-1] / 6

    def smooth(values: Floats) -> Floats:
        padded = np.pad(values, ((5, 5), (0, 0)), mode="edge")
        return np.stack([np.convolve(column, window, "valid") for column in padded.T], axis=1)

    accel = np.pad(smooth(ticks.accel), ((2, 2), (0, 0)), mode="edge")
    activity = np.linalg.norm(accel[4:] - accel[:-4], axis=1, keepdims=True)
    if len(ticks.gyro):
        activity += np.linalg.norm(smooth(ticks.gyro - np.median(ticks.gyro, axis=0)), axis=1, keepdims=True)
    return smooth(activity)[:, 0]
