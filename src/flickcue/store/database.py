"""The file format, and transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flickcue.core.errors import SetError

APPLICATION_ID = int.from_bytes(b"FlkC")
FORMAT_VERSION = 1
BUSY_SECONDS = 30.0

# No row is edited in place. A change marks the rows it adds and removes, and undo takes the marks back.
HISTORY = "added INTEGER NOT NULL, removed INTEGER"
UNDOABLE_TABLES = ("gestures", "recordings", "settings")
SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT NOT NULL)",
    f"CREATE TABLE gestures (id INTEGER NOT NULL, name TEXT NOT NULL, sensitivity REAL, {HISTORY})",
    f"CREATE TABLE settings (name TEXT NOT NULL, value REAL NOT NULL, {HISTORY})",
    f"""CREATE TABLE recordings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL CHECK (kind IN ('take', 'everyday', 'nothing')),
        gesture INTEGER,
        fingerprint BLOB NOT NULL,
        {HISTORY},
        rate_assumed INTEGER NOT NULL,
        times BLOB NOT NULL,
        accel BLOB NOT NULL,
        gyro BLOB
    )""",
    "CREATE INDEX recordings_by_fingerprint ON recordings (fingerprint)",
)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A consistent view of the set. One that does not exist yet is empty, and is not created."""
    if path.exists():
        with _transaction(path, "BEGIN") as database:
            if _holds_a_set(database, path):
                yield database
                return
    with closing(sqlite3.connect(":memory:")) as database:
        _create(database)
        yield database


@contextmanager
def writing(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    """All of the block's writes, or none of them. Without `create`, a set that does not exist stays so."""
    with _transaction(path, "BEGIN IMMEDIATE") if create or path.exists() else reading(path) as database:
        if path.exists() and not _holds_a_set(database, path):
            _create(database)
        yield database
        database.commit()


@contextmanager
def _transaction(path: Path, begin: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("PRAGMA secure_delete = ON")  # what is past undoing must not travel with a shared set
            database.execute(begin)
            yield database
    except sqlite3.Error as error:
        raise SetError(_explained(error, path)) from error


def _create(database: sqlite3.Connection) -> None:
    for statement in SCHEMA:
        database.execute(statement)


def _holds_a_set(database: sqlite3.Connection, path: Path) -> bool:
    """False for an empty file. Anything else that this version cannot use is refused."""
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if path.stat().st_size == 0:
        return False
    if application != APPLICATION_ID:
        raise SetError(_no_set(path))
    if version > FORMAT_VERSION:
        raise SetError(
            f"{path} was saved by a newer flickcue (format {version}; this one reads {FORMAT_VERSION}). "
            "Upgrade flickcue to open it. The file is untouched."
        )
    return True


def _no_set(path: Path) -> str:
    return f"{path} is not a gesture set. The file is untouched; choose another with --set."


def _explained(error: sqlite3.Error, path: Path) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _no_set(path)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            advice = "Check that the disk has room, and try again."
        case sqlite3.SQLITE_BUSY:
            advice = "Another program is holding it; try again when that has finished."
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            advice = "Check that its folder exists and that you may write there."
        case _:
            advice = "It may be damaged; restore it from a copy, or import an export into a new set."
    return f"Cannot use the gesture set {path}: {error}. Nothing was changed. {advice}"
