"""Who may sign in, in which role, and who supervises whom."""

from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from ..schema.base import Record
from ..schema.errors import SettingsError
from .settings import Address
from .store import Store


class Job(StrEnum):
    """A person's role in the clinic. (A `Role` is a speaker's.)"""

    SUPERVISOR = "supervisor"
    TRAINEE = "trainee"
    ADMINISTRATOR = "administrator"


class Person(Record):
    name: str = Field(pattern=r"^\w([\w .@'-]*[\w.])?$", max_length=80)
    """A trainee's name is the `therapist_id` of their sessions."""
    role: Job
    email: Address | None = None
    supervisor: str | None = None
    on_duty: bool = False
    """Takes the alerts that nobody acknowledges, and the sessions that have no supervisor."""
    active: bool = True

    @model_validator(mode="after")
    def _fits_role(self) -> Self:
        if self.supervisor and self.role is not Job.TRAINEE:
            raise ValueError("only a trainee has a supervisor")
        if self.on_duty and self.role is not Job.SUPERVISOR:
            raise ValueError("only a supervisor can be on duty")
        return self


_COLUMNS = ", ".join(Person.model_fields)


def everyone(store: Store) -> list[Person]:
    rows = store.run(f"SELECT {_COLUMNS} FROM people ORDER BY role, name")
    return [Person(**row) for row in rows]


def find_person(store: Store, name: str) -> Person | None:
    rows = store.run(f"SELECT {_COLUMNS} FROM people WHERE name = ?", name)
    return Person(**rows[0]) if rows else None


def trainees_of(store: Store, supervisor: Person) -> list[str]:
    query = "SELECT name FROM people WHERE supervisor = ? AND active ORDER BY name"
    return store.column(query, supervisor.name)


def save_person(store: Store, actor: str, person: Person) -> None:
    """Add or change. A new person cannot sign in until they are given a password."""
    with store.change(actor, "save_person", detail=person.model_dump_json()):
        before = find_person(store, person.name)
        if before and before.role is not person.role:
            raise SettingsError(
                f"{before.name} has the role {before.role}, and a role does not change. "
                "Add the person again under another name."
            )
        if person.supervisor:
            supervisor = find_person(store, person.supervisor)
            if supervisor is None or supervisor.role is not Job.SUPERVISOR:
                raise SettingsError(f"{person.supervisor} is not a supervisor. Add them first.")
        store.run(
            f"INSERT INTO people ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
            "(email, supervisor, on_duty, active) = "
            "(excluded.email, excluded.supervisor, excluded.on_duty, excluded.active)",
            *person.model_dump(mode="json").values(),
        )
        if not person.active:
            store.run("DELETE FROM sign_ins WHERE person = ?", person.name)
