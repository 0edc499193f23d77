"""How closely a session follows its manual, and the state of the alliance."""

from typing import Literal

from pydantic import Field

from .base import Record


class Element(Record):
    """One thing that a manual asks for. No turns means that it is absent."""

    name: str
    turns: list[int] = []


class Fidelity(Record):
    alpha: float | None = None
    score: float | None = Field(None, ge=0, le=1)
    band: Literal["close", "partial", "deviation"] | None = None
    manual: str | None = None
    coverage: float | None = None
    elements: list[Element] = []


class Alliance(Record):
    estimate: float | None = None
    """From 1 to 5; unvalidated."""
