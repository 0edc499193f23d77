"""Pages about many sessions: the queue, trainees' skills, a client's course, and rates."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Response

from ...schema.errors import SettingsError
from ...schema.report import Status
from .. import alerts, erasure, queue, sessions, trends
from ..errors import NotFoundError
from ..intake import count_refused
from ..people import Job, trainees_of
from ..rates import rates
from ..sessions import StoredSession, both, visible_to
from .pages import page, redirect
from .visits import Anyone, Clinician, Number, Supervisor, Visit, admit

router = APIRouter()
PAGE = 50
_CHARTED = 100
_LATEST = "held_on DESC, number DESC"
PageNumber = Annotated[int, Query(ge=1, le=1_000_000, alias="page")]


@router.get("/")
def home(visit: Anyone, status: Status | None = None, at: PageNumber = 1) -> Response:
    if visit.person.role is Job.ADMINISTRATOR:
        return redirect("/people")
    if visit.person.role is Job.TRAINEE:
        return _listing(visit, "own_sessions.html", sessions.EVERY, queue.ALERTS_FIRST, at)
    where = both(queue.OPEN, ("status = ?", status)) if status else queue.OPEN
    return _listing(
        visit,
        "waiting.html",
        where,
        queue.BY_URGENCY,
        at,
        status=status,
        counts=queue.open_counts(visit.store, visible_to(visit.person)),
        refused=count_refused(visit.store),
        warnings=warnings(visit),
    )


@router.get("/signed-off")
def signed_off(visit: Supervisor, at: PageNumber = 1) -> Response:
    return _listing(visit, "signed_off.html", queue.SIGNED_OFF, queue.LATEST_FIRST, at)


@router.get("/trainees")
def trainees(visit: Supervisor) -> Response:
    names = trainees_of(visit.store, visit.person)
    counts = {name: queue.open_counts(visit.store, ("therapist_id = ?", name)) for name in names}
    visit.log("view_trainees")
    return page("trainees.html", visit, counts=counts)


@router.get("/trainees/{name}")
def skills(visit: Clinician, name: str) -> Response:
    person, is_trainee = visit.person, visit.person.role is Job.TRAINEE
    allowed = [person.name] if is_trainee else trainees_of(visit.store, person)
    if name.casefold() not in map(str.casefold, allowed):
        raise NotFoundError("There is no such trainee among yours.")
    history = _history(visit, ("therapist_id = ?" + " AND released" * is_trainee, name))
    visit.log("view_trainee", detail=name)
    title = "Your skills over time" if is_trainee else f"Skills over time: {name}"
    return page("trend.html", visit, title=title, charts=trends.skills(history), history=history)


@router.get("/sessions/{number}/client")
def course(visit: Supervisor, number: Number) -> Response:
    """By one of their sessions, so that no client's id is in an address."""
    client = _client_of(visit, number)
    history = _history(visit, ("client_id = ?", client))
    visit.log("view_client", number)
    values = {"title": f"Client {client}", "charts": trends.course(history), "history": history}
    return page("client.html", visit, number=number, client=client, **values)


@router.post("/sessions/{number}/withdraw")
def withdraw(visit: Supervisor, number: Number, confirm: Annotated[str, Form()] = "") -> Response:
    client = _client_of(visit, number)
    if confirm.strip().casefold() != client.casefold():
        raise SettingsError("Nothing was erased: type the client's id to confirm.")
    erased = erasure.withdraw(visit.store, visit.person.name, client)
    message = f"Sessions erased: {erased.sessions}. {erased.warning or ''}"
    return page("message.html", visit, title="Consent withdrawn", message=message, is_form=False)


@router.get("/rates")
def subgroup_rates(
    visit: Annotated[Visit, Depends(admit(Job.SUPERVISOR, Job.ADMINISTRATOR))],
) -> Response:
    is_clinic = visit.person.role is Job.ADMINISTRATOR
    sections = rates(visit.store, sessions.EVERY if is_clinic else visible_to(visit.person))
    visit.log("view_rates")
    title = "Alerts and overrides by subgroup"
    return page("rates.html", visit, title=title, sections=sections, is_clinic=is_clinic)


def warnings(visit: Visit) -> list[str]:
    return [*visit.jobs.warnings(), *alerts.gaps(visit.store)]


def _listing(
    visit: Visit, template: str, where: sessions.Condition, order: str, at: int, **values: object
) -> Response:
    where = both(visible_to(visit.person), where)
    rows = queue.queue_rows(visit.store, where, order, PAGE + 1, PAGE * (at - 1))
    visit.log("view_queue")
    return page(template, visit, rows=rows[:PAGE], at=at, has_more=len(rows) > PAGE, **values)


def _history(visit: Visit, whose: sessions.Condition) -> list[StoredSession]:
    where = both(both(visible_to(visit.person), whose), ("status IS NOT NULL",))
    return sessions.select(visit.store, where, _LATEST, _CHARTED)[::-1]


def _client_of(visit: Visit, number: int) -> str:
    if client := visit.session(number).client_id:
        return client
    raise NotFoundError("This session names no client. Add it again with a client_id.")
