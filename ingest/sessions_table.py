"""The table of what is known about each session, and the DAIC corpora's label files."""

import datetime
import re
from collections.abc import Iterable

from pydantic import ValidationError

from ..schema.errors import InputError, list_faults
from ..schema.session import SessionInfo
from .consent import CONSENT_ALIASES, check_consent_columns, is_yes
from .files import File
from .tables import ID_ALIASES, Aliases, Row, Table, parse_number, read_table

SESSION_COLUMNS: Aliases = {
    **ID_ALIASES,
    **CONSENT_ALIASES,
    "phq8": ("phq8_score", "phq8_total", "phq8_total_score", "phq_score"),
    "phq9": ("phq9_score", "phq9_total", "phq9_total_score"),
    "phq9_item9": ("phq9_q9", "phq9_9", "item9", "phq9_item9_score", "phq9_question9"),
    "experience_years": ("years_experience", "years_of_experience", "experience"),
    "therapist_id": ("therapist", "trainee", "trainee_id", "counsellor", "counselor"),
    "client_id": ("client", "patient", "patient_id"),
    "client_age": ("age",),
    "date": ("session_date",),
    "manual": (),
}
_PEOPLE = ("therapist_id", "client_id")
_NUMBERS = ("phq8", "phq9", "phq9_item9", "experience_years", "client_age")
_FILE_ENDING = re.compile(
    r"(?:(?<=\d)_p|(?<=\d)_transcript)?(?:\.(?:[ct]sv|txt|md|docx|xlsx|json|vtt|srt|wav|mp[34]|m4a))?$"
)
_NUMERIC_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)")
# The day of the week, and the last letter of "Sept".
_UNREAD = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|(?<=sep)t\b", re.I)
_WORDED_DATES = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y", "%Y %m %d", "%Y%m%d")


class SessionsTable:
    """Rows by session id. A fault in one row fails only that session."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._exact: dict[str, list[Row]] = {}
        self._loose: dict[str, list[Row]] = {}
        for row in table.rows:
            if row["session_id"]:
                self._exact.setdefault(row["session_id"], []).append(row)
                self._loose.setdefault(loose_id(row["session_id"]), []).append(row)
        # "Callum" and "callum" are one trainee.
        names = [name for row in table.rows for column in _PEOPLE if (name := row.value(column))]
        self._spellings = {name.casefold(): name for name in reversed(names)}
        self._day_first = _day_first(row["date"] for row in table.rows)

    @property
    def has_consent_column(self) -> bool:
        return "consent" in self.table.headings

    def __contains__(self, session_id: str) -> bool:
        return bool(self.rows(session_id))

    def consents(self, session_id: str) -> bool:
        """With a consent column, only a session that is listed, with a yes in each of its rows."""
        rows = self.rows(session_id)
        agreed = bool(rows) and all(is_yes(row["consent"]) for row in rows)
        return agreed or not self.has_consent_column

    def info(self, session_id: str) -> SessionInfo:
        """Empty for a session that is not listed."""
        rows = self.rows(session_id)
        if any(row.cells != rows[0].cells for row in rows):
            raise InputError(
                f"{self.table.name}:{rows[-1].line}: the session is also on line "
                f"{rows[0].line}, with other values. Keep one row."
            )
        info = _info(self.table, rows[0], self._day_first) if rows else SessionInfo()
        return info.model_copy(update=self.people(session_id).model_dump(exclude_defaults=True))

    def people(self, session_id: str) -> SessionInfo:
        """Only the therapist's and the client's ids, which even a faulty row gives."""
        ids = {
            column: self._spellings.get(row[column].casefold())
            for row in self.rows(session_id)[:1]
            for column in _PEOPLE
        }
        return SessionInfo.model_validate(ids)

    def unmatched(self, session_ids: Iterable[str]) -> list[str]:
        """The table's ids that are none of `session_ids`."""
        matched = {row["session_id"] for each in session_ids for row in self.rows(each)}
        return [session_id for session_id in self._exact if session_id not in matched]

    def rows(self, session_id: str) -> list[Row]:
        return self._exact.get(session_id) or self._loose.get(loose_id(session_id), [])


def read_sessions_table(path: File, more: Aliases | None = None) -> SessionsTable:
    """`more` has the headings of the caller's own columns."""
    table = read_table(path, ("session_id",), {**SESSION_COLUMNS, **(more or {})})
    check_consent_columns(table)
    return SessionsTable(table)


def info_in_turns(turns: Table) -> SessionInfo:
    """What one session's rows say of it, in columns named as the sessions table's are."""
    columns = SessionInfo.model_fields.keys() - {"source", "attributes"}
    cells = {
        column: next(filter(None, (row.value(column) for row in turns.rows)), "")
        for column in columns & turns.headings.keys()
    }
    if not cells or not turns.rows:
        return SessionInfo()
    return _info(turns, Row(turns.rows[0].line, cells), _day_first([cells.get("date", "")]))


def loose_id(session_id: str) -> str:
    """People add the file's ending or change its case, and spreadsheets turn 007 into 7."""
    plain = _FILE_ENDING.sub("", session_id.casefold(), count=1)
    return number[1] if (number := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", plain)) else plain


def _info(table: Table, row: Row, day_first: bool | None) -> SessionInfo:
    place = f"{table.name}:{row.line}"
    manual, date = row.value("manual"), row.value("date")
    values = {
        **{column: table.number(row, column) for column in _NUMBERS},
        "client_id": row.value("client_id"),
        "therapist_id": row.value("therapist_id"),
        "manual": manual.lower() if manual and manual.lower() in ("mi", "cbt") else manual,
        "date": date and _iso_date(date, day_first, place),
        "attributes": {
            column: cell
            for column, cell in row.cells.items()
            if column in table.headings and column not in SESSION_COLUMNS
            if row.value(column) or cell.lower() == "none"  # a finding, as in "risk: none"
        },
    }
    try:
        return SessionInfo.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{place}: {list_faults(error)}. Correct it or leave it empty.") from None


def _day_first(cells: Iterable[str]) -> bool | None:
    """The order that a column's dates prove; None if they prove neither, or both."""
    orders = set()
    for match in filter(None, map(_NUMERIC_DATE.match, cells)):
        if int(match[1]) > 12 or match[2] == ".":
            orders.add(True)
        elif int(match[3]) > 12:
            orders.add(False)
    return orders.pop() if len(orders) == 1 else None


def _iso_date(cell: str, day_first: bool | None, place: str) -> str:
    plain = _UNREAD.sub("", re.sub(r"[T ]\d+:\d\d.*", "", cell))
    if 20_000 < (serial := parse_number(plain) or 0) < 80_000:  # a spreadsheet's count of days
        return (datetime.date(1899, 12, 30) + datetime.timedelta(int(serial))).isoformat()
    patterns = _WORDED_DATES
    if match := _NUMERIC_DATE.fullmatch(plain):
        if day_first is None and int(match[1]) != int(match[3]):
            raise InputError(f"{place}: the date could be day or month first. Write YYYY-MM-DD.")
        patterns = [f"{'%d %m' if day_first else '%m %d'} {year}" for year in ("%Y", "%y")]
    spaced = " ".join(re.findall(r"\w+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", plain)))
    for pattern in patterns:
        try:
            return datetime.datetime.strptime(spaced, pattern).date().isoformat()
        except ValueError:
            continue
    raise InputError(f"{place}: the date cannot be read. Write YYYY-MM-DD.")
