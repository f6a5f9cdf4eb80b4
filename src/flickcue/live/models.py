"""The recognisers that the loop uses, made ready before anybody makes a gesture."""

from dataclasses import dataclass

from flickcue.core.errors import SettingError
from flickcue.core.estimator import GestureClassifier
from flickcue.core.recognizer import Recognizer
from flickcue.live.config import Config
from flickcue.store import Contents


@dataclass(frozen=True, eq=False)
class Models:
    default: Recognizer
    for_presses: GestureClassifier
    adapt: bool
    borrowed: bool = False  # its calibration is an earlier recogniser's


def taught(contents: Contents, config: Config, earlier: Models | None = None) -> Models | None:
    """The recognisers for `contents`, ready to answer at once. None while there are no takes.

    Calibrating takes longer than a new take should wait, so `earlier` lends its thresholds for the time being.
    """
    if not contents.takes:
        return None
    default = contents.recognizer()
    lender = earlier.default if earlier and contents.everyday else None
    if lender is not None:
        _lend_calibration(lender, default)
    for_presses: GestureClassifier = default
    if config.method != "default":
        from flickcue.classic import recognizer

        try:
            for_presses = recognizer(config.method, contents)
        except SettingError as error:
            raise SettingError(f"method: {error}") from error
    # The first call of a kernel loads or compiles it, and that must not happen during somebody's gesture.
    for_presses.recognize(contents.takes[0].recording)
    default.spot(contents.takes[0].recording)
    return Models(default, for_presses, config.adapt, borrowed=lender is not None)


def _lend_calibration(lender: Recognizer, model: Recognizer) -> None:
    shifts = dict(zip(lender.names_, lender.calibration.shifts, strict=True))
    model.calibration = lender.calibration._replace(shifts=[shifts.get(name, 0.0) for name in model.names_])


def warm_up() -> None:
    """Load the kernels, or on a first run compile them, so that the first take need not wait for that."""
    from flickcue.simulate import Person

    take = Person().gesture("play")
    model = Recognizer().fit([take])
    model.recognize(take)
    model.spot(take)
