"""Who is asking, and whether they may. Every route but the public ones depends on this."""

import hashlib
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from fastapi import Depends, HTTPException, Path, Request, Response
from fastapi.concurrency import run_in_threadpool

from ...review.session import Reviewer
from ...schema.errors import PreceptorError
from .. import passwords, sessions
from ..jobs import Jobs
from ..people import Job, Person
from ..sessions import StoredSession
from ..store import Store

Number = Annotated[int, Path(ge=0, lt=1 << 62)]
_REFUSALS = {
    Job.ADMINISTRATOR: "An administrator does not open sessions. If an alert brought you here, "
    "find a supervisor now, and put them on duty under People."
}


class NotSignedInError(PreceptorError):
    pass


class MustChangePasswordError(PreceptorError):
    pass


class Workspace(NamedTuple):
    store: Store
    reviewer: Reviewer
    jobs: Jobs


@dataclass
class Visit:
    store: Store
    reviewer: Reviewer
    jobs: Jobs
    person: Person
    token: str

    @property
    def csrf(self) -> str:
        return csrf_token(self.token)

    def session(self, number: int) -> StoredSession:
        return sessions.get(self.store, number, sessions.visible_to(self.person))

    def log(self, action: str, session: int | None = None, detail: str = "") -> None:
        """Before the page is sent: what cannot be logged is not shown."""
        self.store.log(self.person.name, action, session, detail)


def workspace_of(request: Request) -> Workspace:
    return request.app.state.workspace


def token_of(request: Request) -> str:
    return request.cookies.get(_cookie_name(request), "")


def set_token(request: Request, response: Response, token: str) -> Response:
    """The cookie ends with the browser; the store says when its token expires."""
    is_secure = request.url.scheme == "https"
    response.set_cookie(_cookie_name(request), token, httponly=True, secure=is_secure)
    return response


def csrf_token(token: str) -> str:
    return hashlib.sha256(f"csrf:{token}".encode()).hexdigest()


def check_csrf(request: Request, sent: object) -> None:
    token = token_of(request)
    is_own = request.headers.get("Sec-Fetch-Site", "same-origin") in ("same-origin", "none")
    matches = secrets.compare_digest(str(sent).encode(), csrf_token(token).encode())
    if not (token and is_own and matches):
        raise HTTPException(403, "This form has expired. Open its page again, and repeat this.")


def admit(
    *jobs: Job, new_password: bool = False, own_form: bool = False
) -> Callable[[Request], Awaitable[Visit]]:
    """`own_form`: the route parses its body itself, and must then call `check_csrf`."""

    def identify(request: Request) -> Visit:
        workspace, token = workspace_of(request), token_of(request)
        person = passwords.signed_in(workspace.store, token)
        if person is None:
            raise NotSignedInError
        visit = request.state.visit = Visit(*workspace, person, token)
        if not new_password and passwords.must_change_password(workspace.store, person):
            raise MustChangePasswordError
        if person.role not in jobs:
            visit.log("forbidden", detail=request.scope["route"].path)
            raise HTTPException(403, _REFUSALS.get(person.role, "Your role does not allow this."))
        return visit

    async def dependency(request: Request) -> Visit:
        visit = await run_in_threadpool(identify, request)
        if request.method == "POST" and not own_form:
            check_csrf(request, (await request.form()).get("csrf"))
        return visit

    return dependency


def _cookie_name(request: Request) -> str:
    return "__Host-preceptor" if request.url.scheme == "https" else "preceptor"


Anyone = Annotated[Visit, Depends(admit(*Job))]
Newcomer = Annotated[Visit, Depends(admit(*Job, new_password=True))]
Clinician = Annotated[Visit, Depends(admit(Job.SUPERVISOR, Job.TRAINEE))]
Supervisor = Annotated[Visit, Depends(admit(Job.SUPERVISOR))]
Administrator = Annotated[Visit, Depends(admit(Job.ADMINISTRATOR))]
