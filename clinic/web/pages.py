"""Rendering: the workspace's templates extend the report's."""

import base64
import hashlib
import time
from functools import cache
from pathlib import Path

from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment
from markupsafe import Markup

from ...report.templating import environment, style_source
from ..queue import duration
from .visits import Visit

_TEMPLATES = Path(__file__).parent / "templates"


def page(
    template: str, visit: Visit | None, status: int = 200, /, **values: object
) -> HTMLResponse:
    return HTMLResponse(_environment().get_template(template).render(values, visit=visit), status)


def redirect(place: str) -> RedirectResponse:
    return RedirectResponse(place, 303)


def content_policy() -> str:
    digest = base64.b64encode(hashlib.sha256(_style().encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src {style_source()} 'sha256-{digest}'; img-src data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )


@cache
def _style() -> Markup:
    return Markup((_TEMPLATES / "workspace.css").read_text("utf-8"))


@cache
def _environment() -> Environment:
    templates = environment(_TEMPLATES)
    templates.globals.update(workspace_style=_style)
    templates.filters.update(
        since=lambda then: duration(time.time() - then),
        moment=lambda then: time.strftime("%Y-%m-%d %H:%M", time.localtime(then)),
    )
    return templates
