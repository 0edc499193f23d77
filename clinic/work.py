"""Reviewing the sessions that wait. A session stays due until its report is saved."""

from functools import partial

from filelock import FileLock

from ..review.session import Reviewer
from ..review.writing import Writer, open_writer
from ..schema.errors import WriterError
from ..schema.report import Report
from . import sessions
from .alerts import dispatch
from .corrections import carry_over, keep_feedback, load_corrections
from .errors import StoreError
from .history import history_of, with_known_experience
from .originals import StoredSource, load_source
from .reports import adds_alert, load_report, save_report
from .screening import UNSCREENED, raise_early, screen
from .sessions import REVIEWED, UNANSWERED, Lane, StoredSession
from .store import SYSTEM, Store

_MOST_ATTEMPTS = 3
_GIVEN_UP = "The program stopped each time that it reviewed this session. Add it again to retry."
_WRITTEN_AT_ONCE = 8
# Today's upload goes ahead of a backlog; within a batch, history comes first.
_NEXT = f"attempts > {_MOST_ATTEMPTS + 1}, received_at DESC, held_on, number"
_UNWRITTEN = f"NOT written AND signed_at IS NULL AND {REVIEWED}"


def review_next(store: Store, reviewer: Reviewer, lane: Lane) -> int | None:
    """The number of the session that was screened or reviewed; None if none is waiting.

    The transcripts' lane screens what waits in either lane before it reviews anything.
    """
    # The system frees this lock when a process dies, so no claim outlives its worker.
    with FileLock(store.folder / f"{lane}.lock", mode=0o600):
        waiting = sessions.select(store, ("due = ?", lane), _NEXT, 1)
        if lane is Lane.TRANSCRIPTS:
            unscreened = sessions.select(store, (UNSCREENED,), _NEXT, 2)
            if unscreened and unscreened != waiting:  # the only one is screened by its review
                screen(store, reviewer, unscreened[0])
                return unscreened[0].number
        if not waiting:
            return None
        session = waiting[0]
        if lane is Lane.RECORDINGS:  # so that no screen ends after this review has begun
            screen(store, reviewer, session)
        sessions.update(store, session.number, attempts=session.attempts + 1)
        source = load_source(store, session)
        report = _review(store, reviewer, session, source)
        try:
            _finish(store, session, source, report)
        except StoreError:  # A full disk is not this session's fault.
            sessions.update(store, session.number, attempts=session.attempts)
            raise
        return session.number


def review_all(store: Store, reviewer: Reviewer, base_url: str) -> None:
    """What the workspace's jobs do, until nothing is due: for when it is not running."""
    for lane in Lane:
        while number := review_next(store, reviewer, lane):
            if store.value(f"SELECT {UNANSWERED} FROM sessions WHERE number = ?", number):
                dispatch(store, base_url)
    try:
        with open_writer(reviewer.settings) as writer:
            while writer and write_next(store, reviewer, writer):
                dispatch(store, base_url)
    finally:
        dispatch(store, base_url)


def write_next(store: Store, reviewer: Reviewer, writer: Writer) -> int:
    """Let the language model refine a few reports, the urgent first. Gives how many."""
    due = sessions.select(store, (_UNWRITTEN,), "priority", _WRITTEN_AT_ONCE)
    unfinished = writer.unfinished
    drafts = [load_report(store, session) for session in due]
    copies = (draft.model_copy(deep=True) for draft in drafts)
    for session, draft, report in zip(due, drafts, writer.refine(copies), strict=True):
        flags = report.triage.flags
        carry_over(report, draft, load_corrections(store, session.number))
        if report.triage.flags != flags:
            written, report = report, reviewer.rescore(report)
            report.narrative.writer = written.narrative.writer
            keep_feedback(report, written, ("strengths", "growth", "alliance", "questions"))
        keep_feedback(report, draft, session.edited_sections)
        with store.transaction():
            if not sessions.is_current(store, session):
                continue
            # Feedback that was signed for meanwhile stands, unless there is an alert to tell of.
            if adds_alert(report, draft) or not sessions.get(store, session.number).signed_at:
                save_report(store, session.number, report)
                store.log(SYSTEM, "write", session.number)
    if writer.unfinished > unfinished:
        raise WriterError("The writer did not finish some reports. Their triage stands.")
    return len(due)


def _finish(store: Store, session: StoredSession, source: StoredSource, report: Report) -> None:
    with store.transaction():
        if sessions.is_current(store, session):
            sessions.write_document(store, session.number, source.original)
            sessions.update(store, session.number, due=None, attempts=0)
            save_report(store, session.number, report)
            store.log(SYSTEM, "review", session.number)


def _review(
    store: Store, reviewer: Reviewer, session: StoredSession, source: StoredSource
) -> Report:
    if session.attempts >= _MOST_ATTEMPTS:
        source = _disarmed(source, keep_words=session.attempts == _MOST_ATTEMPTS)
    earlier = sessions.read_document(store, session.number, Report)
    report = reviewer.review(
        source,
        with_known_experience(store, session),
        history_of(store, session),
        swap_roles=session.swapped,
        fault=source.original.fault,
        on_screened=None if earlier else partial(raise_early, store, session, source.original),
    )
    if earlier:
        carry_over(report, earlier, load_corrections(store, session.number))
        report = reviewer.rescore(report)
        keep_feedback(report, earlier, session.edited_sections)
    return report


def _disarmed(source: StoredSource, keep_words: bool) -> StoredSource:
    """A session that kills its worker must fail in plain sight, and not hold up the rest."""
    update = {"unreadable": _GIVEN_UP} | ({} if keep_words else {"session": None})
    original = source.original.model_copy(update=update)
    return StoredSource(source.id, source.path, original=original)
