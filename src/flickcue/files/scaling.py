"""Bringing a signal to SI units: by the user's word, the header, the app's habit or the numbers, in that order."""

import numpy as np

from flickcue.core.recording import GRAVITY, Floats
from flickcue.files import evidence
from flickcue.files.errors import FileError, NoMotionError, quoted
from flickcue.files.options import Options
from flickcue.files.signals import Sensors, Signal
from flickcue.files.units import DEGREES, METRES, RADIANS, G, Unit

HARDEST_PUSH = 6 * GRAVITY  # no hand keeps this up for half of a recording
FASTEST_SPIN = 80.0  # rad/s; past the range of any gyroscope that is worn


class UnclearUnitError(FileError):
    """The numbers of this file do not show their unit, though those of another like it may."""


def scale(sensors: Sensors, options: Options, notes: list[str]) -> dict[str, Unit]:
    """Turn each signal's values into SI units, in place. Gives the unit that each had, by role."""
    accel, gravity, gyro = sensors.accel, sensors.gravity, sensors.gyro
    found = {}
    if gravity:
        found["gravity"] = _apply(gravity, _given(gravity, options.accel_unit) or _accel_unit(gravity, options, notes))
    unit = _given(accel, options.accel_unit)
    if unit and not options.accel_unit and not options.exact:
        _check_accel(accel, unit)
    elif not unit and gravity and not accel.dialect.accel and not evidence.pull_of(accel.values).is_gravity:
        unit = found["gravity"]
    found["accel"] = _apply(accel, unit or _accel_unit(accel, options, notes), unit is not options.accel_unit)
    if gyro:
        unit = _given(gyro, options.gyro_unit)
        if unit and not options.gyro_unit and not options.exact:
            _check_gyro(gyro, unit, accel.values)
        unit = unit or _gyro_unit(gyro, accel.values, found["accel"], options, notes)
        found["gyro"] = _apply(gyro, unit, unit is not options.gyro_unit)
    return found


def _given(signal: Signal, chosen: Unit | None) -> Unit | None:
    return chosen or next((column.unit for column in signal.columns if column.unit), None)


def _apply(signal: Signal, unit: Unit, header_counts: bool = True) -> Unit:
    factors = np.array([(column.unit if header_counts and column.unit else unit).factor for column in signal.columns])
    if unit.quantity == "accel" and signal.dialect.reversed:
        factors = -factors
    if (factors != 1).any():
        np.multiply(signal.values, factors, out=signal.values)
    return unit


def _accel_unit(signal: Signal, options: Options, notes: list[str]) -> Unit:
    pull, usual = evidence.pull_of(signal.values), signal.dialect.accel
    shown = evidence.accel_unit_of(signal.values)
    if signal.role == "linear" and shown != METRES:
        shown = None  # without gravity, 1 may as well be m/s² as g
    if signal.role == "axis" and not usual and not (shown in (G, METRES) and pull.is_gravity):
        shown = shown if pull.is_plainly_gravity else None  # positions and magnetic fields are called x, y and z too
    if usual and pull.size * usual.factor > HARDEST_PUSH:
        usual = None
    if usual and signal.role != "linear" and (signal.dialect.habit or usual.factor < 0.01):
        usual = (
            usual if pull.size * usual.factor > 0.6 * GRAVITY and (pull.one_sided > 0.2 or pull.is_gravity) else None
        )
    if unit := _settle(signal, "Acceleration", shown, usual, "gravity's size", options, notes):
        return unit
    error = NoMotionError if signal.role == "axis" and not pull.is_gravity else UnclearUnitError
    raise (UnclearUnitError if signal.role != "axis" else error)(
        f"{signal.table.origin}: {quoted(','.join(signal.names))} has no unit that we know, and a typical size of "
        f"{pull.size:.3g} does not show one. If it is acceleration, give --accel-unit: m/s2, g, mg, or raw counts "
        "per g such as 16384/g."
    )


def _gyro_unit(signal: Signal, accel: Floats, accel_unit: Unit, options: Options, notes: list[str]) -> Unit:
    usual, peak = signal.dialect.gyro, _peak(signal.values, 100)
    if usual and (peak * usual.factor > FASTEST_SPIN or (accel_unit != signal.dialect.accel and _by_habit(signal))):
        usual = None
    shown = (
        None
        if "counts" in accel_unit.name and not (signal.values % 1 > 0).any()
        else evidence.gyro_unit_of(signal.values, accel)
    )
    if unit := _settle(signal, "Rotation", shown, usual, "its size beside the acceleration", options, notes):
        return unit
    raise UnclearUnitError(
        f"{signal.table.origin}: {quoted(','.join(signal.names))} has no unit that we know, and values up to "
        f"{peak:.5g} do not show one. Give --gyro-unit: rad/s, deg/s, or raw counts per deg/s such as 131/dps."
    )


def _by_habit(signal: Signal) -> bool:
    return (signal.dialect.habit and "Sensor Logger" not in signal.dialect.name) or "sketch" in signal.dialect.name


def _settle(
    signal: Signal, what: str, shown: Unit | None, usual: Unit | None, sign: str, options: Options, notes: list[str]
) -> Unit | None:
    """Choose between the unit that the numbers show and the dialect's usual one, and say so."""
    precedents = options.precedents.setdefault(signal.names, set())
    if usual and not (signal.dialect.habit and shown):
        unit, reason = usual, f"as {signal.dialect.name} writes it"
    elif shown:
        unit, reason = shown, f"from {sign}"
        precedents.add(shown)
    elif len(precedents) == 1:
        unit, reason = next(iter(precedents)), "as in the other files with these columns"
    else:
        return None
    if signal.role != "gravity":
        notes.append(f"{what} has no unit in the file, and was taken as {unit.name}, {reason}.")
    return unit


def _check_accel(signal: Signal, stated: Unit) -> None:
    """Refuse a header that a steady gravity contradicts."""
    pull = evidence.pull_of(signal.values[:: len(signal.values) // 200 | 1])
    if signal.role == "linear" or not pull.is_plainly_gravity or pull.steadiness == 1:
        return
    for shown in (METRES, G):
        if stated in (METRES, G) and shown != stated and abs(pull.size * shown.factor / GRAVITY - 1) < 0.05:
            raise FileError(
                f"{signal.table.origin}: the header says {stated.name}, but a steady {pull.size:.3g} is gravity in "
                f"{shown.name}. Say which is right with --accel-unit."
            )


def _check_gyro(signal: Signal, stated: Unit, accel: Floats) -> None:
    if stated == RADIANS and (fast := _peak(signal.values, 95)) > FASTEST_SPIN and evidence.pull_of(accel).is_gravity:
        raise FileError(
            f"{signal.table.origin}: the header says rad/s, but no hand turns at {fast:.0f} rad/s; "
            f"it may be {DEGREES.name}. Say which is right with --gyro-unit."
        )


def _peak(values: Floats, percentile: int) -> float:
    sizes = np.abs(values[:: len(values) // evidence.ENOUGH_ROWS | 1]).ravel()
    sizes = np.sort(sizes[np.isfinite(sizes)])
    return float(sizes[(len(sizes) - 1) * percentile // 100]) if len(sizes) else 0.0
