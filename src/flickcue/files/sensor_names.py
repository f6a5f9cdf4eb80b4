"""What the name of a file, or a cell of a sensor column, says its x, y and z are."""

import re
from functools import lru_cache

OTHER = "other"

# In order: "LinearAcceleration" is not plain acceleration, and "Accelerometer with gravity" is not gravity.
# The names of four letters that end in m are Sensor Kinetics'.
_SENSORS = {
    "linear": r"(?:linear|lin|user|free)[ _-]?acc(?:el(?:eration|erometer)?)?|acceleration without g(?:ravity)?|lacm",
    "accel": r"(?:total[ _-]?)?acc(?:m|e|el|eleration|elerometer)?(?:[ _-]?(?:with|including)[ _-]?g(?:ravity)?)?",
    "gyro": r"gyr(?:m|o|oscope)?(?: rotation rate)?|rotation[ _-]?rate|angular[ _-]?velocity|angvel",
    "gravity": r"grav(?:ity)?|grvm",
    OTHER: r"mag(?:m|n|net|netometer|netic[ _-]?field)?|compass|orientation|quaternions?|euler[ _-]?angles|"
    r"(?:game[ _-]?)?rotation[ _-]?vector|rotm|barometer|pressure",
}
_ENDING = r"(?:[ _-]?(?:uncalibrated|uncal|raw))?(?:_[\d.]+Hz)?"  # MetaWear adds each sensor's rate
_SENSOR = re.compile(
    f"(?<![a-z])(?:{'|'.join(f'(?P<{role}>{words})' for role, words in _SENSORS.items())}){_ENDING}(?![a-z])",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def sensor_named(name: str) -> str | None:
    """One of "accel", "linear", "gravity", "gyro" and OTHER; None if `name` speaks of no sensor."""
    found = _last_sensor(name)
    return found.lastgroup if found else None


def without_sensor(name: str) -> str:
    """What the names of one recording's sensor files have in common."""
    found = _last_sensor(name)
    return (name[: found.start()].rstrip(" _-.") + name[found.end() :]).strip(" _-.") if found else name


def _last_sensor(name: str) -> re.Match[str] | None:
    """The last, because the name of a gesture comes first: compass_gyro.csv."""
    return next(reversed(list(_SENSOR.finditer(name))), None)
