"""The templates' environment, and the content security policy that fits its pages."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from . import numbers

TEMPLATES = Path(__file__).parent / "templates"


@cache
def environment(*folders: Path) -> Environment:
    """Templates in `folders` can extend the bundled ones, and come first."""
    templates = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        number=numbers.number, percent=numbers.percent, clock=numbers.clock, counted=numbers.count
    )
    templates.globals.update(stylesheet=stylesheet, style_source=style_source)
    return templates


@cache
def stylesheet() -> Markup:
    return Markup("".join(path.read_text("utf-8") for path in sorted(TEMPLATES.glob("*.css"))))


@cache
def style_source() -> str:
    """What `style-src` must allow: the one inline stylesheet, by its hash."""
    digest = hashlib.sha256(stylesheet().encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"
