"""Saving a report. Its alert is raised in the same transaction, so no crash can part them."""

import json
import time

from ..report.queue import QueueEntry
from ..schema.labels import Talk
from ..schema.report import Report
from . import sessions
from .errors import ConflictError
from .sessions import URGENT, StoredSession
from .store import Store


def load_report(store: Store, session: StoredSession) -> Report:
    if report := sessions.read_document(store, session.number, Report):
        return report
    raise ConflictError("This session has not been reviewed yet. Try again in a moment.")


def with_override(report: Report, session: StoredSession) -> Report:
    """The report as people see it: a supervisor's tier and reason stand above the computed ones."""
    if session.override_tier is None:
        return report
    reason = (
        f"A supervisor set this tier in place of {report.triage.tier.capitalize()}: "
        f"{session.override_reason}"
    )
    update = {"tier": session.override_tier, "reasons": [reason, *report.triage.reasons]}
    return report.model_copy(update={"triage": report.triage.model_copy(update=update)})


def save_report(store: Store, number: int, report: Report, supervisor: str | None = None) -> None:
    """Call within a transaction. `supervisor` is named when the change is that person's."""
    session = sessions.get(store, number)
    before = sessions.read_document(store, number, Report)
    has_new_alert = adds_alert(report, before)
    if has_new_alert:  # An override did not weigh what was found after it.
        session.override_tier = session.override_reason = None
    entry = QueueEntry.of(with_override(report, session))
    sessions.write_document(store, number, report)
    sessions.update(
        store,
        number,
        revision=session.revision + 1,
        written=report.provenance.writer_digest is not None,
        status=entry.status,
        priority=_priority(entry),
        reason=entry.failure if entry.status == "failed" else entry.reason,
        alerts=entry.alerts,
        model_alerted=session.model_alerted or (has_new_alert and not supervisor),
        measures=json.dumps(_measures(report)),
        override_tier=session.override_tier,
        override_reason=session.override_reason,
    )
    if entry.status in URGENT and (has_new_alert or entry.status != session.status):
        _raise_alert(store, session, supervisor)
    elif entry.status not in URGENT and session.is_unanswered:
        _end_alert(store, number, supervisor)


def adds_alert(report: Report, before: Report | None) -> bool:
    return bool(_alerts(report) - _alerts(before))


def _raise_alert(store: Store, session: StoredSession, supervisor: str | None) -> None:
    """The session goes back into the queue. A supervisor needs no telling of their own finding."""
    number = session.number
    sessions.update(
        store, number, alerted_at=time.time(), signed_at=None, signed_by=None, released=False
    )
    if supervisor:
        _end_alert(store, number, supervisor)
    else:
        store.run("DELETE FROM messages WHERE session = ?", number)
        sessions.update(
            store, number, acknowledged_at=None, acknowledged_by=None, escalated_at=None
        )


def _end_alert(store: Store, number: int, supervisor: str | None) -> None:
    if supervisor:
        sessions.update(store, number, acknowledged_at=time.time(), acknowledged_by=supervisor)
    else:
        sessions.update(store, number, alerted_at=None)


def _alerts(report: Report | None) -> set[tuple[int | None, str]]:
    return {(flag.turn, flag.kind) for flag in report.triage.alerts} if report else set()


def _priority(entry: QueueEntry) -> str:
    """Text that sorts as the queue of `preceptor review` does. Its first digit is the status."""
    section, is_assessed, is_quiet, minus_dcui, *_ = entry.sort_key
    return f"{section}{is_assessed:d}{is_quiet:d}{2 + minus_dcui:.4f}"


def _measures(report: Report) -> dict[str, float | None]:
    counts = report.fidelity.counts
    talk = [turn.codes["talk"].label for turn in report.turns if "talk" in turn.codes]
    change, sustain = talk.count(Talk.CHANGE), talk.count(Talk.SUSTAIN)
    return {
        "dcui": report.triage.dcui,
        f"fidelity:{report.fidelity.manual}": report.fidelity.score,
        "reflections_per_question": counts.reflections_per_question if counts else None,
        "open_question_share": counts.open_question_share if counts else None,
        "talk_share": counts.talk_share if counts else None,
        "change_talk_share": change / (change + sustain) if change + sustain else None,
    }
