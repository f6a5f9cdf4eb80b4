"""Other ways to recognise a gesture, each given its own preprocessing as a user would write it."""

import numpy as np
from dtaidistance import dtw_ndim
from dtaidistance.subsequence.dtw import subsequence_alignment

from flickcue import Recording


def channels(take: Recording) -> np.ndarray:
    return take.accel if take.gyro is None else np.hstack([take.accel, take.gyro])


def resampled(take: Recording, points: int) -> np.ndarray:
    times = np.linspace(take.times[0], take.times[-1], points)
    return np.column_stack([np.interp(times, take.times, column) for column in channels(take).T])


def centred(rows: np.ndarray) -> np.ndarray:
    rows = rows - rows.mean(axis=0)
    return rows / (np.sqrt(np.square(rows).mean()) + 1e-9)


def standardised(rows: np.ndarray) -> np.ndarray:
    return (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-9)


class NearestNeighbour:
    """dtaidistance's time warping in C: 32 points, a band of 5, one core."""

    def __init__(self, scaled=centred) -> None:
        self.scaled = scaled

    def fit(self, takes: list[Recording]) -> "NearestNeighbour":
        self.takes = [self.scaled(resampled(take, 32)) for take in takes]
        self.labels = np.array([take.label for take in takes])
        return self

    def predict(self, takes: list[Recording]) -> np.ndarray:
        known, series = len(self.takes), np.array(self.takes + [self.scaled(resampled(take, 32)) for take in takes])
        block = (0, known), (known, len(series))
        distances = dtw_ndim.distance_matrix_fast(series, window=5, block=block, compact=True, parallel=False)
        return self.labels[np.reshape(distances, (known, -1)).argmin(axis=0)]

    def align(self, takes: list[Recording], stream: Recording) -> list[np.ndarray]:
        """How well each take matches the stream up to each row: the heart of a spotter, without its decisions."""
        rows = channels(stream)
        return [subsequence_alignment(channels(take), rows, use_c=True).matching_function() for take in takes]


class MiniRocket:
    """aeon's classifier on 64 points."""

    def fit(self, takes: list[Recording]) -> "MiniRocket":
        from aeon.classification.convolution_based import MiniRocketClassifier

        labels = np.array([take.label for take in takes])
        self.model = MiniRocketClassifier(random_state=0, n_jobs=1).fit(self._series(takes), labels)
        return self

    def predict(self, takes: list[Recording]) -> np.ndarray:
        return self.model.predict(self._series(takes))

    def _series(self, takes: list[Recording]) -> np.ndarray:
        return np.array([resampled(take, 64).T for take in takes])
