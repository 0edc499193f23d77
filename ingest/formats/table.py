"""Tables of turns: a row for each, and any number of sessions."""

import re
from collections.abc import Iterable, Sequence

from ...schema.errors import InputError
from ...schema.labels import Role
from ..consent import CONSENT_ALIASES
from ..grids import Grid
from ..labels import label_roles
from ..speech import Transcript, Utterance, parse_seconds
from ..tables import SESSION_ID, Aliases, Row, Table, find_table

TURN_COLUMNS: Aliases = {
    "text": (
        *("utterance_text", "vol_text", "utt_text", "utterance", "value", "content", "message"),
        *("speech", "transcript", "transcription", "dialogue", "sentence", "words", "said"),
    ),
    "speaker": (
        *("interlocutor", "speaker_name", "speaker_label", "speaker_id", "who", "name"),
        *("participant", "person", "author", "sender", "talker", "spk"),
    ),
    "role": ("speaker_role",),
    "start": (
        *("start_time", "start_s", "start_sec", "start_seconds", "start_ms", "begin"),
        *("begin_time", "onset", "timestamp", "time", "timecode", "tmin", "xmin"),
    ),
    "end": (
        *("end_time", "stop_time", "end_s", "end_sec", "end_seconds", "end_ms", "stop"),
        *("finish", "offset", "tmax", "xmax"),
    ),
    "session_id": SESSION_ID,
    **CONSENT_ALIASES,
    "utterance_id": ("turn_id", "turn", "utterance_number"),
    "annotator_id": ("annotator", "coder", "coder_id", "rater", "rater_id"),
}
_LONGEST_LABEL_WORDS = 7
_NOBODY = ("-", "?", "n/a")
_MILLISECONDS, _DAYS = "milliseconds", "a spreadsheet's fractions of a day"
_MINUTES = "minutes and seconds that a spreadsheet took for hours and minutes"
_SECONDS_IN = {_MILLISECONDS: 1 / 1000, _DAYS: 86_400, _MINUTES: 1 / 60}
_LONGEST_SESSION_S = 5 * 3600
_SLOWEST_S_PER_WORD = 8
_FASTEST_S_PER_WORD = 0.002


def find_turn_table(name: str, readings: Iterable[Grid]) -> Table | None:
    """The table of turns, unless what looks like a header is a title or a line of speech."""
    table = find_table(name, readings, ("text",), TURN_COLUMNS)
    if table is None or not {"speaker", "role", "start"} & set(table.columns):
        return None
    return None if any(": " in heading for heading in table.headings.values()) else table


def split_sessions(table: Table) -> dict[str, list[Row]]:
    """Rows by session id, which is "" if there is none. An empty id repeats the one above."""
    sessions: dict[str, list[Row]] = {}
    session_id = ""
    for row in _join_wrapped(table):
        session_id = row["session_id"] or session_id
        sessions.setdefault(session_id, []).append(row)
    return sessions


def rows_by_turn(rows: Sequence[Row]) -> list[list[Row]]:
    """The rows that have words. Several annotators' rows for one turn come together."""
    turns: dict[object, list[Row]] = {}
    seen: dict[tuple[str, str], int] = {}
    for row in rows:
        if not row["text"]:
            continue
        key: object = row.line
        if annotator := row["annotator_id"]:
            said = f"{row['utterance_id']}\n{row['speaker']}\n{row['text']}"
            seen[annotator, said] = seen.get((annotator, said), 0) + 1
            key = said, seen[annotator, said]
        turns.setdefault(key, []).append(row)
    return list(turns.values())


def parse_rows(table: Table) -> Transcript:
    """One session's rows. An empty speaker repeats the one above, as a merged cell does."""
    rows = table.rows
    for row in rows:
        if not row["text"]:
            _seconds(table, row, "start")  # refuses speech that has slipped a cell to the right
    roles = label_roles({row["role"] for row in rows if row["role"]})
    utterances, speaker, role_of = [], "", {}
    for row, *_ in rows_by_turn(rows):
        speaker = row["speaker"] or row["role"] or speaker
        speaker = "" if speaker in _NOBODY else speaker
        if len(speaker.split()) > _LONGEST_LABEL_WORDS:
            raise InputError(
                f"{table.name}:{row.line}: the speaker's cell holds a sentence. "
                "Put double quotes around speech that runs over several lines."
            )
        if roles.get(row["role"], Role.UNKNOWN) is not Role.UNKNOWN:
            role_of[speaker] = roles[row["role"]]
        start, end = _seconds(table, row, "start"), _seconds(table, row, "end")
        utterances.append(
            Utterance(speaker, row["text"], start, end, row.line, role_of.get(speaker))
        )
    transcript = Transcript(utterances)
    _correct_units(transcript, table)
    return transcript


def _join_wrapped(table: Table) -> list[Row]:
    """A line break in an unquoted cell leaves the rest of the speech in the next row's first."""
    first, rows = table.columns[0], []
    known = {row[first] for row in table.rows if row["text"]}
    for row in table.rows:
        is_alone = not any(row[column] for column in table.columns[1:])
        if first != "text" and is_alone and rows and " " in row[first] and row[first] not in known:
            above = rows.pop()
            row = Row(above.line, above.cells | {"text": f"{above['text']} {row[first]}"})
        rows.append(row)
    return rows


def _seconds(table: Table, row: Row, column: str) -> float | None:
    if (cell := row.value(column)) is None:
        return None
    seconds = parse_seconds(cell)
    if seconds is None or not 0 <= seconds < 1e12:
        raise InputError(
            f"{table.name}:{row.line}: {column} is not a time. "
            "Give seconds (83.5) or a clock (1:23.5), or leave it empty."
        )
    return seconds


def _correct_units(transcript: Transcript, table: Table) -> None:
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
