"""Screening the words of sessions that wait, so that no alert waits for a review."""

from contextlib import suppress

from filelock import FileLock

from ..review.session import Reviewer
from ..schema.report import Report
from . import sessions
from .errors import StoreError
from .history import history_of, with_known_experience
from .originals import Original, load_source
from .reports import save_report
from .sessions import StoredSession
from .store import SYSTEM, Store

_TRIES = 3
_TRIES_LEFT = f"ifnull((SELECT tries_left FROM screenings WHERE session = number), {_TRIES})"
UNSCREENED = f"due IS NOT NULL AND status IS NULL AND {_TRIES_LEFT} > 0"
_WAITING = "It is waiting for its turn: only the risk screen is done."


def screen(store: Store, reviewer: Reviewer, session: StoredSession) -> None:
    """Once, whichever lane comes to it first. A recording alone has no words yet."""
    with FileLock(store.folder / "screening.lock", mode=0o600):
        query = f"SELECT {_TRIES_LEFT} FROM sessions WHERE number = ? AND {UNSCREENED}"
        if not (tries := store.value(query, session.number)):
            return
        _leave_tries(store, session, tries - 1)  # first, in case these words stop the program
        screened = reviewer.review(
            load_source(store, session, words_only=True),
            with_known_experience(store, session),
            history_of(store, session),
            fault=_WAITING,
        )
        try:
            with store.transaction():
                _save_alerts(store, session, screened)
                _leave_tries(store, session, 0 if sessions.is_current(store, session) else tries)
        except StoreError:  # A full disk is not this session's fault.
            _leave_tries(store, session, tries)
            raise


def raise_early(store: Store, session: StoredSession, original: Original, screened: Report) -> None:
    """Within a review, an alert does not wait for the coding, or for voice and face."""
    with suppress(StoreError), store.transaction():  # Saving the whole report will tell of it.
        if _save_alerts(store, session, screened):
            sessions.write_document(store, session.number, original)  # what was heard, to reveal


def _save_alerts(store: Store, session: StoredSession, screened: Report) -> bool:
    """A screen that found nothing is not saved: it must not pass for a review."""
    if not (screened.triage.alerts and sessions.is_current(store, session)):
        return False
    save_report(store, session.number, screened)
    sessions.update(store, session.number, revision=session.revision)  # its review is still good
    store.log(SYSTEM, "screen", session.number)
    return True


def _leave_tries(store: Store, session: StoredSession, tries: int) -> None:
    query = "REPLACE INTO screenings SELECT number, ? FROM sessions WHERE number = ?"
    store.run(query, tries, session.number)
