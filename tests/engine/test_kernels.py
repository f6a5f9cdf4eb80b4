"""Each stage against a textbook version of it. Called from Python, a kernel runs as plain Python."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from flickcue import Recording
from flickcue.core.building.examples import rows_of
from flickcue.core.building.weights import network_weights
from flickcue.engine.calls.teaching import resample_rows
from flickcue.engine.compiling import compiled
from flickcue.engine.constants import COMPENSATED, COST_FLOOR, DIAGONAL, GRID, LANES, STEPS
from flickcue.engine.matching.dense import dense
from flickcue.engine.matching.dtw import Warping, add_distances, band_of
from flickcue.engine.matching.grips import uprighting
from flickcue.engine.matching.network import OUT_DIMS, Activations, run_network
from flickcue.engine.matching.views import ALL_VALUES, COARSE, FULL_VIEWS, Group, Views, store_view
from flickcue.engine.signals import geometry
from flickcue.engine.signals.compensation import Compensation, compensate
from flickcue.engine.signals.frames import Frames
from flickcue.engine.signals.geometry import UNTURNED, Vector
from flickcue.engine.signals.samples import Row
from flickcue.engine.spotting.drift import _kabsch_rotation
from flickcue.engine.structs import new, new_array

SEEDS = st.integers(0, 1000)
DIRECTIONS = st.tuples(*[st.floats(-1, 1)] * 3).filter(lambda v: np.linalg.norm(v) > 0.1).map(Vector._make)


@compiled
def dense_in_llvm(weights, inputs, biases, out):
    dense(weights, inputs, biases, out)


@settings(deadline=None, max_examples=30)
@given(SEEDS, st.integers(0, 13), st.integers(0, 50))
def test_the_dense_layer_equals_its_plain_twin_and_writes_nothing_around_it(seed, rows, inner):
    rng = np.random.default_rng(seed)
    weights, inputs, biases = (rng.normal(size=size).astype(np.float32) for size in (rows * inner, inner * LANES, rows))
    for version in dense, dense_in_llvm:
        memory = np.full(rows * LANES + 200, np.nan, np.float32)
        version(weights, inputs, biases, memory[99:])  # not aligned to any vector
        expected = weights.reshape(rows, inner) @ inputs.reshape(inner, LANES) + biases[:, None]
        np.testing.assert_allclose(memory[99:-101], expected.ravel(), atol=1e-4)
        assert np.isnan(memory).sum() == 200


def test_the_network_agrees_with_the_one_that_was_trained():
    check = np.load(Path(__file__).parents[2] / "training" / "network_check.npz")
    frames, out = new(Frames), new(Activations)
    for take in range(2):
        frames.vectors, frames.scalars = check["vectors"][take].reshape(3, -1), check["scalars"][take]
        run_network(network_weights(), frames, True, out)
        np.testing.assert_allclose(out.embedding.reshape(OUT_DIMS, STEPS).T, check["embedding"][take], atol=1e-4)
        assert (out.imitated, out.imitating) == pytest.approx(check["traits"][take], abs=1e-4)


def textbook_dtw(one, other):
    table = np.full((len(one) + 1, len(one) + 1), np.inf)
    table[0, 0] = 0
    costs = np.sqrt(np.square(one[:, None] - other).sum(axis=2) + COST_FLOOR)
    for (i, j), cost in np.ndenumerate(costs):
        if abs(i - j) <= band_of(len(one)):
            table[i + 1, j + 1] = min(table[i, j] + DIAGONAL * cost, table[i, j + 1] + cost, table[i + 1, j] + cost)
    return table[-1, -1] / len(one)


@compiled
def warp(movements, view, groups, chosen, scratch, out):
    """From the first of the `movements` to the others."""
    for template in range(len(movements) - 1):
        store_view(movements[template + 1], view, groups[template // LANES], template % LANES)
    add_distances(movements[0], view, 1.0, groups, chosen, scratch[0], out)


@settings(deadline=None, max_examples=30)
@given(SEEDS, st.integers(1, 35), st.sampled_from([COARSE, *FULL_VIEWS]), st.booleans())
def test_every_lane_gives_the_textbook_dtw(seed, count, view, shortlisted):
    rng, movements = np.random.default_rng(seed), new_array(Views, count + 1)
    movements["values"] = rng.normal(size=(count + 1, ALL_VALUES)) / 2
    chosen = rng.integers(count, size=LANES * shortlisted, dtype=np.int16)
    found, scratch = np.zeros(len(chosen) or count, np.float32), new_array(Warping, 1)
    scratch.view(np.float32)[:] = np.nan  # what an earlier stage left there must not matter
    warp(movements, view, new_array(Group, 3), chosen, scratch, found)
    query, *templates = movements["values"][:, view.first :][:, : view.frames * view.dims].reshape(
        -1, view.frames, view.dims
    )
    for at in {0, len(found) // 2, len(found) - 1}:
        expected = textbook_dtw(query, templates[chosen[at] if shortlisted else at])
        assert found[at] == pytest.approx(np.log(expected), abs=2e-3)


@settings(deadline=None)
@given(SEEDS, st.integers(2, 200), st.integers(1, 100))
def test_resampling_keeps_the_area_under_the_samples(seed, given_rows, new_rows):
    rng = np.random.default_rng(seed)
    take = Recording(*rng.normal(size=(2, given_rows, 3)), np.cumsum(rng.uniform(0.001, 0.05, given_rows)))
    out = new_array(Row, new_rows)
    resample_rows(rows_of(take), 0.0, take.duration, out)
    for sensor, values in ("accel", take.accel), ("gyro", take.gyro):
        assert out[sensor].mean(axis=0) == pytest.approx(
            np.trapezoid(values, take.times, axis=0) / take.duration, abs=1e-3
        )


def left_of_a_tilt(axis, angle=1.0, clock=1, scale=1):
    """How much of the movement is left after compensation, for a device that only turns."""
    times, axis = np.linspace(0, 2, GRID), np.array(axis) / np.linalg.norm(axis)
    angles = angle * np.sin(np.pi * times / 4)[:, None] ** 2
    accel = Rotation.from_rotvec(angles * axis).inv().apply([0, 0, 9.8])
    grid = rows_of(Recording(accel, scale * np.gradient(angles, times, axis=0) * axis, times))
    compensate(grid, clock * times[1], new(Compensation))
    return np.linalg.norm(grid["accel"].std(axis=0)) / np.linalg.norm(accel.std(axis=0))


@settings(deadline=None, max_examples=25)
@given(st.floats(0.3, 1), st.floats(-1, 1), st.floats(-1, 1), st.floats(0.2, 2))
def test_compensation_keeps_gravity_in_one_place(x, y, z, angle):
    assert left_of_a_tilt((x, y, z), angle) == pytest.approx(1 - COMPENSATED, abs=0.02)


@pytest.mark.parametrize(("clock", "scale"), [(2, 1), (1, 2), (2, -1)])
def test_a_wrong_clock_or_scale_does_not_overshoot(clock, scale):
    assert left_of_a_tilt((1, 0, 0), clock=clock, scale=scale) < 0.6


def test_a_gyroscope_in_degrees_is_not_used_to_compensate():
    assert left_of_a_tilt((1, 0, 0), scale=57.3) == pytest.approx(1)


@given(DIRECTIONS, DIRECTIONS, st.floats(-3, 3), st.floats(-3, 3))
def test_rotations_are_scipys(axis, v, first, second):
    one, other = geometry.about(geometry.unit(axis), first), geometry.about(geometry.unit(v), second)
    expected = Rotation.from_rotvec(second * np.array(geometry.unit(v))) * Rotation.from_rotvec(
        first * np.array(geometry.unit(axis))
    )
    assert geometry.rotated(v, geometry.then(one, other)) == pytest.approx(expected.apply(v), abs=1e-6)


@given(DIRECTIONS, DIRECTIONS.map(geometry.unit))
def test_uprighting_brings_gravity_up(gravity, up):
    turn = uprighting(gravity, up, Vector(0.0, 1.0, 0.0))
    assert geometry.unit(geometry.rotated(gravity, turn)) == pytest.approx(up, abs=1e-4)


@given(SEEDS, DIRECTIONS, st.floats(0, 1))
def test_the_kabsch_rotation_is_found_without_an_svd(seed, axis, angle):
    turn, vectors = geometry.about(geometry.unit(axis), angle), np.random.default_rng(seed).normal(size=(30, 3))
    turned = np.array([geometry.rotated(Vector(*each), turn) for each in vectors])
    assert geometry.angle_apart(_kabsch_rotation((vectors.T @ turned).ravel(), UNTURNED), turn) < 1e-3
