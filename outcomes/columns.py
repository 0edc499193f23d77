"""A study can use any column of a table, so its heading and its numbers may be ambiguous."""

import re

from ..ingest.tables import Table, column_name
from ..schema.errors import InputError

_THOUSANDS_OR_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_MARK = re.compile(r"\d[.,]\d")
_HUNDREDS = re.compile(r"-?[1-9]\d\d")


def squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def find_column(table: Table, typed: str) -> str | None:
    """`PHQ (pre)` and `PHQ (post)` have the same plain name, so the whole heading decides."""
    name = column_name(typed)
    alike = {column: h for column, h in table.headings.items() if column_name(h) == name}
    exact = [column for column, heading in alike.items() if squeezed(heading) == squeezed(typed)]
    if len(found := exact or list(alike)) > 1:
        raise InputError(
            f"{table.name}: '{typed}' could be any of the columns {', '.join(alike.values())}. "
            "Give its whole heading, and a different heading to each."
        )
    return found[0] if found else None


def check_thousands(table: Table, column: str) -> None:
    """1,200 is read as 1.2. Stop unless the column's other cells show that this is meant."""
    rows = [row for row in table.rows if row.value(column)]
    marked = [row for row in rows if _MARK.search(row[column])]
    if not marked or not all(_THOUSANDS_OR_DECIMALS.fullmatch(row[column]) for row in marked):
        return
    first, only_marked = marked[0], len(marked) == len(rows)
    if any(_HUNDREDS.fullmatch(row[column]) for row in rows) or (
        only_marked and "," in first[column]
    ):
        raise InputError(
            f"{table.name}:{first.line}: {first[column]} under {column} could be thousands or "
            "decimals. Save it without a thousands mark, or with other than three decimals."
        )
