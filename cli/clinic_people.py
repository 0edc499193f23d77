"""`preceptor clinic`: staff, and clients' consent."""

import sys
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from ..schema.errors import SettingsError
from .clinic_options import Folder, KeyFile, opened

app = Typer()
Name = Annotated[str, Argument(help="A trainee's name is the therapist_id of their sessions.")]
Client = Annotated[str, Argument(help="The client_id of their sessions.")]


@app.command()
def person(
    folder: Folder,
    name: Name,
    key_file: KeyFile,
    role: Literal["supervisor", "trainee", "administrator"] | None = None,
    email: Annotated[str | None, Option(help="Where their alerts go.")] = None,
    supervisor: Annotated[str | None, Option(help="A trainee's supervisor.")] = None,
    on_duty: Annotated[
        bool | None, Option(help="Takes unanswered alerts, and sessions without a supervisor.")
    ] = None,
    active: Annotated[bool | None, Option(help="Whether they can sign in.")] = None,
) -> None:
    """Add a person and print their first password, or change one."""
    from ..clinic.passwords import reset_password
    from ..clinic.people import Person, find_person, save_person
    from ..clinic.store import operator
    from ..schema.files import validate

    given = {"role": role, "email": email, "supervisor": supervisor}
    given |= {"on_duty": on_duty, "active": active}
    changes = {
        key: None if value == "" else value for key, value in given.items() if value is not None
    }
    with opened(folder, key_file) as store:
        before = find_person(store, name)
        if not (before or role):
            raise SettingsError(f"There is nobody called {name}. To add them, give --role.")
        values = (before.model_dump() if before else {"name": name}) | changes
        save_person(store, operator(), validate(Person, values, name))
        if before:
            print(f"Changed {before.name}.")
        else:
            print(f"Temporary password for {name}: {reset_password(store, operator(), name)}")


@app.command()
def people(folder: Folder, key_file: KeyFile) -> None:
    """List everyone, and whatever would keep an alert from reaching them."""
    from ..clinic.alerts import gaps
    from ..clinic.people import everyone

    with opened(folder, key_file) as store:
        for one in everyone(store):
            facts = (
                *(one.role, one.email, one.supervisor and f"supervised by {one.supervisor}"),
                *("on duty" * one.on_duty, "disabled" * (not one.active)),
            )
            print(f"{one.name}: {', '.join(filter(None, facts))}")
        for gap in gaps(store):
            print(gap, file=sys.stderr)


@app.command()
def password(folder: Folder, name: Name, key_file: KeyFile) -> None:
    """Print a new temporary password for a person, and end their lock-out."""
    from ..clinic.passwords import reset_password
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        print(f"Temporary password for {name}: {reset_password(store, operator(), name)}")


@app.command("test-alert")
def test_alert(folder: Folder, key_file: KeyFile) -> None:
    """Send a test to the webhook, and to every supervisor and administrator."""
    from ..clinic.alerts import send_test

    with opened(folder, key_file) as store:
        faults = send_test(store, store.settings.base_url)
    if not faults:
        raise SettingsError("Nobody can be told. Set a webhook, or mail and people's addresses.")
    for name, fault in faults.items():
        print(f"{name}: {fault or 'sent'}")
    raise Exit(1 if any(faults.values()) else 0)


@app.command()
def notice(folder: Folder) -> None:
    """Print the notice for clients, which is the store's notice.txt."""
    from ..clinic.store import read_notice

    print(read_notice(folder), end="")


@app.command()
def withdraw(folder: Folder, client: Client, key_file: KeyFile) -> None:
    """Erase a client's sessions and their exports, and refuse any more."""
    from ..clinic import erasure
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        erased = erasure.withdraw(store, operator(), client.strip())
    print(f"Sessions erased: {erased.sessions}. No more will be accepted for {client}.")
    if not erased.sessions:
        raise SettingsError(f"No session had the client_id {client}. Check its spelling.")
    if erased.warning:
        raise SettingsError(erased.warning)


@app.command()
def readmit(folder: Folder, client: Client, key_file: KeyFile) -> None:
    """Accept sessions again from a client who withdrew and now consents."""
    from ..clinic import erasure
    from ..clinic.store import operator

    with opened(folder, key_file) as store:
        erasure.readmit(store, operator(), client.strip())
    print(f"Sessions with consent will be accepted for {client}.")
