"""Which sessions belong together, and in what order."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..eval.intervals import rows_by_group
from ..ingest.sessions_table import loose_id
from ..ingest.tables import parse_number
from .columns import squeezed
from .corpus import Corpus, Studied, named

# Beside a session_id column, each of these names the person.
_CLIENT_COLUMNS = ("client_id", "participant_id", "participant", "subject_id", "subject")
_ORDER_COLUMNS = ("session_number", "session_no", "session", "visit", "week")


def group_sessions(corpus: Corpus, column: str | None = None) -> np.ndarray:
    """A number for each session, shared by those with the same client or the same `column`.

    So a column can widen the groups, to a therapist's caseload say, but never split a client.
    """
    ids = [session.id for session in corpus.sessions]
    clients = [_first_cell(corpus, session, _CLIENT_COLUMNS) for session in corpus.sessions]
    if not column and not any(clients):
        corpus.notices.append(
            "No client is named, so each session counts as another client. If any client has "
            "several, the results are too hopeful: add a client_id column."
        )
    elif not column and not all(clients):
        unknown = [one for one, client in zip(ids, clients, strict=True) if not client]
        corpus.notices.append(f"Without a client_id, so a client each: {named(unknown)}.")
    groups = _joined(clients, [column and corpus.cell(one, column) for one in corpus.sessions])
    copies = rows_by_group([session.fingerprint for session in corpus.sessions])
    if apart := [ids[row] for rows in copies if len(set(groups[rows])) > 1 for row in rows]:
        corpus.notices.append(f"The same words, but under different clients: {named(apart)}.")
    return groups


def visit_numbers(corpus: Corpus, groups: np.ndarray) -> np.ndarray:
    """Each session's place among its client's, from 1: by number, else by date, else by id."""
    visits, guessed = np.ones(len(groups), dtype=int), []
    for rows in (rows for rows in rows_by_group(groups.tolist()) if len(rows) > 1):
        sessions = [corpus.sessions[row] for row in rows]
        keys = [parse_number(_first_cell(corpus, one, _ORDER_COLUMNS) or "") for one in sessions]
        if None in keys:
            keys = [_date(corpus, one) for one in sessions]
        if None in keys:
            keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), one.id) for one in sessions]
            guessed += [one.id for one in sessions]
        visits[rows[np.argsort(np.array(keys), kind="stable")]] = range(1, len(rows) + 1)
    if guessed:
        corpus.notices.append(f"Ordered by id, for want of a date: {named(guessed)}.")
    return visits


def _first_cell(corpus: Corpus, session: Studied, columns: Sequence[str]) -> str | None:
    return next(filter(None, (corpus.cell(session, column) for column in columns)), None)


def _date(corpus: Corpus, session: Studied) -> str | None:
    if corpus.listed and corpus.row(session, "date"):
        return corpus.listed.info(session.id).date
    return session.info.date


def _joined(*keys: Sequence[str | None]) -> np.ndarray:
    rows = range(len(keys[0]))
    together = DisjointSet(rows)
    for key in keys:
        first: dict[str, int] = {}
        for row, value in enumerate(key):
            if value:  # C7 is c7, and a spreadsheet turns 007 into 7
                together.merge(first.setdefault(loose_id(squeezed(value)), row), row)
    return np.unique([together[row] for row in rows], return_inverse=True)[1]
