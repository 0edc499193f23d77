"""The times in a table of turns, in seconds whatever their unit was."""

import re
from collections.abc import Sequence

from ...schema.errors import InputError
from ..speech import Transcript, Utterance, parse_seconds
from ..tables import Row, Table

_RANGE = re.compile(r"(\d+:[\d:.,]+) ?(?:-{1,2}>?|–|—|to) ?(\d+:[\d:.,]+)")
_MILLISECONDS, _DAYS = "milliseconds", "a spreadsheet's fractions of a day"
_MINUTES = "minutes and seconds that a spreadsheet took for hours and minutes"
_SECONDS_IN = {_MILLISECONDS: 1 / 1000, _DAYS: 86_400, _MINUTES: 1 / 60}
_LONGEST_SESSION_S = 5 * 3600
_SLOWEST_S_PER_WORD = 8
_FASTEST_S_PER_WORD = 0.002


def row_times(table: Table, row: Row) -> tuple[float | None, float | None]:
    start, end = row.value("start"), row.value("end")
    if start and (both := _RANGE.fullmatch(start)):
        start, end = both.groups()
    return _seconds(table, row, "start", start), _seconds(table, row, "end", end)


def _seconds(table: Table, row: Row, column: str, cell: str | None) -> float | None:
    if cell is None:
        return None
    seconds = parse_seconds(cell)
    if seconds is None or not 0 <= seconds < 1e12:
        raise InputError(
            f"{table.name}:{row.line}: {column} is not a time. "
            "Give seconds (83.5) or a clock (1:23.5), or leave it empty."
        )
    return seconds


def correct_units(transcript: Transcript, table: Table) -> None:
    if unit := _other_unit(transcript.utterances, table):
        for each in transcript.utterances:
            each.start = each.start and round(each.start * _SECONDS_IN[unit], 3)
            each.end = each.end and round(each.end * _SECONDS_IN[unit], 3)
        transcript.notices.append(f"The times were read as {unit}.")


def _other_unit(utterances: Sequence[Utterance], table: Table) -> str | None:
    """The unit that the heading names, or the one that makes an impossible pace possible."""
    times = {time for each in utterances for time in (each.start, each.end) if time is not None}
    if re.search(r"(?<![a-z])(?:ms|msec|millis\w*)\b", table.headings.get("start", "").lower()):
        return _MILLISECONDS
    if len(times) < 2:
        return None
    span = max(times) - min(times)
    pace = span / sum(len(each.text.split()) for each in utterances)
    if pace < _FASTEST_S_PER_WORD and max(times) < 1:
        return _DAYS
    if pace < _SLOWEST_S_PER_WORD:
        return None
    if any(":" in row["start"] for row in table.rows):
        is_whole_minutes = all(time % 60 == 0 for time in times)
        return _MINUTES if is_whole_minutes and span > 3600 else None
    is_whispers = table.columns == ["start", "end", "text"]
    is_whole = all(time.is_integer() for time in times)
    return _MILLISECONDS if is_whole and (is_whispers or span > _LONGEST_SESSION_S) else None
