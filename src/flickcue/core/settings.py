"""The two things a user can tune."""

import math

from flickcue.core.errors import SettingError

DEFAULT_SENSITIVITY = 0.5
DEFAULT_FALSE_TRIGGERS_PER_HOUR = 1.0


def check_sensitivity(value: float) -> None:
    if not 0 <= value <= 1:
        raise SettingError(f"Sensitivity runs from 0 (strict) to 1 (eager), with 0.5 as the default; not {value}.")


def check_budget(per_hour: float) -> None:
    if not 0 < per_hour < math.inf:
        raise SettingError(f"The budget of false triggers an hour must be above 0, not {per_hour}.")
