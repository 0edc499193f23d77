"""Passwords, lock-out, and the tokens that keep a person signed in."""

import hashlib
import secrets
import time
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from ..schema.errors import SettingsError
from .errors import NotFoundError
from .people import Person, find_person
from .store import Store

SHORTEST_PASSWORD = 12
_HASHER = PasswordHasher()


def reset_password(store: Store, actor: str, name: str) -> str:
    """A temporary password, which must be changed at the next sign-in. Ends any lock-out."""
    password = new_password()
    set_password(store, actor, name, password, temporary=True)
    return password


def change_password(store: Store, name: str, current: str, new: str) -> None:
    if len(new) < SHORTEST_PASSWORD or new == current:
        raise SettingsError(f"Choose a new password of at least {SHORTEST_PASSWORD} characters.")
    if _authenticate(store, name, current) is None:
        raise SettingsError("The current password is wrong.")
    set_password(store, name, name, new)


def set_password(
    store: Store, actor: str, name: str, password: str, *, temporary: bool = False
) -> None:
    """Signs the person out everywhere."""
    hashed = _HASHER.hash(password)
    with store.change(actor, "set_password", detail=name):
        if find_person(store, name) is None:
            raise NotFoundError(f"There is nobody named {name}. Add them first.")
        store.run(
            "UPDATE people SET password_hash = ?, temporary_password = ?, failures = 0 "
            "WHERE name = ?",
            *(hashed, temporary, name),
        )
        store.run("DELETE FROM sign_ins WHERE person = ?", name)


def must_change_password(store: Store, person: Person) -> bool:
    return bool(store.value("SELECT temporary_password FROM people WHERE name = ?", person.name))


def sign_in(store: Store, name: str, password: str) -> str | None:
    """A token; or None, alike for a wrong password, an unknown name and a locked account."""
    person = _authenticate(store, name, password)
    return start_sign_in(store, person) if person else None


def start_sign_in(store: Store, person: Person) -> str:
    token, now = new_token(), time.time()
    with store.change(person.name, "sign_in"):
        store.run("DELETE FROM sign_ins WHERE started_at < ?", _oldest_start(store, now))
        store.run("INSERT INTO sign_ins VALUES (?, ?, ?, ?)", _hashed(token), person.name, now, now)
    return token


def sign_out(store: Store, person: Person, token: str) -> None:
    with store.change(person.name, "sign_out"):
        store.run("DELETE FROM sign_ins WHERE token_hash = ?", _hashed(token))


def signed_in(store: Store, token: str) -> Person | None:
    """Whose token this is, unless it has expired. Using it puts off its idle expiry."""
    now, idle_s = time.time(), 60 * store.settings.idle_minutes
    rows = store.run(
        "SELECT person, seen_at FROM sign_ins "
        "WHERE token_hash = ? AND started_at > ? AND seen_at > ?",
        *(_hashed(token), _oldest_start(store, now), now - idle_s),
    )
    if not rows:
        return None
    if now - rows[0]["seen_at"] > idle_s / 30:  # not a write to disk for every request
        store.run("UPDATE sign_ins SET seen_at = ? WHERE token_hash = ?", now, _hashed(token))
    return find_person(store, rows[0]["person"])


def new_password() -> str:
    return "-".join(secrets.token_hex(2) for _ in range(4))


def new_token() -> str:
    return secrets.token_urlsafe(32)


def _authenticate(store: Store, name: str, password: str) -> Person | None:
    now, settings = time.time(), store.settings
    # The try is counted before it is checked, so that guesses in parallel gain nothing.
    stored = store.value(
        "UPDATE people SET failures = iif(tried_at < ?1, 1, failures + 1), tried_at = ?2 "
        "WHERE name = ?3 AND active AND (failures < ?4 OR tried_at < ?1) RETURNING password_hash",
        *(now - 60 * settings.lock_minutes, now, name, settings.lock_after_failures),
    )
    person = find_person(store, name)
    try:
        _HASHER.verify(stored or _decoy_hash(), password)
    except VerificationError:
        # An unknown name is not logged: it is often a password typed in the wrong box.
        detail = "wrong password" if stored else "locked or disabled" if person else ""
        store.log(person.name if person else "(unknown)", "sign_in_refused", detail=detail)
        return None
    store.run("UPDATE people SET failures = 0 WHERE name = ?", name)
    return person


@cache
def _decoy_hash() -> str:
    """Refusing an unknown name takes as long as refusing a wrong password."""
    return _HASHER.hash(new_token())


def _oldest_start(store: Store, now: float) -> float:
    return now - 3600 * store.settings.sign_in_hours


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
