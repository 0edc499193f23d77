"""The administrator's pages: people, and nothing of any session but a count."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from ...schema.errors import SettingsError
from ...schema.files import validate
from ..errors import NotFoundError
from ..passwords import reset_password
from ..people import Job, Person, everyone, find_person, save_person
from ..sessions import UNANSWERED, UNSUPERVISED
from .overview import warnings
from .pages import page, redirect
from .visits import Administrator, Visit

router = APIRouter(prefix="/people")
Typed = Annotated[str | None, Form(max_length=300)]
Ticked = Annotated[bool, Form()]


@router.get("")
def people(visit: Administrator) -> Response:
    count = "SELECT count(*) FROM sessions WHERE "
    visit.log("view_people")
    return page(
        "people.html",
        visit,
        people=everyone(visit.store),
        supervisors=_supervisors(visit),
        unanswered=visit.store.value(count + UNANSWERED),
        unsupervised=visit.store.value(f"{count} signed_at IS NULL AND {UNSUPERVISED}"),
        warnings=warnings(visit),
    )


@router.post("")
def add_person(
    visit: Administrator,
    name: Typed = None,
    role: Typed = None,
    email: Typed = None,
    supervisor: Typed = None,
    on_duty: Ticked = False,
) -> Response:
    values = {"name": (name or "").strip(), "role": role, "email": email, "supervisor": supervisor}
    person = validate(Person, values | {"on_duty": on_duty}, "Check the form")
    if find_person(visit.store, person.name):
        raise SettingsError(f"There is already someone named {person.name}.")
    save_person(visit.store, visit.person.name, person)
    return new_password(visit, person.name)


@router.get("/{name}")
def person_form(visit: Administrator, name: str) -> Response:
    person = _person(visit, name)
    visit.log("view_person", detail=person.name)
    return page("person.html", visit, person=person, supervisors=_supervisors(visit))


@router.post("/{name}")
def change_person(
    visit: Administrator,
    name: str,
    email: Typed = None,
    supervisor: Typed = None,
    on_duty: Ticked = False,
    active: Ticked = False,
) -> Response:
    before = _person(visit, name)
    if before == visit.person and not active:
        raise SettingsError("You cannot disable your own account.")
    changes = {"email": email, "supervisor": supervisor, "on_duty": on_duty, "active": active}
    person = validate(Person, before.model_dump() | changes, "Check the form")
    save_person(visit.store, visit.person.name, person)
    return redirect("/people")


@router.post("/{name}/password")
def new_password(visit: Administrator, name: str) -> Response:
    person = _person(visit, name)
    password = reset_password(visit.store, visit.person.name, person.name)
    return page("new_password.html", visit, person=person, password=password)


def _person(visit: Visit, name: str) -> Person:
    if person := find_person(visit.store, name):
        return person
    raise NotFoundError("There is nobody of that name.")


def _supervisors(visit: Visit) -> list[str]:
    return [person.name for person in everyone(visit.store) if person.role is Job.SUPERVISOR]
