"""The audit log. Each entry's hash covers the one before, so no entry can change unseen.

A chain cannot show that its end was cut off, so its latest link is also kept in a file outside
the database. Entries name sessions by number, and hold nothing that erasure would have to remove.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ..schema.files import write_private
from .database import Connection
from .errors import StoreError

HEAD_FILE = "audit.head"


class Entry(NamedTuple):
    number: int
    time: str
    actor: str
    action: str
    session: int | None
    detail: str
    hash: str

    @property
    def link(self) -> str:
        """Stands for the whole log up to this entry."""
        return f"{self.number}:{self.hash}"


_START = Entry(0, "", "", "", None, "", "")


def append(db: Connection, actor: str, action: str, session: int | None, detail: str) -> None:
    last = _last(db)
    time = datetime.now(UTC).isoformat(timespec="seconds")
    fields = (last.number + 1, time, actor, action, session, detail)
    db.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?)", (*fields, _hash(last, fields)))


def entries(db: Connection) -> Iterator[Entry]:
    return (Entry(*row) for row in db.execute("SELECT * FROM audit ORDER BY number"))


def start_head(db: Connection, folder: Path) -> None:
    write_private(folder / HEAD_FILE, _last(db).link)


def advance_head(db: Connection, folder: Path) -> None:
    """A head that the log has lost stays as it is: new entries must not cover up the loss."""
    with suppress(OSError):  # The entry is saved, and the head catches up with the next one.
        if _holds(db, _read_head(folder)):
            start_head(db, folder)


def verify(db: Connection, folder: Path, expected: str | None = None) -> Entry:
    """The last entry of a sound log. `expected` is a link that was noted down earlier."""
    if not (folder / HEAD_FILE).is_file():
        raise StoreError(f"{folder}: {HEAD_FILE} is gone, so the audit log may have been cut.")
    head, last = _read_head(folder), _START
    for entry in entries(db):
        if entry.hash != _hash(last, entry[:-1]):
            raise StoreError(
                f"{folder}: the audit log was edited: entry {last.number + 1} is changed or gone."
            )
        last = entry
    for link in (head, *([expected] if expected else [])):
        if not _holds(db, link):
            raise StoreError(
                f"{folder}: the audit log was shortened or replaced: "
                f"it no longer has entry {link.partition(':')[0]} as that was recorded."
            )
    return last


def _read_head(folder: Path) -> str:
    return (folder / HEAD_FILE).read_text("ascii", errors="replace").strip()


def _last(db: Connection) -> Entry:
    row = db.execute("SELECT * FROM audit ORDER BY number DESC LIMIT 1").fetchone()
    return Entry(*row) if row else _START


def _holds(db: Connection, link: str) -> bool:
    number, _, digest = link.partition(":")
    query = "SELECT 1 FROM audit WHERE number = ? AND hash = ?"
    return db.execute(query, (number, digest)).fetchone() is not None


def _hash(previous: Entry, fields: Sequence[object]) -> str:
    return hashlib.sha256(json.dumps([previous.hash, *fields]).encode()).hexdigest()
