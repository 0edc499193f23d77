"""Rows of cells from delimited text or a workbook, before any of them is taken for a header."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol

from ..schema.errors import InputError
from ..schema.files import decode
from . import limits

Cells = tuple[int, list[str]]
"""A row that is not blank, after its line number."""

_DELIMITERS = ",\t;|"
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad\x00\x1a]|\x1b\\[[0-9;]*m")
# Full-width letters, digits and the full stop, and spaces that do not break.
_WIDE = re.compile("[\uff0e-\uff5a\xa0\u202f]")
_LINE_END = re.compile("[\r\x0b\x0c\x85\u2028\u2029]\n?")
_LINE = re.compile(r".*\n|.+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_LEGACY_OFFICE = b"\xd0\xcf\x11\xe0"
_WIDEST_SHEET = 1024

csv.field_size_limit(limits.FILE_BYTES)


class Grid(Protocol):
    @property
    def delimiter(self) -> str: ...

    def rows(self, lenient: bool = False) -> Iterator[Cells]: ...


@dataclass(frozen=True)
class Delimited:
    text: str
    delimiter: str

    def rows(self, lenient: bool = False) -> Iterator[Cells]:
        """Raises `csv.Error` at a stray quote, which would join rows, unless `lenient`."""
        reader = self._reader(quoted=lenient or self._is_quoted(), strict=not lenient)
        line = 1
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = reader.line_num + 1

    def _reader(self, quoted: bool, strict: bool) -> Any:
        return csv.reader(
            (line[0] for line in _LINE.finditer(self.text)),  # StringIO takes 4 bytes a character
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=strict,
        )

    def _is_quoted(self) -> bool:
        """People, and programs that write tabs, use no quoting: a quote is then just speech."""
        if self.delimiter != "\t" and (f'{self.delimiter}"' in self.text or '\n"' in self.text):
            return True
        try:
            return all(True for _ in self._reader(quoted=True, strict=True))
        except csv.Error:
            return False


@dataclass(frozen=True)
class Sheet:
    cells: list[Cells]
    delimiter: str = ""

    def rows(self, lenient: bool = False) -> Iterator[Cells]:
        return (row for row in self.cells if any(row[1]))


def read_text(name: str, data: bytes) -> str:
    """Decoded, with plain line ends and without invisible characters."""
    if data.startswith(_LEGACY_OFFICE):
        raise InputError(
            f"{name}: this is an old or password-protected Office file. "
            "Save it as DOCX or XLSX, without a password."
        )
    limits.check_count(name, data.count(b"\n"), limits.FILE_LINES, "lines")
    text = decode(data, name)
    if 100 * len(_CONTROL.findall(text, 0, 100_000)) > max(len(text[:100_000]), 100):
        raise InputError(f"{name}: this is not a transcript, a table or a document. Move it away.")
    return tidy(text)


def tidy(text: str) -> str:
    if " " * 9 in text:  # long runs make patterns backtrack
        text = re.sub(" {9,}", " " * 8, text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        text = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return _LINE_END.sub(
        "\n", _INVISIBLE.sub("", text.replace("\r\r\n", "\n").replace("\r\n", "\n"))
    )


def read_grids(name: str, data: bytes) -> list[tuple[str, list[Grid]]]:
    """Each sheet's name for messages, and the ways that it could be cut into cells."""
    if not limits.is_zip(data):
        return [(name, delimited(read_text(name, data)))]
    sheets = read_workbook(name, data)
    return [
        (name if len(sheets) == 1 else f"{name}[{title}]", [sheet])
        for title, sheet in sheets.items()
    ]


def delimited(text: str) -> list[Grid]:
    return [Delimited(text, delimiter) for delimiter in _DELIMITERS]


def read_workbook(name: str, data: bytes) -> dict[str, Sheet]:
    import openpyxl

    limits.open_zip(name, data).close()
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            load = partial(openpyxl.load_workbook, io.BytesIO(data), read_only=True)
            results = cache(lambda: load(data_only=True))
            return {
                sheet.title: _read_sheet(sheet, lambda title: results()[title])
                for sheet in load().worksheets
            }
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{name}: this is not a readable workbook. Save it as XLSX.") from None


def _read_sheet(sheet: Any, results_of: Callable[[str], Any]) -> Sheet:
    """A spreadsheet takes speech that opens with `-` or `=` for a formula, which has no result."""
    rows = _values(sheet)
    if any(str(cell).startswith(("=", "<openpyxl")) for row in rows for cell in row):
        rows = [
            list(map(_result, *pair, strict=False))
            for pair in zip(rows, _values(results_of(sheet.title)), strict=False)
        ]
    return Sheet([(line, list(map(_shown, row))) for line, row in enumerate(rows, start=1) if row])


def _result(typed: object, result: object) -> object:
    is_speech = isinstance(typed, str) and "(" not in typed.partition(" ")[0] and " " in typed
    return (
        typed[1:] if isinstance(typed, str) and is_speech and result in (None, "#NAME?") else result
    )


def _values(sheet: Any) -> list[Any]:
    sheet.reset_dimensions()  # some programs declare too few rows
    return [row[:_WIDEST_SHEET] for row in sheet.iter_rows(values_only=True)]


def _shown(value: object) -> str:
    """A cell as the person who typed it sees it."""
    match value:
        case None:
            return ""
        case datetime.datetime() if value.year > 1904:
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case datetime.datetime() | datetime.time():
            seconds = value.hour * 3600 + value.minute * 60 + value.second + value.microsecond / 1e6
            return _clock(seconds)
        case datetime.timedelta():
            return _clock(value.total_seconds())
        case float() if value.is_integer():
            return str(int(value))
        case _:
            return tidy(str(value)).strip()


def _clock(seconds: float) -> str:
    return f"{int(seconds // 3600)}:{int(seconds % 3600 // 60):02}:{seconds % 60:06.3f}"
