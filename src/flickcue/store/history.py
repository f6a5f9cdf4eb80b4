"""Changes to a set, written so that they can be taken back."""

import math
import sqlite3

from flickcue.core.errors import SetError, suggestion
from flickcue.core.names import gesture_name
from flickcue.core.recording import Recording
from flickcue.store import rows
from flickcue.store.database import UNDOABLE_TABLES

UNDO_STEPS = 100


class Change:
    """One step of undo, inside an open transaction."""

    def __init__(self, database: sqlite3.Connection, summary: str) -> None:
        self.database = database
        self.id = database.execute("INSERT INTO changes (summary) VALUES (?)", [summary]).lastrowid
        self._writes_before = database.total_changes

    def gesture_ids(self) -> dict[str, int]:
        return dict(self.database.execute("SELECT name, id FROM gestures WHERE removed IS NULL"))

    def gesture_id(self, name: str, create: bool = False) -> int:
        name, known = gesture_name(name), self.gesture_ids()
        if name in known:
            return known[name]
        if not create:
            raise SetError(f"There is no gesture called {name!r}. {suggestion(name, known)}")
        new_id: int = self.database.execute("SELECT coalesce(max(id), 0) + 1 FROM gestures").fetchone()[0]
        self.database.execute("INSERT INTO gestures (id, name, added) VALUES (?, ?, ?)", [new_id, name, self.id])
        return new_id

    def size(self) -> tuple[int, int]:
        """How many gestures and takes there now are."""
        count = "SELECT count(DISTINCT gesture), count(gesture) FROM recordings WHERE removed IS NULL"
        gestures, takes = self.database.execute(count).fetchone()
        return gestures, takes

    def amend_gesture(self, gesture: int, name: str | None = None, sensitivity: float | None = None) -> None:
        self.remove("gestures", "id = ?", gesture)
        self.database.execute(
            "INSERT INTO gestures (id, name, sensitivity, added) "
            "SELECT id, coalesce(?, name), coalesce(?, sensitivity), removed "
            "FROM gestures WHERE id = ? AND removed = ?",
            [name, sensitivity, gesture, self.id],
        )

    def put_setting(self, name: str, value: float) -> None:
        self.remove("settings", "name = ?", name)
        self.database.execute("INSERT INTO settings (name, value, added) VALUES (?, ?, ?)", [name, value, self.id])

    def keep(self, kind: str, recording: Recording, gesture: int | None = None) -> bool:
        """Store `recording` unless it is there already, and say whether it was new.

        The same samples at another rate replace the earlier ones: the user has put the rate right.
        """
        identity, same = (kind, gesture, rows.fingerprint(recording)), "kind = ? AND gesture IS ? AND fingerprint = ?"
        query = f"SELECT {rows.COLUMNS} FROM recordings WHERE removed IS NULL AND {same}"
        if twin := self.database.execute(query, identity).fetchone():
            if recording.rate_assumed or math.isclose(rows.decoded(*twin).duration, recording.duration, rel_tol=0.01):
                return False
            self.remove("recordings", same, *identity)
        self.database.execute(
            f"INSERT INTO recordings (kind, gesture, fingerprint, added, {rows.COLUMNS}) VALUES (?,?,?,?,?,?,?,?)",
            (*identity, self.id, *rows.encoded(recording)),
        )
        return True

    def remove(self, table: str, condition: str, *values: object) -> int:
        statement = f"UPDATE {table} SET removed = ? WHERE removed IS NULL AND {condition}"
        return self.database.execute(statement, [self.id, *values]).rowcount

    def finish(self) -> None:
        if self.database.total_changes == self._writes_before:
            self.database.rollback()  # undo should never do nothing
            return
        self.remove("gestures", "id NOT IN (SELECT gesture FROM recordings WHERE removed IS NULL AND kind = 'take')")
        too_old = "SELECT id FROM changes ORDER BY id DESC LIMIT -1 OFFSET ?"
        for (change,) in self.database.execute(too_old, [UNDO_STEPS]).fetchall():
            for table in UNDOABLE_TABLES:
                self.database.execute(f"DELETE FROM {table} WHERE removed = ?", [change])
            self.database.execute("DELETE FROM changes WHERE id = ?", [change])


def undo_latest(database: sqlite3.Connection) -> str:
    latest = database.execute("SELECT id, summary FROM changes ORDER BY id DESC").fetchone()
    if latest is None:
        raise SetError("There is nothing to undo.")
    change, summary = latest
    for table in UNDOABLE_TABLES:
        database.execute(f"DELETE FROM {table} WHERE added = ?", [change])
        database.execute(f"UPDATE {table} SET removed = NULL WHERE removed = ?", [change])
    database.execute("DELETE FROM changes WHERE id = ?", [change])
    database.execute("UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'changes'")
    return str(summary)


def revision(database: sqlite3.Connection) -> int:
    """Goes up with every change and every undo."""
    row = database.execute("SELECT seq FROM sqlite_sequence WHERE name = 'changes'").fetchone()
    return int(row[0]) if row else 0
