"""Signing in and out, changing a password, and the notice for clients."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from ...schema.errors import SettingsError
from .. import passwords
from ..store import read_notice
from .pages import page, redirect
from .visits import Newcomer, check_csrf, csrf_token, set_token, token_of, workspace_of

router = APIRouter()
Typed = Annotated[str, Form(max_length=1000)]
_OWN_PAGE = re.compile(r"(?:/[\w-]+)+", re.ASCII)
_REFUSED = "The name or password is wrong, or the account is locked for now after too many tries."


@router.get("/sign-in")
def sign_in_form(request: Request, then: str = "/") -> Response:
    return _sign_in_page(request, then)


@router.post("/sign-in")
def sign_in(
    request: Request, name: Typed = "", password: Typed = "", then: Typed = "/", csrf: Typed = ""
) -> Response:
    check_csrf(request, csrf)
    token = passwords.sign_in(workspace_of(request).store, name.strip(), password)
    if token is None:
        return _sign_in_page(request, then, _REFUSED)
    return set_token(request, redirect(then if _OWN_PAGE.fullmatch(then) else "/"), token)


@router.post("/sign-out")
def sign_out(request: Request, visit: Newcomer) -> Response:
    passwords.sign_out(visit.store, visit.person, visit.token)
    return set_token(request, redirect("/sign-in"), "")


@router.get("/password")
def password_form(visit: Newcomer) -> Response:
    return _password_page(visit)


@router.post("/password")
def change_password(
    request: Request, visit: Newcomer, current: Typed = "", new: Typed = "", again: Typed = ""
) -> Response:
    if new != again:
        return _password_page(visit, "The two new passwords differ.")
    try:
        passwords.change_password(visit.store, visit.person.name, current, new)
    except SettingsError as error:
        return _password_page(visit, str(error))
    return set_token(request, redirect("/"), passwords.start_sign_in(visit.store, visit.person))


@router.get("/notice")
def notice(request: Request) -> Response:
    text = read_notice(workspace_of(request).store.folder)
    title, *parts = [part.splitlines() for part in re.split(r"\n\s*\n", text.strip())]
    return page("notice.html", None, title=" ".join(title), parts=parts)


def _sign_in_page(request: Request, then: str, fault: str | None = None) -> Response:
    """A token that signs nobody in ties the form to this browser."""
    token = token_of(request) or passwords.new_token()
    status = 401 if fault else 200
    answer = page("sign_in.html", None, status, csrf=csrf_token(token), then=then, fault=fault)
    return set_token(request, answer, token)


def _password_page(visit: Newcomer, fault: str | None = None) -> Response:
    return page(
        "password.html",
        visit,
        400 if fault else 200,
        fault=fault,
        is_temporary=passwords.must_change_password(visit.store, visit.person),
        shortest=passwords.SHORTEST_PASSWORD,
    )
