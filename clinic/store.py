"""A store: a folder with one encrypted database, the clinic's settings and the audit log's head."""

import getpass
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from ..schema.files import decode, is_file, private_folder, write_private
from . import audit
from .database import Connection, Row, connect, explained, migrate
from .errors import StoreError
from .keys import provide_key, read_key
from .settings import SETTINGS_FILE, load_settings

DATABASE_FILE, NOTICE_FILE = "clinic.db", "notice.txt"
SYSTEM = "(preceptor)"
"""The actor of what happens by itself. No person's name has brackets."""


def operator() -> str:
    """The actor of a command: whoever holds the key."""
    return f"({getpass.getuser()} at the command line)"


def read_notice(folder: Path) -> str:
    """What clients are told, as the clinic has edited it."""
    return decode((folder / NOTICE_FILE).read_bytes(), NOTICE_FILE)


def open_database(folder: Path, key_file: Path) -> Connection:
    if not is_file(folder / DATABASE_FILE):
        raise StoreError(f"{folder}: no store is there. Make one with `preceptor clinic init`.")
    return connect(folder / DATABASE_FILE, read_key(key_file))


class Store:
    """Threads share one connection in turn, which keeps its decrypted pages in memory."""

    def __init__(self, folder: Path, key_file: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._db = open_database(folder, key_file)
        try:
            self.settings = load_settings(folder)
            with self.connection() as db:
                versions = migrate(db, folder)
        except BaseException:
            self.close()
            raise
        for version in versions:
            self.log(SYSTEM, "migrate", detail=f"to schema version {version}")

    @classmethod
    def create(cls, folder: Path, key_file: Path) -> Self:
        """Makes the key too, if it is absent."""
        with new_store_folder(folder):
            key = provide_key(key_file, folder)
            for name in (SETTINGS_FILE, NOTICE_FILE):
                write_private(folder / name, Path(__file__).with_name(name).read_bytes())
            db = connect(folder / DATABASE_FILE, key)
            try:
                with explained(folder):
                    migrate(db, folder)
                    audit.append(db, operator(), "init", None, "")
                    audit.start_head(db, folder)
            finally:
                db.close()
        return cls(folder, key_file)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with self._lock, explained(self.folder):
            yield self._db

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when it ends. One inside another is part of it."""
        with self.connection() as db:
            if db.in_transaction:
                yield
                return
            db.execute("BEGIN IMMEDIATE")
            try:
                yield
                db.commit()
            finally:
                db.rollback()
            audit.advance_head(db, self.folder)

    @contextmanager
    def change(
        self, actor: str, action: str, session: int | None = None, detail: str = ""
    ) -> Iterator[None]:
        """A transaction that is saved together with its entry in the audit log."""
        with self.transaction():
            yield
            self.log(actor, action, session, detail)

    def log(self, actor: str, action: str, session: int | None = None, detail: str = "") -> None:
        with self.transaction():
            audit.append(self._db, actor, action, session, detail)

    def run(self, sql: str, *values: object) -> list[Row]:
        with self.connection() as db:
            return db.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first cell, or None if there is no row."""
        return next(iter(self.column(sql, *values)), None)


@contextmanager
def new_store_folder(folder: Path) -> Iterator[None]:
    """Claim an empty folder for a store, and empty it again if the store is not finished."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise StoreError(f"{folder}: something is already there. Choose a new folder.")
    private_folder(folder).chmod(0o700)
    (folder / DATABASE_FILE).touch(0o600, exist_ok=False)  # journals take the database's mode
    try:
        yield
    except BaseException:
        for file in folder.iterdir():
            file.unlink()
        raise
