import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flickcue.core.matrices import COLUMNS, multiply


@given(st.integers(0, 1000), st.integers(0, 13), st.integers(0, 90), st.integers(1, 4), st.sampled_from("CF"))
def test_the_product_is_numpys_and_nothing_around_it_is_written(seed, rows, inner, tiles, order):
    rng = np.random.default_rng(seed)
    left = np.asarray(rng.normal(size=(rows, inner)), np.float32, order)
    right = rng.normal(size=(inner, tiles * COLUMNS)).astype(np.float32)
    memory = np.full(rows * tiles * COLUMNS + 200, np.nan, np.float32)
    out = memory[99:-101].reshape(rows, tiles * COLUMNS)  # not aligned to any vector
    multiply(left, right, out)
    np.testing.assert_allclose(out, left @ right, atol=1e-4)
    assert np.isnan(memory).sum() == 200


@pytest.mark.parametrize(
    "shapes",
    [[(2, 3), (4, 16), (2, 16)], [(2, 3), (3, 16), (3, 16)], [(2, 3), (3, 16), (2, 32)], [(2, 3), (3, 8), (2, 8)]],
)
def test_shapes_that_would_reach_outside_an_array_are_refused(shapes):
    with pytest.raises(ValueError, match="shapes"):
        multiply(*(np.zeros(shape, np.float32) for shape in shapes))
