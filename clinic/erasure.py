"""Erasing sessions: at a client's wish, at the end of their retention, or one by one."""

import hashlib
import time
from pathlib import Path
from typing import NamedTuple

from .errors import NotFoundError
from .exports import erase_exported
from .sessions import UNANSWERED, Condition
from .store import SYSTEM, Store


class Erasure(NamedTuple):
    sessions: int
    missed: list[Path]
    """Exports that were moved or changed, from which someone must erase the sessions."""

    @property
    def warning(self) -> str | None:
        if not self.missed:
            return None
        files = ", ".join(map(str, self.missed))
        return f"These exports were moved or changed. Delete any copy of them yourself: {files}"


def fingerprint(session_id: str, digest: str) -> str:
    """Knows a session again, and gives away neither its name nor its words."""
    return hashlib.sha256(ascii((session_id, digest)).encode()).hexdigest()


def withdraw(store: Store, actor: str, client_id: str) -> Erasure:
    """The client's id alone is kept, so that an old table's yes lets nothing back in."""
    with store.change(actor, "withdraw"):
        store.run("INSERT OR IGNORE INTO withdrawals VALUES (?)", client_id)
    return erase(store, actor, ("client_id = ?", client_id), "consent withdrawn")


def readmit(store: Store, actor: str, client_id: str) -> None:
    with store.change(actor, "readmit"):
        if not store.run("DELETE FROM withdrawals WHERE client_id = ? RETURNING 1", client_id):
            raise NotFoundError(f"{client_id} has not withdrawn. Check the client's id.")


def expire(store: Store) -> Erasure:
    """Also finishes a withdrawal that a crash cut short. An unanswered alert does not expire."""
    withdrawn = erase(
        store, SYSTEM, ("client_id IN (SELECT client_id FROM withdrawals)",), "consent withdrawn"
    )
    if (days := store.settings.retention_days) is None:
        return withdrawn
    old = f"received_at < ? AND due IS NULL AND NOT ({UNANSWERED})", time.time() - 86_400 * days
    expired = erase(store, SYSTEM, old, "retention period over")
    return Erasure(withdrawn.sessions + expired.sessions, withdrawn.missed + expired.missed)


def erase(store: Store, actor: str, where: Condition, why: str) -> Erasure:
    numbers = store.column(f"SELECT number FROM sessions WHERE {where[0]}", *where[1:])
    if not numbers:
        return Erasure(0, [])
    missed = erase_exported(store, numbers)
    with store.transaction():
        for number in numbers:
            query = "DELETE FROM sessions WHERE number = ? RETURNING session_id, digest"
            for gone in store.run(query, number):
                store.run("INSERT OR IGNORE INTO erasures VALUES (?)", fingerprint(*gone))
            store.log(actor, "erase", number, why)
    store.run("PRAGMA wal_checkpoint(TRUNCATE)")  # the journal still holds the old pages
    return Erasure(len(numbers), missed)
