"""The ways in for a board, which has no Python around the engine. `flickcue.embed` writes them out as C."""

from enum import IntEnum
from typing import NamedTuple

from flickcue.engine.button import verify_take
from flickcue.engine.compiling import kernel
from flickcue.engine.constants import SHORTEST_PRESS, UNSEEN_START
from flickcue.engine.events import QUEUE_LENGTH, Event, Kind, Queue, take_event
from flickcue.engine.matching.movements import is_still
from flickcue.engine.model import Model
from flickcue.engine.signals.geometry import Vector
from flickcue.engine.signals.history import age_of, has_jumped, history_of, is_stray
from flickcue.engine.signals.samples import Presence
from flickcue.engine.spotting.health import Health, check_health, note_jump
from flickcue.engine.stream import State, is_sane, push
from flickcue.engine.structs import Micros, Struct
from flickcue.engine.verifying.verification import confidence_of, logit_of


class Fault(IntEnum):
    """What is amiss with a sensor's readings."""

    NONE = 0
    JUMPY_CLOCK = 1
    GYRO_TOO_FAST = 2
    NO_GRAVITY = 3
    NO_GYRO = 4  # the takes have one


class Board(Struct):
    health: Health
    by_button: bool  # so the model that spots nothing is in use
    has_gyro: bool  # so the model for a gyroscope is in use
    resumed: bool  # the stream follows a break
    pressed: bool  # the button is down, and the stream has not broken since
    pressed_at: int  # tick


class Memory(NamedTuple):
    """All zero is the state before the first sample."""

    board: Board
    stream: State


@kernel
def note_sensor(memory: Memory, gives_gyro: bool) -> None:
    """Call this before each sample. A gyroscope that reads nothing counts as none. A change starts a new stream."""
    board = memory.board
    has_gyro = gives_gyro and board.health.gyro != Presence.ABSENT
    if has_gyro != board.has_gyro and memory.stream.ticker.started:
        memory.stream.ticker.started = board.pressed = False
        board.resumed = True
    board.has_gyro = has_gyro


@kernel
def feed(model: Model, memory: Memory, micros: Micros, accel: Vector, gyro: Vector) -> None:
    """`stream.push`, with a watch on the sensor. A gap or a jump of the clock cancels whatever is under way."""
    board, state = memory.board, memory.stream
    if is_stray(state.ticker, micros):
        _cancel_gestures(state.queue, 0.0)  # any that the caller has not taken yet would come late
        board.pressed = board.pressed and is_sane(accel)  # otherwise the sensor has long given no numbers
    if is_sane(accel) and has_jumped(state.ticker, micros):
        note_jump(board.health, state.ticker)
        board.pressed = False
        board.resumed = True
    push(model, state, micros, accel, gyro)
    if board.resumed:
        _cancel_gestures(state.queue, age_of(state.ticker, 0) - UNSEEN_START)
    check_health(board.health, state.ticker, state.ticks)


@kernel
def has_event(queue: Queue) -> bool:
    """Whether `take_event` has one to give. Those that were cancelled are passed over."""
    while queue.waiting > 0 and queue.events[queue.oldest].kind == Kind.REFUSED:
        take_event(queue)
    return queue.waiting > 0


@kernel
def press(memory: Memory) -> None:
    ticker = memory.stream.ticker
    memory.board.pressed = True
    memory.board.pressed_at = ticker.now if ticker.started else 0


@kernel
def release(model: Model, memory: Memory, out: Event) -> bool:
    """Fill `out` if the ticks since `press` show a gesture. A press that outlasts the history shows none."""
    board, state = memory.board, memory.stream
    history, verdict = history_of(state.ticker, state.ticks), state.work.matching.verdict
    is_whole = board.pressed and history.first <= board.pressed_at <= history.now - SHORTEST_PRESS
    board.pressed = False
    if not is_whole or state.ticker.strays > 0 or len(model.gestures) == 0:
        return False
    verify_take(model, state.work, history.rows[board.pressed_at - history.first :], verdict)
    if not logit_of(verdict) > 0.0 or is_still(state.work.matching.movement):
        return False
    out.kind = Kind.GESTURE
    out.label = verdict.gesture
    out.start_age = age_of(state.ticker, board.pressed_at)
    out.end_age = 0.0
    out.confidence = confidence_of(model, verdict)
    out.intensity = verdict.intensity
    out.pace = verdict.pace
    return True


@kernel
def fault_of(model: Model, memory: Memory) -> Fault:
    board, settings = memory.board, model.settings
    if board.health.jumpy:
        return Fault.JUMPY_CLOCK
    if board.health.too_fast:
        return Fault.GYRO_TOO_FAST
    if board.health.gravity == Presence.ABSENT and (settings.takes_show_gravity or len(model.gestures) == 0):
        return Fault.NO_GRAVITY
    if memory.stream.ticker.started and not board.has_gyro and _needs_gyro(model):
        return Fault.NO_GYRO
    return Fault.NONE


@kernel
def _needs_gyro(model: Model) -> bool:
    for dial in range(len(model.dials)):
        if model.dials[dial].vertical:
            return True
    return model.settings.takes_have_gyro and len(model.gestures) > 0


@kernel
def _cancel_gestures(queue: Queue, least_age: float) -> None:
    """Those that wait, and that started at least so many seconds ago."""
    for place in range(queue.waiting):
        event = queue.events[(queue.oldest + place) % QUEUE_LENGTH]
        if event.kind == Kind.GESTURE and event.start_age >= least_age:
            event.kind = Kind.REFUSED
