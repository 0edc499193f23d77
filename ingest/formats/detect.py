"""Choosing the parser for a file, by its content."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from ...schema.errors import InputError
from .. import limits
from ..consent import consents
from ..documents import plain_text, word_blocks
from ..grids import Sheet, delimited, read_text, read_workbook
from ..sessions_table import info_in_turns
from ..speech import Transcript
from ..tables import Table
from . import annotations, captions, daic, noscribe, recognisers, typed
from .table import find_turn_table, parse_rows, split_sessions

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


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
    if table := find_turn_table(name, delimited(text)):
        return _in_table(name, table)
    if recordings := annotations.parse_stm(text):
        return [
            Part(partial(annotations.interleave, [said]), key if len(recordings) > 1 else None)
            for key, said in recordings.items()
        ]
    return [Part(partial(_parse_lines, name, list(enumerate(text.split("\n"), start=1))))]


def _in_workbook(name: str, data: bytes) -> list[Part]:
    sheets = read_workbook(name, data)
    found = {title: find_turn_table(name, [sheet]) for title, sheet in sheets.items()}
    tables = {title: table for title, table in found.items() if table and table.rows}
    if not tables:
        rows = [row for sheet in sheets.values() for row in sheet.rows()]
        lines = [(line, "\t".join(filter(None, cells))) for line, cells in rows]
        return [Part(partial(_parse_lines, name, lines))]
    return [
        part
        for title, table in tables.items()
        for part in _in_table(
            name, table, f"{PurePath(name).stem}-{title}" if len(tables) > 1 else None
        )
    ]


def _in_word(name: str, data: bytes) -> list[Part]:
    blocks = list(enumerate(word_blocks(name, data), start=1))
    rows = [(number, block.cells) for number, block in blocks if len(block.cells) > 1]
    if table := find_turn_table(name, [Sheet(rows)]):
        outside = [(number, block.text) for number, block in blocks if len(block.cells) == 1]
        return [Part(partial(_parse_word_table, table, [line for line in outside if line[1]]))]
    lines = [(number, line) for number, block in blocks for line in block.text.split("\n")]
    return [Part(partial(_parse_lines, name, lines))]


def _in_table(name: str, table: Table, default_id: str | None = None) -> list[Part]:
    parts = []
    for session_id, rows in (split_sessions(table) or {"": []}).items():
        own = Table(table.name, table.headings, rows)
        parse = partial(_parse_table, own, PurePath(name).stem)
        parts.append(Part(parse, session_id or default_id, own))
    return parts


def _parse_table(table: Table, stem: str) -> Transcript:
    transcript = parse_rows(table)
    transcript.info = info_in_turns(table)
    if daic.is_woz(table):
        daic.tidy_woz(transcript, stem)
    elif daic.is_extended(table, stem):
        daic.tidy_extended(transcript)
    return transcript


def _parse_word_table(table: Table, outside: Sequence[typed.Numbered]) -> Transcript:
    transcript = parse_rows(table)
    typed.keep_remarks(transcript, outside)
    return transcript


def _parse_lines(name: str, lines: Sequence[typed.Numbered]) -> Transcript:
    limits.check_count(name, len(lines), 10 * limits.SESSION_TURNS, "lines in a session")
    if captions.has_cues(lines):
        return captions.parse_captions(lines)
    transcript = typed.parse_lines(lines)
    named = sum(
        bool(each.speaker and re.search(r"[^\W\d]", each.text)) for each in transcript.utterances
    )
    if name.lower().endswith(_TABLE_SUFFIXES) and 2 * named < sum(bool(text) for _, text in lines):
        raise InputError(
            f"{name}: found no header with the columns speaker and text. Name them in row 1."
        )
    return transcript
