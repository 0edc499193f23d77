"""The one reader of the tables that people save: CSV, TSV and XLSX."""

import csv
import itertools
import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..schema.errors import InputError
from . import limits
from .files import File, read_file
from .grids import Cells, Grid, read_grids

Aliases = Mapping[str, Sequence[str]]
"""For each column's own name, the other headings that it may have, the likeliest first."""

SESSION_ID = (
    *("transcript_id", "conv_id", "conversation_id", "dialogue_id", "interview_id"),
    *("session", "transcript", "conversation", "session_name"),
)
ID_ALIASES: Aliases = {"session_id": (*SESSION_ID, "participant_id", "participant", "file", "id")}
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "?"})
UNHEADED = "unheaded cells"
"""In a row, but never among the columns."""
_HEADER_WITHIN_ROWS = 40
_LONGEST_HEADING = 200
_RULE = re.compile(r"[-:=]{6,}|```")
# "PHQ-9 (item 9)" is not the total, nor is "Age (months)" the age in years.
_UNIT = re.compile(r"\s*[(\[](?!(?:item|question|q) ?#?\d[)\]]|(?:in )?months).*[)\]]\s*$", re.I)


class MissingColumnsError(InputError):
    """No row of the file is the header that was asked for."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell without its outer spaces; empty if the row or the table lacks it."""
        return self.cells.get(column, "")

    def value(self, column: str) -> str | None:
        """None where the cell is empty or says that it is missing. Not for speech."""
        return None if self[column].lower() in MISSING else self[column]


@dataclass(frozen=True)
class Table:
    name: str
    headings: dict[str, str]
    """For each column's name, in order, its heading as typed."""
    rows: list[Row]
    above: list[Cells] = field(default_factory=list)
    """The title, or whatever else stands over the header."""

    @property
    def columns(self) -> list[str]:
        return list(self.headings)

    def column(self, typed: str) -> str:
        """The name of the column that a user means by `typed`."""
        for column, heading in self.headings.items():
            if _key(typed) in (_key(column), _key(heading)):
                return column
        raise InputError(
            f"{self.name}: there is no column '{typed}'. It has: {', '.join(self.columns)}."
        )

    def number(self, row: Row, column: str) -> float | None:
        """A cell with a decimal point or a decimal comma; None if it is missing."""
        if (cell := row.value(column)) is None:
            return None
        if (number := parse_number(cell)) is None:
            raise InputError(
                f"{self.name}:{row.line}: {column} is not a number. Correct it or leave it empty."
            )
        return number


def parse_number(cell: str) -> float | None:
    plain = "".join(cell.split()).replace("−", "-").lstrip("'")
    if "," in plain and "." in plain:
        plain = plain.replace(min(",.", key=plain.rindex), "")  # the first marks thousands
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def keyword(cell: str) -> str:
    """A label for looking up: `Poor.` is `poor`, and `1.0`, from a column with gaps, is `1`."""
    number = parse_number(cell)
    if number is not None and number.is_integer():
        return str(int(number))
    return " ".join(cell.casefold().split()).removesuffix(".")


def column_name(heading: str) -> str:
    """`Start time (s)` is `start_time`."""
    plain = unicodedata.normalize("NFKC", _UNIT.sub("", heading[:_LONGEST_HEADING]) or heading)
    return "_".join(re.findall(r"[^\W_]+", plain.lower()))


def read_table(path: File, required: Sequence[str] = (), aliases: Aliases = ID_ALIASES) -> Table:
    """The first table in the file whose header has the `required` columns. Every cell is text.

    With none required, it is the one with the most known columns, and not a sheet of notes.
    """
    tables = parse_tables(path.name, read_file(path), required, aliases)
    table = tables[0] if required else max(tables, key=lambda t: len(t.headings.keys() & aliases))
    for other in tables:  # more rows or an old copy: there is no telling which
        if other is not table and other.rows and other.headings.keys() == table.headings.keys():
            raise InputError(
                f"{other.name}: this sheet has the same columns as {table.name}. "
                "Put the rows that count on one sheet, and remove the other."
            )
    return table


def parse_tables(name: str, data: bytes, required: Sequence[str], aliases: Aliases) -> list[Table]:
    """A table for each sheet that has the `required` columns; one at least."""
    sheets = read_grids(name, data)
    found = (find_table(sheet, readings, required, aliases) for sheet, readings in sheets)
    if tables := [table for table in found if table]:
        return tables
    if not any(next(readings[0].rows(lenient=True), None) for _, readings in sheets):
        raise MissingColumnsError(f"{name}: the file is empty. Save the table again.")
    raise MissingColumnsError(
        f"{name}: found no header with the columns {', '.join(required)}. Name them in row 1."
    )


