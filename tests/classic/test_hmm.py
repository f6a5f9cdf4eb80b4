from itertools import pairwise, product

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from flickcue.classic.hmm import HMM, Sequences, emissions_by_position, ergodic, left_to_right

SYMBOLS = 4
short_sequences = st.lists(st.lists(st.integers(0, SYMBOLS - 1), min_size=1, max_size=5), min_size=1, max_size=3)


def random_model(seed, states=3, ordered=False):
    rng = np.random.default_rng(seed)
    emissions = rng.dirichlet(np.ones(SYMBOLS), states)
    if ordered:
        return left_to_right(emissions)
    return HMM(rng.dirichlet(np.ones(states)), rng.dirichlet(np.ones(states), states), emissions)


models = st.builds(random_model, st.integers(0, 999), st.integers(1, 3), st.booleans())


def every_path(model, sequence):
    """The chance of each path of states together with the sequence."""
    return {
        path: model.start[path[0]]
        * np.prod([model.transitions[move] for move in pairwise(path)])
        * np.prod(model.emissions[list(path), sequence])
        for path in product(range(len(model.start)), repeat=len(sequence))
    }


def peer(model, iterations=1):
    other = CategoricalHMM(len(model.start), n_features=SYMBOLS, n_iter=iterations, tol=-np.inf, init_params="")
    other.startprob_, other.transmat_, other.emissionprob_ = (part.copy() for part in model)
    return other


@given(models, short_sequences)
def test_forward_sums_and_viterbi_maximises_over_every_path(model, sequences):
    chances = [list(every_path(model, sequence).values()) for sequence in sequences]
    assert_allclose(model.forward(Sequences.of(sequences)), np.log([sum(each) for each in chances]))
    assert_allclose(model.viterbi(Sequences.of(sequences)), np.log([max(each) for each in chances]))


@given(models, short_sequences)
def test_a_step_of_baum_welch_equals_counting_over_every_path(model, sequences):
    starts, moves, emitted = (np.zeros_like(part) for part in model)
    for sequence in sequences:
        paths = every_path(model, sequence)
        total = sum(paths.values())
        for path, chance in paths.items():
            starts[path[0]] += chance / total
            np.add.at(moves, (np.array(path)[:-1], np.array(path)[1:]), chance / total)
            np.add.at(emitted, (list(path), sequence), chance / total)
    trained = model.trained(Sequences.of(sequences), 1).model
    for ours, before, counts in zip(trained, model, (starts, moves, emitted), strict=True):
        totals = counts.sum(axis=-1, keepdims=True)
        assert_allclose(ours, np.divide(counts, totals, out=before.copy(), where=totals > 0), atol=1e-12)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_all_three_algorithms_agree_with_hmmlearn(seed, ordered):
    model, rng = random_model(seed, 5, ordered), np.random.default_rng(seed)
    sequences = [rng.integers(SYMBOLS, size=length) for length in (40, 25, 60, 40, 33, 300)]
    batch, other = Sequences.of(sequences), peer(model, 15)
    assert_allclose(model.forward(batch), [other.score(each[:, None]) for each in sequences])
    assert_allclose(model.viterbi(batch), [other.decode(each[:, None])[0] for each in sequences])
    training = model.trained(batch, 15)
    other.fit(batch.symbols[:, None], np.diff(batch.offsets))
    assert_allclose(training.log_likelihoods, other.monitor_.history)
    for ours, theirs in zip(training.model, (other.startprob_, other.transmat_, other.emissionprob_), strict=True):
        assert_allclose(ours, theirs, atol=1e-9)


@given(models, short_sequences)
def test_training_never_lowers_the_likelihood(model, sequences):
    assert np.diff(model.trained(Sequences.of(sequences), 20).log_likelihoods).min() > -1e-9


def test_training_stops_at_the_first_small_relative_change():
    batch = Sequences.of([[0] * 9 + [1, 2] * 9 + [3] * 9] * 3)
    training = random_model(0).trained(batch, 500, 1e-3)
    history = np.abs(training.log_likelihoods)
    changes = np.abs(np.diff(history)) / ((history[1:] + history[:-1]) / 2)
    assert training.converged
    assert changes[-1] < 1e-3 <= changes[:-1].min()
    assert not random_model(0).trained(batch, 2, 1e-3).converged


def test_an_unseen_symbol_is_impossible_until_the_model_is_smoothed():
    model = random_model(0).trained(Sequences.of([[0, 1, 0, 1]]), 10).model
    once, twice = Sequences.of([[0, 3, 0, 1]]), Sequences.of([[3, 3, 0, 1]])
    assert model.forward(once) == model.viterbi(once) == -np.inf
    for score in (model.smoothed(0.01).forward, model.smoothed(0.01).viterbi):
        assert -np.inf < score(twice) < score(once)


def test_an_unvisited_state_keeps_a_proper_distribution():
    model = left_to_right(np.full((8, SYMBOLS), 1 / SYMBOLS)).trained(Sequences.of([[0, 1]]), 15).model
    for part in model:
        assert_allclose(part.sum(axis=-1), 1)


def test_a_very_long_sequence_stays_finite():
    batch = Sequences.of([np.repeat([0, 1, 2, 3, 0], 20_000)])
    training = left_to_right(emissions_by_position(batch, 8, SYMBOLS)).trained(batch, 4)
    assert np.isfinite(training.log_likelihoods).all()
    assert all(np.isfinite(part).all() for part in training.model)


def test_topologies():
    emissions = np.full((5, SYMBOLS), 1 / SYMBOLS)
    origin, destination = np.nonzero(left_to_right(emissions).transitions)
    assert set(destination - origin) == {0, 1, 2}
    assert left_to_right(emissions).start.tolist() == [1, 0, 0, 0, 0]
    assert ergodic(emissions).transitions.min() > 0


@pytest.mark.parametrize("symbol", [-1, SYMBOLS])
def test_a_symbol_outside_the_alphabet_is_an_error(symbol):
    with pytest.raises(ValueError, match="from 0 to 3"):
        random_model(0).forward(Sequences.of([[0, symbol]]))
