"""A session's report, as much of it as the reader may see, and the page of one turn."""

from fastapi import APIRouter, Response

from ...report.pages import page_context
from ...report.phrases import phrasebook
from ...schema.labels import Level, RiskKind, Tier
from ...schema.report import Provenance, Report
from ...schema.session import Turn
from ...schema.triage import Triage
from ..corrections import CODES, code_name, load_corrections
from ..people import Job
from ..reports import load_report, with_override
from ..sessions import RATINGS, StoredSession
from ..supervision import comments_on, turn_of
from .pages import page
from .visits import Clinician, Number, Supervisor, Visit

router = APIRouter()
_AROUND = 2
_WORDS_ONLY = {"id", "speaker", "role", "text", "start", "end", "line"}
_CALL_YOUR_SUPERVISOR = "Speak to your supervisor now. Do not wait for supervision."


@router.get("/sessions/{number}")
def session_page(visit: Clinician, number: Number) -> Response:
    session = visit.session(number)
    if session.due and not session.is_urgent:  # an alert does not wait for the rest
        return page("reviewing.html", visit, session=session)
    report = with_override(load_report(visit.store, session), session)
    if visit.person.role is Job.TRAINEE and not session.released:
        return _before_release(visit, session, report)
    visit.log("view_session", number)
    return page(
        "session.html",
        visit,
        session=session,
        comments=comments_on(visit.store, number),
        corrected=load_corrections(visit.store, number),
        supervises=visit.person.role is Job.SUPERVISOR,
        ratings=RATINGS,
        **page_context(report),
    )


@router.get("/sessions/{number}/turns/{turn}")
def turn_page(visit: Supervisor, number: Number, turn: Number) -> Response:
    session = visit.session(number)
    report = load_report(visit.store, session)
    chosen = turn_of(report, turn)
    visit.log("view_turn", number, f"turn {turn}")
    return page(
        "turn.html",
        visit,
        session=session,
        turn=chosen,
        around=report.turns[max(turn - _AROUND, 0) : turn + _AROUND + 1],
        codes=list(CODES.get(chosen.role, ())),
        code=code_name(chosen),
        flags=[flag for flag in report.triage.flags if flag.turn == turn],
        kinds={kind: phrasebook().risks[kind].title for kind in RiskKind},
        comments=comments_on(visit.store, number).get(turn, []),
    )


def _before_release(visit: Visit, session: StoredSession, report: Report) -> Response:
    if not session.is_urgent:
        message = "Your supervisor has not released the feedback on this session."
        return page("message.html", visit, title="Not released yet", message=message, is_form=False)
    visit.log("view_alerts", session.number)
    return page("alerts.html", visit, **page_context(_alerts_only(report)))


def _alerts_only(report: Report) -> Report:
    """Built from what may be shown, so that no template can let the feedback slip."""
    triage = report.triage
    is_immediate = bool(triage.alerts) or triage.tier is Tier.IMMEDIATE
    return Report(
        session_id=report.session_id,
        session=report.session,
        failure=report.failure,
        turns=[Turn(**turn.model_dump(include=_WORDS_ONLY)) for turn in report.turns],
        triage=Triage(
            dcui=None,
            tier=Tier.IMMEDIATE if is_immediate else Tier.ELEVATED,
            flags=[flag for flag in triage.flags if flag.level is Level.ALERT],
            reasons=[_CALL_YOUR_SUPERVISOR] if is_immediate else [],
            protocols=triage.protocols,
            screened=triage.screened,
        ),
        provenance=Provenance(settings=report.provenance.settings),
    )
