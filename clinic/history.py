"""What the store knows of a therapist and a client from before a session."""

from ..schema.session import History, SessionInfo
from .sessions import StoredSession
from .store import Store


def history_of(store: Store, session: StoredSession) -> History:
    # A PHQ-8 and a PHQ-9 are on different scales, so a rise is measured on one of them.
    scale = "phq8" if session.info.phq9 is None else "phq9"
    count = len(_earlier(store, session, "therapist_id", "number"))
    return History(
        therapist_sessions=count if session.therapist_id else None,
        previous_phq=next(iter(_earlier(store, session, "client_id", f"info ->> '{scale}'")), None),
        earlier_alerts=sum(
            alerts > 0 for alerts in _earlier(store, session, "client_id", "alerts")
        ),
    )


def with_known_experience(store: Store, session: StoredSession) -> SessionInfo:
    """Where a session does not give the therapist's years of practice, the latest given stand."""
    if session.info.experience_years is not None:
        return session.info
    years = _earlier(store, session, "therapist_id", "info ->> 'experience_years'")
    return session.info.model_copy(update={"experience_years": next(iter(years), None)})


def _earlier(store: Store, session: StoredSession, person: str, value: str) -> list:
    """The known `value`s of that person's earlier sessions, the latest first."""
    return store.column(
        f"SELECT {value} FROM sessions WHERE {person} = ? AND (held_on, number) < (?, ?) "
        f"AND {value} IS NOT NULL ORDER BY held_on DESC, number DESC",
        *(getattr(session, person), session.held_on, session.number),
    )