def find_table(
    name: str, readings: Iterable[Grid], required: Sequence[str], aliases: Aliases
) -> Table | None:
    """The table under the best header. `readings` are the ways to cut one sheet into cells."""
    candidates = []
    for grid in readings:
        top = list(itertools.islice(grid.rows(lenient=True), _HEADER_WITHIN_ROWS))
        # With nothing to look for, the header is the first row as wide as most rows.
        widths = sorted(sum(map(bool, cells)) for _, cells in top)
        for line, cells in top:
            names = _name_columns(cells, aliases)
            fits = required or len(names) >= widths[len(widths) // 2]
            if fits and set(required) <= set(names.values()):
                candidates.append((len(names), line, grid, cells, names, top))
                break
    if not candidates:
        return None
    _, line, grid, header, names, top = max(candidates, key=lambda found: (found[0], -found[1]))
    below = _rows(name, grid, line, header, aliases)
    rows = list(itertools.islice(below, limits.TABLE_ROWS + 1))
    limits.check_count(name, len(rows), limits.TABLE_ROWS, "rows")
    headings = {column: header[at] for at, column in names.items()}
    table = Table(name, headings, rows, [row for row in top if row[0] < line])
    if "text" in required and (heading := _truer_text(table, aliases)):
        return find_table(name, [grid], required, {**aliases, "text": (heading,)})
    return table


def _truer_text(table: Table, aliases: Aliases) -> str | None:
    """The heading over the speech, if `Sentence` or `Content` is only a number or a topic."""

    def sentences(column: str) -> int:
        return sum(row[column].count(" ") > 2 for row in table.rows)

    is_settled = _key(table.headings["text"]) == "text" or len(aliases.get("text", ())) < 2
    if is_settled or sentences("text"):
        return None
    best = max((c for c in table.columns if c not in aliases), key=sentences, default="text")
    return _key(table.headings[best]) if sentences(best) else None


def _key(heading: str) -> str:
    return column_name(heading).replace("_", "")


def _name_columns(header: Sequence[str], aliases: Aliases) -> dict[int, str]:
    names: dict[int, str] = {}
    keys = [_key(heading) for heading in header]
    for column, others in aliases.items():
        wanted = (name.replace("_", "") for name in (column, *others))
        places = (keys.index(key) for key in wanted if key in keys)
        if (at := next((at for at in places if at not in names), None)) is not None:
            names[at] = column
    for at, heading in enumerate(header):
        if keys[at] and at not in names:
            column = column_name(heading)
            names[at] = f"{column}_{at + 1}" if column in names.values() else column
    return dict(sorted(names.items()))


def _rows(
    name: str, grid: Grid, header_line: int, header: list[str], aliases: Aliases
) -> Iterator[Row]:
    line, names = header_line, _name_columns(header, aliases)
    spellings = {case(cell) for cell in header if cell for case in (str, str.lower, str.title)}
    try:
        for line, cells in grid.rows():
            if line <= header_line or cells == header or _is_rule(cells):
                continue
            # A table pasted under another can have its columns in another order.
            if len(spellings.intersection(cells)) > 1:
                again = _name_columns(cells, aliases)
                if aliases.keys() & names.values() <= set(again.values()):
                    header, names = cells, again
                    continue
            # Ids, speakers and codes repeat on a million rows: one copy of each will do.
            cells = [sys.intern(cell) if len(cell) < 16 else cell for cell in cells]
            row = {column: cells[at] for at, column in names.items() if at < len(cells)}
            if len(cells) > len(names):
                _add_unheaded(row, cells, names, grid.delimiter)
                is_over = any(cells[len(header) :]) and names[max(names)] != "text"
                if grid.delimiter and is_over:
                    raise InputError(
                        f"{name}:{line}: the row has more cells than the header. "
                        f"Put double quotes around any cell that holds {grid.delimiter!r}."
                    )
            yield Row(line, row)
    except csv.Error:
        raise InputError(
            f"{name}:{line + 1}: a double quote is not closed, here or just below. "
            "Close it, and double any quote inside a cell."
        ) from None


def _is_rule(cells: Sequence[str]) -> bool:
    return cells[0][:1] in "-:=`" and bool(_RULE.fullmatch("".join(cells)))


def _add_unheaded(
    row: dict[str, str], cells: Sequence[str], names: Mapping[int, str], delimiter: str
) -> None:
    """Cells just right of the text are the rest of it: an unquoted comma cut them off."""
    column = UNHEADED
    for at, cell in enumerate(cells):
        if at in names:
            column = "text" if names[at] == "text" else UNHEADED
        elif cell:
            row[column] = f"{delimiter} ".join(filter(None, (row.get(column), cell)))
