"""The application: its routes, the headers of every answer, and faults as pages."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import quote, urlsplit

from anyio import to_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...review.session import Reviewer
from ...schema.errors import PreceptorError, safe_cause
from ..errors import ConflictError, NotFoundError, StoreError
from ..jobs import Jobs
from ..store import Store
from . import accounts, actions, overview, session_pages, staff, upload
from .pages import content_policy, page, redirect
from .visits import MustChangePasswordError, NotSignedInError, Workspace

_LARGEST_FORM_BYTES = 1 << 18  # below the size at which a form's file would go to a temporary one
_THREADS = 4
"""More would only take turns at the store, and in no fair order."""
_STATUS = {NotFoundError: 404, ConflictError: 409, StoreError: 503}
_TITLES = {403: "Not allowed", 404: "Not found", 503: "The store cannot be used"}
_log = logging.getLogger(__name__)


def create_app(store: Store, reviewer: Reviewer, jobs: Jobs, url: str) -> FastAPI:
    app = FastAPI(
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=_LARGEST_FORM_BYTES,
        lifespan=_lifespan,
    )
    app.state.workspace = Workspace(store, reviewer, jobs)
    for module in (overview, accounts, session_pages, actions, upload, staff):
        app.include_router(module.router)
    for kind in (PreceptorError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    hosts = [
        urlsplit(url).netloc.rsplit(":", bool(urlsplit(url).port))[0],
        "localhost",
        "127.0.0.1",
    ]
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)
    app.add_middleware(_Guarded)
    return app


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = _THREADS
    yield


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, NotSignedInError):
        is_page = request.method == "GET" and request.url.path != "/"
        return redirect(f"/sign-in?then={quote(request.url.path)}" if is_page else "/sign-in")
    if isinstance(error, MustChangePasswordError):
        return redirect("/password")
    if isinstance(error, RequestValidationError):
        fields = ", ".join(str(fault["loc"][-1]) for fault in error.errors())
        status, message = 400, f"Missing, too long or out of range: {fields}."
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        status, message = _STATUS.get(type(error), 400), safe_cause(error)
    if status >= 500:
        _log.error(message)
    visit = getattr(request.state, "visit", None)
    title = _TITLES.get(status, "That did not work")
    is_form = request.method == "POST"
    return page("message.html", visit, status, title=title, message=message, is_form=is_form)


class _Guarded:
    """Sets the headers, and keeps a traceback, which could hold a client's words, from the log."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.headers = {
            "Content-Security-Policy": content_policy(),
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_started = False

        async def send_guarded(message: Message) -> None:
            nonlocal has_started
            if message["type"] == "http.response.start":
                has_started = True
                MutableHeaders(scope=message).update(self.headers)
            await send(message)

        try:
            await self.app(scope, receive, send_guarded)
        except Exception as error:
            if scope["type"] != "http" or has_started:
                raise  # No route streams, so this is the server's or the body limit's own.
            _log.error(cause := safe_cause(error))
            answer = page("message.html", None, 500, title="A fault", message=cause, is_form=False)
            await answer(scope, receive, send_guarded)
