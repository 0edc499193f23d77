"""The one page builder for results: paragraphs, notes, tables and charts."""

from collections.abc import Sequence
from dataclasses import dataclass

from .charts import Chart
from .numbers import Estimate
from .templating import environment

__all__ = ["Block", "Cell", "Estimate", "Note", "Section", "Table", "render_results"]

Cell = str | int | float | Estimate | None
"""None and NaN are shown as a dash, never as zero."""


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""


@dataclass(frozen=True)
class Note:
    """A caveat that the reader should not miss."""

    text: str


Block = str | Note | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def render_results(title: str, sections: Sequence[Section]) -> str:
    """A self-contained HTML page."""
    return environment().get_template("results.html").render(title=title, sections=sections)
