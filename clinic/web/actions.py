"""A supervisor's forms. Each calls one method of `Supervision`, and returns to the report."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Response

from ...schema.labels import Level, RiskKind, Tier
from ...schema.narrative import Section
from ..sessions import RATINGS
from ..supervision import Supervision
from .pages import page, redirect
from .visits import Number, Supervisor

router = APIRouter(prefix="/sessions/{number}")
Text = Annotated[str, Form(max_length=4000)]
Index = Annotated[int, Form(ge=0, lt=1 << 62)]
AnyTurn = Annotated[int | None, Form(ge=0)]
"""None stands for the whole session."""
Rating = Annotated[int | None, Form(ge=1, le=5)]


def _desk(visit: Supervisor, number: Number) -> Supervision:
    return Supervision(visit.store, visit.reviewer, visit.person.name, visit.session(number))


Desk = Annotated[Supervision, Depends(_desk)]


def _unchanged(desk: Desk, revision: Index) -> Supervision:
    desk.check_unchanged(revision)
    return desk


AsSeen = Annotated[Supervision, Depends(_unchanged)]


@router.post("/acknowledge")
def acknowledge(desk: Desk, alerted_at: Annotated[float, Form()]) -> Response:
    desk.check_same_alert(alerted_at)
    desk.acknowledge()
    return _back(desk)


@router.post("/reveal")
def reveal(visit: Supervisor, desk: Desk, turn: AnyTurn = None) -> Response:
    return page("original.html", visit, session=desk.session, turn=turn, lines=desk.reveal(turn))


@router.post("/code")
def correct_code(desk: Desk, turn: Index, code: Text) -> Response:
    desk.correct_code(turn, code)
    return _back(desk, f"turn-{turn}")


@router.post("/flag")
def correct_flag(
    desk: AsSeen,
    kind: Annotated[RiskKind, Form()],
    level: Annotated[Level | None, Form()] = None,
    turn: AnyTurn = None,
) -> Response:
    desk.correct_flag(turn, kind, level)
    return _back(desk, "" if turn is None else f"turn-{turn}")


@router.post("/comment")
def comment(
    desk: Desk, turn: Index, text: Annotated[str, Form(max_length=4000, pattern=r"\S")]
) -> Response:
    desk.comment(turn, text.strip())
    return _back(desk, f"turn-{turn}")


@router.post("/remove-comment")
def remove_comment(desk: Desk, turn: Index, comment: Index) -> Response:
    desk.remove_comment(turn, comment)
    return _back(desk, f"turn-{turn}")


@router.post("/swap")
def swap_speakers(visit: Supervisor, desk: AsSeen) -> Response:
    desk.swap_speakers()
    visit.jobs.wake()
    return _back(desk)


@router.post("/tier")
def override_tier(
    desk: AsSeen, tier: Annotated[Tier | None, Form()] = None, reason: Text = ""
) -> Response:
    desk.override_tier(tier, reason)
    return _back(desk)


@router.post("/feedback")
def edit_feedback(
    desk: AsSeen,
    section: Annotated[Section, Form()],
    index: Annotated[int | None, Form()] = None,
    text: Text = "",
    rewording: Text = "",
    remove: Annotated[bool, Form()] = False,
) -> Response:
    desk.edit_feedback(section, index, "" if remove else text.strip(), rewording.strip() or None)
    return _back(desk, {"growth": "feedback", "strengths": "feedback"}.get(section, section))


@router.post("/sign-off")
def sign_off(
    desk: AsSeen,
    alliance: Rating = None,
    relevance: Rating = None,
    triage: Rating = None,
    actionability: Rating = None,
    release: Annotated[bool, Form()] = False,
) -> Response:
    given = zip(RATINGS, (relevance, triage, actionability), strict=True)
    desk.sign_off({name: rating for name, rating in given if rating}, release, alliance)
    return redirect("/")


@router.post("/reopen")
def reopen(desk: Desk) -> Response:
    desk.reopen()
    return _back(desk)


def _back(desk: Supervision, anchor: str = "") -> Response:
    return redirect(f"/sessions/{desk.session.number}#{anchor}".rstrip("#"))
