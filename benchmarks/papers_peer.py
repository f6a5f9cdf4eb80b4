"""The papers' methods as one would write them on hmmlearn and scikit-learn, for papers.py to time.

As a program, it cross-validates one on a folder of CSV files for each gesture: papers_peer.py FOLDER METHOD FOLDS
"""

import logging
import sys
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from sklearn.cluster import KMeans
from sklearn.model_selection import StratifiedKFold

logging.getLogger("hmmlearn").setLevel(logging.ERROR)

UNITS = np.array([9.80665] * 3 + [1.0] * 3)


def trained(start, transitions, emissions, sequences, iterations, tolerance=-np.inf) -> CategoricalHMM:
    """Scaling is the faster of hmmlearn's two implementations."""
    hmm = CategoricalHMM(len(start), n_iter=iterations, tol=tolerance, init_params="", implementation="scaling")
    hmm.startprob_, hmm.transmat_, hmm.emissionprob_, hmm.n_features = start, transitions, emissions, len(emissions.T)
    hmm.fit(np.concatenate(sequences)[:, None], [len(sequence) for sequence in sequences])
    hmm.emissionprob_ = 0.99 * hmm.emissionprob_ + 0.01 / len(emissions.T)
    return hmm


class Peer:
    """Takes are arrays of (rows, 6)."""

    def __init__(self, method: str) -> None:
        self.method = method

    def fit(self, takes, labels) -> "Peer":
        signals = [self.signal(take) for take in takes]
        shared = self.codebook(signals) if self.method in ("hmm", "khmm") else None
        self.models = {}
        for gesture in sorted(set(labels)):
            own = [signal for signal, label in zip(signals, labels, strict=True) if label == gesture]
            codebook = shared or self.codebook(own)
            self.models[gesture] = codebook, None if self.method == "cluster" else self.hmm(own, codebook)
        return self

    def predict(self, takes) -> np.ndarray:
        signals = [self.signal(take) for take in takes]
        rows, starts = np.concatenate(signals), np.cumsum([0] + [len(signal) for signal in signals[:-1]])
        codebooks = {codebook for codebook, _ in self.models.values()}
        distances = {codebook: codebook.transform(rows) for codebook in codebooks}
        scores = [self.scores(distances[codebook], starts, hmm) for codebook, hmm in self.models.values()]
        return np.array(list(self.models))[np.argmax(scores, axis=0)]

    def signal(self, take):
        take = take / UNITS
        if self.method != "hmm":
            return take / np.linalg.norm(take, axis=1).mean()
        wanted = np.linspace(0, len(take) - 1, 40)
        even = np.column_stack([np.interp(wanted, np.arange(len(take)), axis) for axis in take.T[:3]])
        return (even - even.min(axis=0)) / np.ptp(even, axis=0)

    def codebook(self, signals):
        return KMeans(8 if self.method == "hmm" else 10, n_init=1, random_state=0).fit(np.concatenate(signals))

    def hmm(self, signals, codebook):
        rng = np.random.default_rng(0)
        if self.method == "hmm":
            signals = signals + [each + rng.normal(0, each.std(axis=0) / 3**0.5, each.shape) for each in signals * 2]
        sequences = np.split(codebook.predict(np.concatenate(signals)), np.cumsum([len(s) for s in signals[:-1]]))
        if self.method == "hmm":  # hmmlearn's tolerance is absolute, and the log-likelihood is about -1 a row
            guess = np.full(5, 0.2), 0.8 * np.eye(5) + 0.04, rng.dirichlet(np.full(8, 5), 5)
            return trained(*guess, sequences, 200, 1e-3 * 40 * len(sequences))
        moves = np.tri(8, k=2) - np.tri(8, k=-1)
        return trained(np.eye(8)[0], moves / moves.sum(axis=1, keepdims=True), np.full((8, 10), 0.1), sequences, 15)

    def scores(self, distances, starts, hmm):
        fit = np.add.reduceat(distances.min(axis=1) ** 2, starts)
        if hmm is None:
            return -fit
        sequences = np.split(distances.argmin(axis=1)[:, None], starts[1:])
        likelihood = np.array([hmm.decode(each)[0] if self.method == "hmm" else hmm.score(each) for each in sequences])
        return likelihood * fit if self.method == "cluster-hmm" else likelihood


def cross_validate(method: str, takes, labels, folds: int) -> float:
    labels, right = np.array(labels), 0
    for taught, tested in StratifiedKFold(folds, shuffle=True, random_state=0).split(labels, labels):
        model = Peer(method).fit([takes[row] for row in taught], labels[taught])
        right += np.sum(model.predict([takes[row] for row in tested]) == labels[tested])
    return right / len(labels)


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*/*.csv"))
    tables = [np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:] for path in paths]
    print(cross_validate(sys.argv[2], tables, [path.parent.name for path in paths], int(sys.argv[3])))
