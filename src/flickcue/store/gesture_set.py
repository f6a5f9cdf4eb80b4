"""Reading and changing a gesture set. Each change is one transaction and one step of undo."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from flickcue.core import settings
from flickcue.core.errors import RecordingError, SetError
from flickcue.core.names import gesture_name
from flickcue.core.recording import Recording
from flickcue.store import rows
from flickcue.store.contents import Contents, Take
from flickcue.store.database import reading, writing
from flickcue.store.history import Change, revision, undo_latest


class Added(NamedTuple):
    takes: int
    everyday: int
    nothing: int
    already_there: int


class GestureSet:
    """A file of takes. It is created by the first change, and any number of threads and processes may share it."""

    def __init__(self, path: str | os.PathLike[str] = "gestures.db") -> None:
        self.path = Path(path)

    def revision(self) -> int:
        """A cheap way to see whether the set has changed: compare it with `Contents.revision`."""
        with reading(self.path) as database:
            return revision(database)

    def check_writable(self) -> None:
        """Raise now what a change would raise, so that nobody records takes that cannot be saved."""
        folder = self.path.absolute().parent
        if not os.access(folder, os.W_OK) or (self.path.exists() and not os.access(self.path, os.W_OK)):
            raise SetError(f"Cannot save to {self.path}. Check that its folder exists and that you may write there.")
        self.revision()

    def load(self) -> Contents:
        with reading(self.path) as database:
            gestures = database.execute("SELECT name, sensitivity FROM gestures WHERE removed IS NULL").fetchall()
            chosen = dict(database.execute("SELECT name, value FROM settings WHERE removed IS NULL"))
            takes = database.execute(
                f"SELECT r.id, name, {rows.COLUMNS} FROM recordings r JOIN gestures g ON g.id = gesture "
                "WHERE r.removed IS NULL AND g.removed IS NULL ORDER BY r.id"
            )
            return Contents(
                path=self.path,
                revision=revision(database),
                takes=[Take(id_, name, rows.decoded(a, t, x, g, name)) for id_, name, a, t, x, g in takes],
                everyday=_recordings(database, "everyday"),
                nothing=_recordings(database, "nothing"),
                sensitivity=chosen.get("sensitivity", settings.DEFAULT_SENSITIVITY),
                gesture_sensitivity={name: value for name, value in gestures if value is not None},
                false_triggers_per_hour=chosen.get("budget", settings.DEFAULT_FALSE_TRIGGERS_PER_HOUR),
            )

    def teach(self, name: str, takes: Iterable[Recording]) -> Added:
        """Add takes of one gesture."""
        from flickcue.core.takes import recordings  # loads numba, which looking after a set does not need

        return self.add([take.labelled(name) for take in recordings(takes)], summary=f"teach {gesture_name(name)}")

    def add(
        self,
        takes: Sequence[Recording],
        everyday: Sequence[Recording] = (),
        summary: str = "import",
        *,
        nothing: Sequence[Recording] = (),
        sensitivity: float | None = None,
        gesture_sensitivity: Mapping[str, float] | None = None,
        false_triggers_per_hour: float | None = None,
    ) -> Added:
        """Add labelled takes and all else that a set can hold, as one change. Nothing is added twice."""
        from flickcue.core.takes import check_size, check_take

        names = [gesture_name(take.label or "") for take in takes]
        check_size(len(set(names)), len(takes))
        for number, (take, name) in enumerate(zip(takes, names, strict=True), 1):
            check_take(take, f"Take {number} of {name}")
        for stretch in nothing:
            check_take(stretch, "That stretch")
        chosen = {"sensitivity": sensitivity, "budget": false_triggers_per_hour}
        settings.check(sensitivity, gesture_sensitivity, false_triggers_per_hour)
        with self._change(summary, create=True) as change:
            ids = {name: change.gesture_id(name, create=True) for name in dict.fromkeys(names)}
            new_takes = sum(change.keep("take", take, ids[name]) for take, name in zip(takes, names, strict=True))
            new_everyday = sum(change.keep("everyday", recording) for recording in everyday)
            new_nothing = sum(change.keep("nothing", stretch) for stretch in nothing)
            for name, value in chosen.items():
                if value is not None:
                    change.put_setting(name, value)
            for name, value in (gesture_sensitivity or {}).items():
                change.amend_gesture(change.gesture_id(name), sensitivity=value)
            check_size(*change.size())
        old = len(takes) + len(everyday) + len(nothing) - new_takes - new_everyday - new_nothing
        return Added(new_takes, new_everyday, new_nothing, old)

    def calibrate(self, everyday: Sequence[Recording], false_triggers_per_hour: float | None = None) -> Added:
        """Keep recordings of ordinary movement, and optionally the budget to hold them to."""
        if everyday and (seconds := sum(recording.covered for recording in everyday)) < settings.LEAST_EVERYDAY_SECONDS:
            least = settings.LEAST_EVERYDAY_SECONDS
            raise RecordingError(f"Calibrating needs at least {least} s of movement, and this is {seconds:.1f} s.")
        return self.add([], everyday, "calibrate", false_triggers_per_hour=false_triggers_per_hour)

    def forget_calibration(self) -> None:
        """Forget all ordinary movement, and all that was marked as nothing."""
        with self._change("forget the calibration") as change:
            change.remove("recordings", "kind != 'take'")

    def correct(self, stretch: Recording, was: str | None) -> bool:
        """Say "that was X", or with None "that was nothing", in place of anything said of it before. True if new."""
        from flickcue.core.takes import check_size, check_take

        check_take(stretch, "That stretch")
        with self._change(f"that was {was or 'nothing'}") as change:
            kind, gesture = ("nothing", None) if was is None else ("take", change.gesture_id(was))
            other = "fingerprint = ? AND kind != 'everyday' AND gesture IS NOT ?"
            change.remove("recordings", other, rows.fingerprint(stretch), gesture)
            new = change.keep(kind, stretch, gesture)
            check_size(*change.size())
        return new

    def mark_nothing(self, stretch: Recording) -> bool:
        return self.correct(stretch, None)

    def set_sensitivity(self, value: float, gesture: str | None = None) -> None:
        """From 0 (strict) to 1 (eager), for one gesture or for all that have no value of their own."""
        summary = f"set the sensitivity of {gesture or 'the set'} to {value:g}"
        if gesture is None:
            self.add([], summary=summary, sensitivity=value)
        else:
            self.add([], summary=summary, gesture_sensitivity={gesture: value})

    def rename(self, old: str, new: str) -> None:
        new = gesture_name(new)
        with self._change(f"rename {old} to {new}") as change:
            gesture = change.gesture_id(old)
            if new in change.gesture_ids():
                raise SetError(f"There is already a gesture called {new!r}. Forget it first, or choose another name.")
            change.amend_gesture(gesture, name=new)

    def forget(self, name: str) -> None:
        with self._change(f"forget {name}") as change:
            change.remove("recordings", "gesture = ?", change.gesture_id(name))

    def forget_take(self, take_id: int) -> None:
        """Remove one take, and with the last one its gesture."""
        with self._change("forget a take") as change:
            if not change.remove("recordings", "kind = 'take' AND id = ?", take_id):
                raise SetError(f"There is no take {take_id} in {self.path}.")

    def undo(self) -> str:
        """Take back the latest change, and say what it was."""
        with writing(self.path, create=False) as database:
            return undo_latest(database)

    @contextmanager
    def _change(self, summary: str, create: bool = False) -> Iterator[Change]:
        with writing(self.path, create) as database:
            change = Change(database, summary)
            yield change
            change.finish()


def _recordings(database: sqlite3.Connection, kind: str) -> list[Recording]:
    query = f"SELECT {rows.COLUMNS} FROM recordings WHERE removed IS NULL AND kind = ? ORDER BY id"
    return [rows.decoded(*row) for row in database.execute(query, [kind])]
