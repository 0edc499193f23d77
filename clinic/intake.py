"""Accepting sessions. Once `accept` returns, a session survives any crash."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from ..ingest.sessions_table import SessionsTable
from ..ingest.sources import Source
from ..schema.errors import InputError
from ..schema.session import SessionInfo
from . import sessions
from .erasure import fingerprint
from .originals import Original, StoredFile, capture, load_original, stated_info
from .reports import load_report
from .sessions import Lane, StoredSession
from .store import Store


class Arrival(NamedTuple):
    source: Source
    info: SessionInfo
    consents: bool
    fault: str | None = None
    therapist_label: str | None = None


class Receipt(NamedTuple):
    number: int
    is_new: bool
    """False if the store already had just this."""


@dataclass
class Intake:
    """What became of several arrivals."""

    receipts: list[tuple[Source, Receipt]] = field(default_factory=list)
    refused: list[Source] = field(default_factory=list)


def listed(source: Source, table: SessionsTable | None) -> Arrival:
    """Consent is a yes in the table's consent column: silence is not."""
    if table is None or not table.has_consent_column or not table.consents(source.id):
        return Arrival(source, SessionInfo(), consents=False)
    try:
        return Arrival(source, table.info(source.id), consents=True)
    except InputError as error:
        return Arrival(source, table.people(source.id), consents=True, fault=str(error))


def accept_all(store: Store, actor: str, arrivals: Iterable[Arrival]) -> Intake:
    intake, now = Intake(), time.time()
    for arrival in arrivals:
        if receipt := accept(store, actor, arrival, now):
            intake.receipts.append((arrival.source, receipt))
        else:
            intake.refused.append(arrival.source)
    return intake


def accept(
    store: Store, actor: str, arrival: Arrival, received_at: float, *, unless_erased: bool = False
) -> Receipt | None:
    """None without consent: all that is kept is a hash, so that the session is counted once.

    `unless_erased` is for files that nobody chose to add again: an erased session gives None too.
    """
    source = arrival.source
    if not (arrival.consents and source.consents) or has_withdrawn(store, arrival.info.client_id):
        return _refuse(store, actor, source)
    original, files = capture(source)
    original.fault, original.therapist_label = arrival.fault, arrival.therapist_label
    own = stated_info(source, original)
    info = own.model_copy(update=arrival.info.model_dump(exclude_defaults=True))
    with store.transaction():
        if has_withdrawn(store, info.client_id):
            return _refuse(store, actor, source)
        store.run("DELETE FROM refusals WHERE fingerprint = ?", _fingerprint(source))
        known = _already_stored(store, source, info)
        if unless_erased and not known and was_erased(store, source):
            return None
        if known and not _needs_another_review(store, known, info, original):
            return Receipt(known.number, False)
        number = known.number if known else _insert(store, source, received_at)
        lane = Lane.RECORDINGS if original.session is None else Lane.TRANSCRIPTS
        if known and not (before := load_original(store, known)).unreadable:
            original.session = original.session or before.session  # a recording is heard once
            if original.therapist_label not in (None, before.therapist_label):
                sessions.update(store, number, swapped=False)  # or it would undo the new label
        _fill(store, sessions.get(store, number), info, lane, files)
        sessions.write_document(store, number, original)
        store.log(actor, "add", number)
    return Receipt(number, True)


def has_withdrawn(store: Store, client_id: str | None) -> bool:
    return bool(store.value("SELECT 1 FROM withdrawals WHERE client_id = ?", client_id))


def is_stored(store: Store, source: Source) -> bool:
    query = "SELECT 1 FROM sessions WHERE session_id = ? AND digest = ?"
    storable = source.id.encode(errors="replace").decode()  # a file's name need not be UTF-8
    return bool(store.value(query, storable, source.digest))


def was_erased(store: Store, source: Source) -> bool:
    """Whether or not it has been added again since."""
    return bool(store.value("SELECT 1 FROM erasures WHERE fingerprint = ?", _fingerprint(source)))


def count_refused(store: Store) -> int:
    return store.value("SELECT count(*) FROM refusals")


def _refuse(store: Store, actor: str, source: Source) -> None:
    with store.transaction():
        if store.run("INSERT OR IGNORE INTO refusals VALUES (?) RETURNING 1", _fingerprint(source)):
            store.log(actor, "refuse", detail="no recorded consent")


def _fingerprint(source: Source) -> str:
    return fingerprint(source.id, source.digest)


def _already_stored(store: Store, source: Source, info: SessionInfo) -> StoredSession | None:
    same = "session_id = ? AND digest = ? AND (therapist_id IS NULL OR therapist_id = ?)"
    found = sessions.select(store, (same, source.id, source.digest, info.therapist_id))
    return found[0] if found else None


def _needs_another_review(
    store: Store, known: StoredSession, info: SessionInfo, original: Original
) -> bool:
    """Adding a session again is how its details are put right, and a failed review repeated."""
    if known.signed_at:
        return False
    before = load_original(store, known)
    details = {"unreadable", "fault", "therapist_label"}
    changed = before.model_dump(include=details) != original.model_dump(include=details)
    # One that failed with an alert has the status "immediate".
    has_failed = known.is_urgent and not known.due and bool(load_report(store, known).failure)
    may_succeed = has_failed and not (original.unreadable or original.fault)
    return changed or known.info != info or may_succeed


def _insert(store: Store, source: Source, received_at: float) -> int:
    return store.value(
        "INSERT INTO sessions (session_id, digest, info, held_on, received_at) "
        "VALUES (?, ?, '{}', ?, ?) RETURNING number",
        *(source.id, source.digest, date.fromtimestamp(received_at).isoformat(), received_at),
    )


def _fill(
    store: Store, session: StoredSession, info: SessionInfo, lane: Lane, files: list[StoredFile]
) -> None:
    sessions.update(
        store,
        session.number,
        info=info.model_dump_json(exclude_defaults=True),
        therapist_id=info.therapist_id,
        client_id=info.client_id,
        held_on=info.date or session.held_on,
        due=lane,
        attempts=0,
        revision=session.revision + 1,
    )
    store.run("DELETE FROM files WHERE session = ?", session.number)
    for file in files:
        store.run("INSERT INTO files VALUES (?, ?, ?, ?)", session.number, *file)
