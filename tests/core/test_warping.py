import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from flickcue.core.warping import DIAGONAL, add_distances, side_by_side


def textbook(one, other, band):
    frames = one.shape[1]
    table = np.full((frames + 1, frames + 1), np.inf)
    table[0, 0] = 0
    costs = np.sqrt(np.square(one[:, :, None] - other[:, None]).sum(axis=0) + 1e-4)
    for i, j in np.ndindex(costs.shape):
        if abs(i - j) <= band:
            cost = costs[i, j]
            table[i + 1, j + 1] = min(table[i, j] + DIAGONAL * cost, table[i, j + 1] + cost, table[i + 1, j] + cost)
    return table[-1, -1] / frames


@given(st.integers(0, 1000), st.integers(1, 35), st.integers(1, 24), st.sampled_from([(16, 5), (32, 9)]))
def test_every_lane_gives_the_textbook_distance(seed, count, dims, size):
    frames, band = size
    query, *takes = np.random.default_rng(seed).normal(size=(count + 1, dims, frames)).cumsum(axis=2).astype("f") / 4
    found = np.zeros(count, np.float32)
    add_distances(query, side_by_side(np.array(takes)), 1.0, found)
    for take in {0, count // 2, count - 1}:
        np.testing.assert_allclose(found[take], np.log(textbook(query, takes[take], band)), atol=2e-3)
