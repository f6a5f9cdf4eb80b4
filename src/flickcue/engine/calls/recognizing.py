"""One call for a take that a button has cut, and one for a batch of them."""

import numpy as np
from numpy.typing import NDArray

from flickcue.engine.button import nearest_gesture, recognize
from flickcue.engine.calls import Doubles
from flickcue.engine.compiling import compiled, unpacked
from flickcue.engine.constants import ABSURD, MOST_SURVEY, STEP_BOUNDS
from flickcue.engine.model import Model
from flickcue.engine.signals.samples import Row, Rows, gravity_in, measure, whole_span
from flickcue.engine.structs import CACHE_LINE, Array, Packed, Singles, dtype_of
from flickcue.engine.verifying.verification import confidence_of
from flickcue.engine.workspace import Matching, Nearest, Verdict, Workspace

Integers = NDArray[np.int64]

UNUSABLE = -1  # in place of whether a take shows gravity
_ROW, _MATCHING, _NEAREST = dtype_of(Row), dtype_of(Matching), dtype_of(Nearest)
_MATCHING_BYTES = _MATCHING.itemsize


@compiled
def recognize_take(
    packed_model: Packed, times: Doubles, accel: Doubles, gyro: Doubles, verdicts: Array[Verdict]
) -> tuple[int, int, int, int, float, float, float]:
    """Recognise at least two clean samples. `gyro` may have no rows. The first of any `verdicts` gets the verdict.

    Gives whether they show gravity, the fields of an Explanation, and the confidence, intensity and pace.
    """
    model = unpacked(Model, packed_model)
    rows, arrays = np.empty(len(times), _ROW), _new_workspace(len(model.templates), len(model.gestures))
    fill_rows(times, accel, gyro, model.settings.gyro_offset[:], rows)
    work = unpacked(Workspace, arrays)
    verdict = work.matching.verdict
    reason, gesture, detail = recognize(model, work, rows, verdict)
    gravity, confidence = gravity_in(measure(rows, whole_span(rows))), confidence_of(model, verdict)
    answer = gravity, reason, gesture, detail, confidence, verdict.intensity, verdict.pace
    if len(verdicts) > 0:
        verdicts[0] = arrays[0][0].verdict  # numba frees `arrays` after their last use, so that use must stay last
    return answer


@compiled
def rank_takes(
    packed_model: Packed, times: Doubles, accel: Doubles, gyro: Doubles, ends: Integers, distances: Singles
) -> Integers:
    """Fill `distances`, (takes, gestures), for takes that lie one after another and end at the rows `ends`.

    Gives whether each shows gravity, or UNUSABLE if it has under two samples or is not clean.
    """
    model = unpacked(Model, packed_model)
    gravity, arrays = np.empty(len(ends), np.int64), _new_workspace(len(model.templates), len(model.gestures))
    for take in range(len(ends)):
        own = slice(ends[take - 1] if take > 0 else 0, ends[take])
        gravity[take] = UNUSABLE
        if len(times[own]) > 1 and is_clean(times[own], accel[own], gyro[own]):
            rows = np.empty(len(times[own]), _ROW)
            fill_rows(times[own], accel[own], gyro[own], model.settings.gyro_offset[:], rows)
            gravity[take] = gravity_in(measure(rows, whole_span(rows)))
            nearest_gesture(model, unpacked(Workspace, arrays), rows)
            for gesture in range(len(model.gestures)):
                distances[take, gesture] = arrays[-1][gesture].distance
    return gravity


@compiled
def is_clean(times: Doubles, accel: Doubles, gyro: Doubles) -> bool:
    """Whether all values are sane, the times rise, and any gyroscope reads something."""
    faults, turns = 0, len(gyro) == 0
    for value in accel.ravel():
        faults += not abs(value) < ABSURD
    for value in gyro.ravel():
        faults += not abs(value) < ABSURD
        turns |= value != 0
    for row in range(len(times)):
        faults += not (times[row - 1] if row else -np.inf) < times[row] < np.inf
    return faults == 0 and turns


@compiled
def fill_rows(times: Doubles, accel: Doubles, gyro: Doubles, offset: Singles, rows: Rows) -> None:
    """Copy clean samples into `rows`, on a clock that starts at 0. `gyro` may have no rows."""
    time = 0.0
    for at in range(len(times)):
        row = rows[at]
        time += min(max(times[at] - times[at - 1], STEP_BOUNDS[0]), STEP_BOUNDS[1]) if at > 0 else 0.0
        row.time = time
        for axis in range(3):
            row.accel[axis] = accel[at, axis]
            row.gyro[axis] = gyro[at, axis] - offset[axis] if len(gyro) > 0 else 0.0


@compiled
def _new_workspace(templates: int, gestures: int) -> Packed:
    """With one for each call, several threads can use one model."""
    tables = np.empty((3, templates), np.float32)
    survey, nearest = np.empty(MOST_SURVEY, _ROW), np.empty(gestures, _NEAREST)
    memory = np.empty(_MATCHING_BYTES + CACHE_LINE, np.uint8)
    aligned = -np.int64(memory.ctypes.data) % CACHE_LINE
    matching = memory[aligned : aligned + _MATCHING_BYTES].view(_MATCHING)
    return matching, survey, tables[0], tables[1], tables[2], nearest
