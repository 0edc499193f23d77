"""A stored session: its row, its documents, and who may see it."""

import zlib
from enum import StrEnum

from pydantic import BaseModel, Json

from ..schema.base import Record
from ..schema.labels import Tier
from ..schema.narrative import Section
from ..schema.report import Status
from ..schema.session import SessionInfo
from .errors import NotFoundError
from .people import Job, Person
from .store import Store

Condition = tuple[str, *tuple[object, ...]]
"""SQL about a row of `sessions`, and the values of its parameters."""

RATINGS = ("relevance", "triage", "actionability")
"""What a supervisor may rate a report on, from 1 to 5."""
URGENT = ("immediate", "failed")
EVERY: Condition = ("1",)
UNANSWERED = "alerted_at IS NOT NULL AND acknowledged_at IS NULL"
REVIEWED = "due IS NULL AND measures ->> 'dcui' IS NOT NULL"
"""To the end: a review that failed, or could not screen, has no urgency index."""
UNSUPERVISED = """(therapist_id IS NULL OR therapist_id NOT IN (
    SELECT trainee.name FROM people trainee JOIN people chief ON trainee.supervisor = chief.name
    WHERE chief.active))"""
_SUPERVISED_BY = "therapist_id IN (SELECT name FROM people WHERE supervisor = ?)"
_TOLD = "number IN (SELECT session FROM messages WHERE recipient = ?)"


class Lane(StrEnum):
    """Recordings take minutes, so transcripts do not wait behind them."""

    TRANSCRIPTS = "transcripts"
    RECORDINGS = "recordings"


class QueueRow(Record):
    """The columns of `sessions` that a list shows."""

    number: int
    session_id: str
    therapist_id: str | None
    client_id: str | None
    held_on: str
    received_at: float
    status: Status | None
    """None until the first review."""
    reason: str | None
    alerts: int
    alerted_at: float | None
    escalated_at: float | None
    acknowledged_at: float | None
    acknowledged_by: str | None
    signed_at: float | None
    released: bool

    @property
    def tier(self) -> str:
        return (self.status or "waiting").capitalize()

    @property
    def is_urgent(self) -> bool:
        """Whether the trainee is told before release."""
        return self.status in URGENT or self.alerts > 0

    @property
    def is_unanswered(self) -> bool:
        return self.alerted_at is not None and self.acknowledged_at is None


class StoredSession(QueueRow):
    """A whole row of `sessions`."""

    digest: str
    info: Json[SessionInfo]
    due: Lane | None
    attempts: int
    swapped: bool
    written: bool
    revision: int
    priority: str
    model_alerted: bool
    """Whether the models found an alert, whatever a supervisor made of it."""
    measures: Json[dict[str, float | None]]
    override_tier: Tier | None
    override_reason: str | None
    edited_sections: Json[list[Section]]
    alliance_rating: int | None
    ratings: Json[dict[str, int]]
    signed_by: str | None


def visible_to(person: Person) -> Condition:
    """The one rule of access. What a trainee sees of a session also depends on its release."""
    if person.role is Job.TRAINEE:
        return "therapist_id = ?", person.name
    if person.role is not Job.SUPERVISOR:
        return ("0",)
    if person.on_duty:
        theirs = f"{_SUPERVISED_BY} OR escalated_at IS NOT NULL OR {UNSUPERVISED} OR {_TOLD}"
        return f"({theirs})", person.name, person.name
    return _SUPERVISED_BY, person.name


def both(first: Condition, second: Condition) -> Condition:
    return f"({first[0]}) AND ({second[0]})", *first[1:], *second[1:]


def select(
    store: Store, where: Condition = EVERY, order: str = "held_on, number", limit: int = -1
) -> list[StoredSession]:
    query = f"SELECT * FROM sessions WHERE {where[0]} ORDER BY {order} LIMIT {limit}"
    return [StoredSession(**row) for row in store.run(query, *where[1:])]


def get(store: Store, number: int, where: Condition = EVERY) -> StoredSession:
    if found := select(store, both(("number = ?", number), where)):
        return found[0]
    raise NotFoundError("There is no such session among yours. It may have been erased.")


def is_current(store: Store, session: StoredSession) -> bool:
    """Whether nothing has changed or erased the session since it was read."""
    query = "SELECT revision FROM sessions WHERE number = ?"
    return store.value(query, session.number) == session.revision


def update(store: Store, number: int, **columns: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    store.run(f"UPDATE sessions SET {assignments} WHERE number = ?", *columns.values(), number)


def read_document[DocumentT: BaseModel](
    store: Store, number: int, kind: type[DocumentT]
) -> DocumentT | None:
    query = "SELECT zipped_json FROM documents WHERE session = ? AND kind = ?"
    zipped = store.value(query, number, kind.__name__.lower())
    return kind.model_validate_json(zlib.decompress(zipped)) if zipped else None


def write_document(store: Store, number: int, document: BaseModel) -> None:
    zipped = zlib.compress(document.model_dump_json().encode(), level=1)
    kind = type(document).__name__.lower()
    store.run("REPLACE INTO documents VALUES (?, ?, ?)", number, kind, zipped)
