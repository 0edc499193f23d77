"""An SQLCipher connection, its migrations, and its faults in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import StoreError

if TYPE_CHECKING:  # SQLCipher's driver is a fork of sqlite3, and has no stubs.
    import sqlite3 as sqlite
else:
    from sqlcipher3 import dbapi2 as sqlite

Connection = sqlite.Connection
Row = sqlite.Row
MIGRATIONS = Path(__file__).with_name("migrations")

_BUSY_WAIT_S = 30
_SETUP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
PRAGMA temp_store = MEMORY;  -- temporary files would not be encrypted
PRAGMA cache_size = -65536;
"""
_DAMAGED = "the store is damaged. Restore a backup."
_CAUSES = {
    "is full": "the disk is full, and this change was not saved. Free some space and try again.",
    "I/O error": "the disk is full or failing, and this change was not saved. "
    "Free some space and try again.",
    "not a database": "this key does not open the store. Give the store's own --key-file.",
    "locked": "another program is using the store. Stop it, or try again later.",
    "readonly": "the store cannot be written. Check its permissions.",
    "unable to open": "the store cannot be opened. Check its permissions and the free space.",
    "malformed": _DAMAGED,
    "SQL logic error": _DAMAGED,  # how SQLCipher reports a page that fails authentication
}


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite.DatabaseError as error:
        for sign, cause in _CAUSES.items():
            if sign in str(error):
                raise StoreError(f"{folder}: {cause}") from None
        raise


def connect(file: Path, key: str) -> Connection:
    db = sqlite.connect(
        str(file), timeout=_BUSY_WAIT_S, isolation_level=None, check_same_thread=False
    )
    db.row_factory = Row
    try:
        with explained(file.parent):
            db.execute("PRAGMA cipher_log_level = NONE")
            db.execute(f"PRAGMA key = \"x'{key}'\"")
            db.executescript(_SETUP)
    except BaseException:
        db.close()
        raise
    return db


def schema_version(db: Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def migrate(db: Connection, folder: Path) -> list[int]:
    """Apply the scripts that the store has not had, all or none. Gives their versions."""
    scripts = {int(path.name.partition("_")[0]): path for path in MIGRATIONS.glob("*.sql")}
    version, latest = schema_version(db), max(scripts)
    if version > latest:
        raise StoreError(
            f"{folder}: the store has schema version {version}, and this preceptor knows "
            f"{latest} at most. Upgrade preceptor."
        )
    due = list(range(version + 1, latest + 1))
    if due:
        steps = "\n".join(scripts[step].read_text("utf-8") for step in due)
        try:
            db.executescript(f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version = {latest}; COMMIT;")
        finally:
            db.rollback()
    return due
