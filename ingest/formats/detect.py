"""Choosing the parser for a file, by its content."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

from ...schema.errors import InputError
from .. import limits
from ..consent import consents
from ..documents import plain_text, word_blocks, word_notes
from ..grids import Sheet, delimited, read_text, read_workbook
from ..labels import is_anonymous
from ..speech import Transcript
from ..tables import Table, column_name
from . import annotations, captions, noscribe, recognisers, typed
from .remarks import Numbered, keep_disclosures, may_disclose
from .rows import parse_table, parse_word_table
from .speakers import cut_line
from .table import KNOWN_HEADINGS, TABLE_SUFFIXES, find_turn_table, split_sessions

_TITLE_LINES = 8
_LONE_CELL = re.compile(r'^"((?:[^"]|"")*)"[,;]*$', re.M)


@dataclass(frozen=True)
class Part:
    """One of a file's sessions, found but not yet parsed."""

    parse: Callable[[], Transcript]
    id: str | None = None
    """None where the file's name is the session's."""
    table: Table | None = None
    """The session's own rows."""

    @property
    def consents(self) -> bool:
        return self.table is None or consents(self.table)


def find_parts(name: str, data: bytes) -> list[Part]:
    """One part at least, or an `InputError`."""
    if limits.is_zip(data):
        with limits.open_zip(name, data) as archive:
            is_workbook = "xl/workbook.xml" in archive.namelist()
        return _in_workbook(name, data) if is_workbook else _in_word(name, data)
    if data.startswith(b"ooBinaryFile"):
        raise InputError(f"{name}: the TextGrid is binary. In Praat, use 'Save as text file'.")
    if data.lstrip(b"\xef\xbb\xbf \r\n")[:1] == b"<" and noscribe.has_anchors(
        markup := read_text(name, data)
    ):
        return [Part(partial(noscribe.parse_html, markup))]
    return _in_text(name, plain_text(name, data))


def _in_text(name: str, text: str) -> list[Part]:
    if not text.strip():
        raise InputError(f"{name}: the file is empty. Export the transcript again.")
    if recognisers.is_json(text):
        table, is_segmented = recognisers.read_records(name, text)
        if is_segmented:
            return [Part(partial(recognisers.parse_segments, table))]
        return _in_table(name, table)
    if annotations.is_textgrid(text):
        return [Part(partial(annotations.parse_textgrid, name, text))]
    if _may_be_table(name, text) and (table := find_turn_table(name, delimited(text))):
        return _in_table(name, table)
    if recordings := annotations.parse_stm(text):
        return [
            Part(partial(annotations.interleave, [said]), key if len(recordings) > 1 else None)
            for key, said in recordings.items()
        ]
    if name.lower().endswith(TABLE_SUFFIXES):  # typed lines, pasted down one column
        text = _LONE_CELL.sub(lambda cell: cell[1].replace('""', '"'), text)
    return [Part(partial(_parse_lines, name, list(enumerate(text.split("\n"), start=1))))]


def _may_be_table(name: str, text: str) -> bool:
    """A wrapped line of speech, such as `said, who, me?`, can pass for a header further down."""
    if name.lower().endswith(TABLE_SUFFIXES):
        return True
    for line in [line for line in text[:4000].split("\n") if line.strip()][:_TITLE_LINES]:
        cells = re.split(r"[,;|\t]", line)
        is_terse = all(len(cell.split()) < 5 for cell in cells) and not re.search(r"[?!]$", line)
        if is_terse and len(KNOWN_HEADINGS.intersection(map(_plain, cells))) > 1:
            return True
    return False


def _plain(heading: str) -> str:
    return column_name(heading).replace("_", "")


def _in_workbook(name: str, data: bytes) -> list[Part]:
    sheets = read_workbook(name, data)
    found = {title: find_turn_table(name, [sheet]) for title, sheet in sheets.items()}
    tables = {title: table for title, table in found.items() if table and table.rows}
    others = {
        title: [(line, "\t".join(filter(None, cells))) for line, cells in sheet.rows()]
        for title, sheet in sheets.items()
        if not found[title]
    }
    if not tables:
        return [
            Part(partial(_parse_lines, name, [row for rows in others.values() for row in rows]))
        ]
    stem, parts = PurePath(name).stem, []
    for title, table in tables.items():
        parts += _in_table(name, table, f"{stem}-{title}" if len(tables) > 1 else None)
    if any("consent" in table.headings for table in tables.values()):
        return parts
    return parts + [
        Part(partial(_parse_lines, f"{name}[{title}]", lines), f"{stem}-{title}")
        for title, lines in others.items()
        if _holds_speech(lines)
    ]


def _holds_speech(lines: Sequence[Numbered]) -> bool:
    """Unlike a cover sheet or a key to the codes."""
    labels = [cut_line(text).label for _, text in lines]
    turns = sum(bool(label) and is_anonymous(label) for label in labels)
    return turns > max(3, len(lines) / 2) or any(may_disclose(text) for _, text in lines)


def _in_word(name: str, data: bytes) -> list[Part]:
    blocks = list(enumerate(word_blocks(name, data), start=1))
    rows = [(number, block.cells) for number, block in blocks if len(block.cells) > 1]
    if table := find_turn_table(name, [Sheet(rows)]):
        outside = [(at, block.text) for at, block in blocks if len(block.cells) == 1 and block.text]
        parse = partial(parse_word_table, table, outside)
    else:
        lines = [(number, line) for number, block in blocks for line in block.text.split("\n")]
        parse = partial(_parse_lines, name, lines)
    notes = [(len(blocks), text) for text in word_notes(data)]
    consenting = table if table and "consent" in table.headings else None
    return [Part(partial(_with_notes, parse, notes), table=consenting)]


def _with_notes(parse: Callable[[], Transcript], notes: Sequence[Numbered]) -> Transcript:
    transcript = parse()
    keep_disclosures(transcript, notes, "The document's comments and footnotes were")
    return transcript


def _in_table(name: str, table: Table, default_id: str | None = None) -> list[Part]:
    parts = []
    for session_id, rows in (split_sessions(table) or {"": []}).items():
        own = replace(table, rows=rows, above=[] if parts else table.above)
        parse = partial(parse_table, own, PurePath(name).stem)
        parts.append(Part(parse, session_id or default_id, own))
    return parts


def _parse_lines(name: str, lines: Sequence[Numbered]) -> Transcript:
    limits.check_count(name, len(lines), limits.SESSION_LINES, "lines in a session")
    # Before parsing, allow for as many characters again in times and labels.
    characters = sum(len(text) for _, text in lines) // 2
    limits.check_count(name, characters, limits.SESSION_CHARACTERS, "characters in a session")
    if captions.has_cues(lines):
        return captions.parse_captions(lines)
    transcript = typed.parse_lines(lines)
    named = sum(
        bool(each.speaker and re.search(r"[^\W\d]", each.text)) for each in transcript.utterances
    )
    if name.lower().endswith(TABLE_SUFFIXES) and 2 * named < sum(bool(text) for _, text in lines):
        raise InputError(
            f"{name}: found no header with the columns speaker and text. Name them in row 1."
        )
    return transcript
