"""Tables of turns: a row for each, and any number of sessions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...schema.errors import InputError
from ...schema.labels import Role
from ..consent import CONSENT_ALIASES
from ..grids import Grid, Sheet
from ..labels import ROLE_WORDS, label_roles
from ..speech import Transcript, Utterance
from ..tables import SESSION_ID, Aliases, Row, Table, find_table
from .remarks import may_disclose
from .speakers import cut_line
from .times import correct_units, row_times

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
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
_SIDES: Aliases = {
    role.value: [
        f"{word}{ending}"
        for ending in ("", "_said", "_says", "_text", "_response", "_statement")
        for word, own in ROLE_WORDS.items()
        if own is role
    ]
    for role in (Role.THERAPIST, Role.CLIENT)
}
KNOWN_HEADINGS = frozenset(
    name.replace("_", "")
    for column, others in {**TURN_COLUMNS, **_SIDES}.items()
    for name in (column, *others)
)
_MID_SENTENCE = re.compile(r"(?:[a-z]\S*|I|I['’]\w+)(?: [^\d\s]+){2,}")
_LONGEST_LABEL_WORDS = 7
_NOBODY = ("-", "?", "n/a")


def find_turn_table(name: str, readings: Sequence[Grid]) -> Table | None:
    """The table of turns, unless what looks like a header is a title or a line of speech."""
    table = find_table(name, readings, ("text",), TURN_COLUMNS)
    if table is None or any(": " in heading for heading in table.headings.values()):
        return _side_by_side(name, readings)
    has_cells = isinstance(readings[0], Sheet) or name.lower().endswith(TABLE_SUFFIXES)
    is_turns = {"speaker", "role", "start"} & set(table.columns)
    return table if is_turns or (has_cells and has_labels_in_text(table)) else None


def has_labels_in_text(table: Table) -> bool:
    """Whether there is no speaker's column, because the text says `T: ...` itself."""
    if {"speaker", "role"} & set(table.columns):
        return False
    labels = [cut_line(row["text"]).label for row in table.rows[:50] if row["text"]]
    return 2 * sum(0 < len(label.split()) < 4 for label in labels) > len(labels)


def _side_by_side(name: str, readings: Sequence[Grid]) -> Table | None:
    """A column for the therapist's words and one for the client's, as a row for each turn."""
    table = find_table(name, readings, tuple(_SIDES), {**TURN_COLUMNS, **_SIDES})
    if table is None or not any(row[side].count(" ") > 2 for row in table.rows for side in _SIDES):
        return None
    rows = []
    for row in table.rows:
        shared = {column: cell for column, cell in row.cells.items() if column not in _SIDES}
        for side in (column for column in table.columns if column in _SIDES and row[column]):
            rows.append(Row(row.line, shared | {"speaker": side.title(), "text": row[side]}))
            shared = shared | {"start": "", "end": ""}
    headings = {column: typed for column, typed in table.headings.items() if column not in _SIDES}
    return replace(table, headings={"speaker": "speaker", "text": "text", **headings}, rows=rows)


def split_sessions(table: Table) -> dict[str, list[Row]]:
    """Rows by session id, which is "" if there is none. An empty id repeats the one above."""
    sessions: dict[str, list[Row]] = {}
    session_id = ""
    for row in _join_wrapped(table) if "text" in table.columns else table.rows:
        session_id = row["session_id"] or session_id
        sessions.setdefault(session_id, []).append(row)
    # A column of whole numbers comes back from a data frame as 1.0, 2.0 and so on.
    if all(re.fullmatch(r"\d+\.0", key) for key in sessions):
        sessions = {key.removesuffix(".0"): rows for key, rows in sessions.items()}
    # Where sessions are numbered for each client, every client has a session 1.
    shares = {key: _by_client(rows) for key, rows in sessions.items()}
    if all(len(share) < 2 for share in shares.values()):
        return sessions
    return {
        "-".join(filter(None, (client, key))): rows
        for key, share in shares.items()
        for client, rows in share.items()
    }


def _by_client(rows: list[Row]) -> dict[str, list[Row]]:
    """All under "" unless each client has one unbroken dialogue, as a group's members have not."""
    shares: dict[str, list[Row]] = {}
    client = ""
    for row in rows:
        own = row.value("client_id") or row.value("patient_id") or client
        if own != client and own in shares:
            return {"": rows}
        shares.setdefault(client := own, []).append(row)
    voices = (len({row["speaker"] or row["role"] for row in share}) for share in shares.values())
    return shares if all(count > 1 for count in voices) else {"": rows}


def rows_by_turn(rows: Sequence[Row]) -> list[list[Row]]:
    """The rows that have words. Several annotators' rows for one turn come together."""
    turns: dict[object, list[Row]] = {}
    seen: dict[tuple[str, str], int] = {}
    for at, row in enumerate(rows):
        if not row["text"]:
            continue
        key: object = at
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
            row_times(table, row)  # refuses speech that has slipped a cell to the right
    roles = label_roles({row["role"] for row in rows if row["role"]})
    utterances, speaker, role_of = [], "", {}
    for row, *_ in rows_by_turn(rows):
        speaker = row["speaker"] or row["role"] or speaker
        speaker = "" if speaker in _NOBODY else speaker
        if _is_sentence(speaker):
            raise InputError(
                f"{table.name}:{row.line}: the speaker's cell holds a sentence. "
                "Put double quotes around speech that runs over several lines."
            )
        if roles.get(row["role"], Role.UNKNOWN) is not Role.UNKNOWN:
            role_of[speaker] = roles[row["role"]]
        start, end = row_times(table, row)
        utterances.append(
            Utterance(speaker, row["text"], start, end, row.line, role_of.get(speaker))
        )
    transcript = Transcript(utterances)
    correct_units(transcript, table)
    return transcript


def _join_wrapped(table: Table) -> list[Row]:
    """A line break in an unquoted cell leaves the rest of the speech in the next row's first."""
    (first, *rest), rows = table.columns, []
    known = Counter(row[first] for row in table.rows if row["text"])
    for row in table.rows:
        is_alone = not row["text"] and not any(row[column] for column in rest)
        is_cut = is_alone and row[first] not in known and _is_words(row[first])
        # With commas in it, the rest fills several cells, and would pass for another session.
        if first == "session_id" and known[row[first]] < 2:
            is_cut |= bool(_MID_SENTENCE.fullmatch(row[first]))
            is_cut |= not row["text"] and _is_sentence(row[first])
        # Right under the header, anything less than a sentence is a subtitle.
        if is_cut and (rows or _is_sentence(row[first])):
            above = rows.pop() if rows else Row(row.line, {})
            cut = ", ".join(filter(None, row.cells.values()))
            row = Row(above.line, above.cells | {"text": f"{above['text']} {cut}".lstrip()})
        rows.append(row)
    return rows


def _is_sentence(label: str) -> bool:
    count = label.count(" ") + 1
    return count > _LONGEST_LABEL_WORDS or (count > 2 and may_disclose(label))


def _is_words(cell: str) -> bool:
    """Unlike a number, or the name of a speaker who says nothing."""
    return bool(re.search(r"^[a-z]+$| |[^\W\d][.?!]$", cell)) or may_disclose(cell)
