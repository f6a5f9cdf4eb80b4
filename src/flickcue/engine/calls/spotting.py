"""One call for each chunk of a stream."""

import numpy as np

from flickcue.engine.calls import Doubles, single, stamp
from flickcue.engine.compiling import compiled, unpacked
from flickcue.engine.constants import TICK_MICROS
from flickcue.engine.events import QUEUE_LENGTH, Event, take_event
from flickcue.engine.model import Model
from flickcue.engine.signals.geometry import Vector
from flickcue.engine.signals.history import has_jumped
from flickcue.engine.spotting.closeness import shown_closeness
from flickcue.engine.spotting.health import Health, check_health, note_jump
from flickcue.engine.stream import State, flush, is_sane, push, ticks_until_due
from flickcue.engine.structs import Array, Packed, Struct

CLOCK_WRAPS = 2**32 / 1e6  # seconds


class Caller(Struct):
    """What Python's side remembers about a stream."""

    latest: np.float64  # the time of the latest sample that the engine took in
    health: Health


@compiled
def push_rows(
    packed_model: Packed,
    packed_state: Packed,
    callers: Array[Caller],
    times: Doubles,
    accel: Doubles,
    gyro: Doubles,
    first: int,
    then_flush: bool,
    events: Array[Event],
    fired_at: Doubles,
) -> tuple[int, int, bool]:
    """Push the rows from `first` on. `gyro` may have no rows. Where the clock jumps, the stream is flushed.

    Gives the next row, how many `events` were filled in, and whether the stream's health has changed. It stops early
    for such a change, and when `events` may be full. `fired_at` gets the time from which each event's ages count.
    """
    model, state, caller = unpacked(Model, packed_model), unpacked(State, packed_state), callers[0]
    row, count, changed = first, 0, False
    while count + QUEUE_LENGTH <= len(events) and not changed:
        if row == len(times):
            if not (then_flush and state.ticker.started):
                break
            flush(model, state)
        elif np.isfinite(times[row]):
            micros = stamp(int(np.fmod(times[row], CLOCK_WRAPS) * 1e6 + 2.0**32 + 0.5))
            pushing = Vector(single(accel[row, 0]), single(accel[row, 1]), single(accel[row, 2]))
            turning = Vector(single(0), single(0), single(0))
            if len(gyro) > 0:
                turning = Vector(single(gyro[row, 0]), single(gyro[row, 1]), single(gyro[row, 2]))
            if is_sane(pushing) and has_jumped(state.ticker, micros):
                note_jump(caller.health, state.ticker)
                flush(model, state)  # the same row then starts the next stream
            else:
                if push(model, state, micros, pushing, turning):
                    caller.latest = times[row]
                changed = check_health(caller.health, state.ticker, state.ticks)
                row += 1
        else:
            row += 1
        while state.queue.waiting > 0:
            events[count], fired_at[count] = take_event(state.queue), caller.latest
            count += 1
    return row, count, changed


@compiled
def due_time(packed_state: Packed, callers: Array[Caller]) -> float:
    """No sample before this time can bring an event."""
    state = unpacked(State, packed_state)
    ticker = state.ticker
    if not ticker.started or ticker.now == 0:
        return -np.inf
    micros = ticks_until_due(state) * TICK_MICROS - (ticker.filled - ticker.lead)
    return float(callers[0].latest + 1e-6 * (micros - 2))  # each of the two times may have been rounded


@compiled
def fill_closeness(packed_state: Packed, out: Doubles) -> None:
    """For each gesture, from 0 to 1."""
    state = unpacked(State, packed_state)
    for gesture in range(len(out)):
        out[gesture] = shown_closeness(state.closeness[gesture], state.ticker.now) if state.ticker.started else 0.0
