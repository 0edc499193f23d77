"""Whatever words can be had from a file that could not be read, so that they are still screened."""

import contextlib
import json
import re
from collections.abc import Iterable, Iterator

from ..schema.errors import InputError
from ..schema.labels import Role
from ..schema.session import Turn
from . import limits
from .documents import office_lines, plain_text, word_blocks
from .formats.remarks import may_disclose
from .formats.speakers import cut_line
from .grids import read_workbook
from .labels import is_anonymous, stated_role
from .speech import Utterance, to_turns
from .tables import Table

_JSON_TEXT = re.compile(r'"(?:text|content|utterance|transcript|message)"\s*:\s*"((?:[^"\\]|\\.)*)')
_OFFICE_TEXT = frozenset({"content.xml", "word/document.xml", "xl/sharedStrings.xml"})
_PROSE = re.compile(r"(?:[\w'’,.?!:;-]{1,30} ){2,}[\w'’,.?!]{1,30}")
_CELL = re.compile(r'\s*"?([^,;|\t"]{0,30})"?[,;|\t]')
_TRAILING_NUMBERS = re.compile(r'(?:[,;|\t]"?[\d.:]{0,15}"?){1,6}$')
_CONSENT_COLUMN = re.compile(r'(?:^|[,;|\t])"?[\w ]{0,12}consent[\w ?]{0,20}"?(?:[,;|\t]|$)', re.I)


def salvage_table(table: Table) -> list[Turn]:
    """From rows that were refused, with any speech that slipped into a neighbouring cell."""
    if "consent" not in table.headings and any("consent" in column for column in table.columns):
        return []
    utterances = [Utterance("", " ".join(cells), line=line) for line, cells in table.above]
    for row in table.rows:
        others = (cell for column, cell in row.cells.items() if column != "text")
        slipped = [cell for cell in others if cell.count(" ") > 2 or may_disclose(cell)]
        speaker = "" if row["speaker"] in slipped else row["role"] or row["speaker"]
        utterances.append(Utterance(speaker, " ".join([row["text"], *slipped]), line=row.line))
    return within_limits(utterances)


def salvage_file(name: str, data: bytes) -> list[Turn]:
    """A turn for each line with letters; none from a table that records consent."""
    lines = _lines(name, data)
    if any(_CONSENT_COLUMN.search(line) and len(line.split()) < 15 for line in lines[:5]):
        return []
    return within_limits(_utterances(lines))


def within_limits(utterances: Iterable[Utterance]) -> list[Turn]:
    kept, room = [], limits.SALVAGED_CHARACTERS
    for utterance in utterances:
        utterance.text = utterance.text[:room]
        kept.append(utterance)
        if (room := room - len(utterance.text) - 20) <= 0:
            break
    return to_turns(kept)


def _lines(name: str, data: bytes) -> list[str]:
    if limits.is_zip(data):
        with contextlib.suppress(InputError):
            return [block.text for block in word_blocks(name, data)]
        with contextlib.suppress(InputError):
            sheets = read_workbook(name, data).values()
            return ["\t".join(cells) for sheet in sheets for _, cells in sheet.cells]
        with contextlib.suppress(Exception), limits.open_zip(name, data) as archive:
            parts = _OFFICE_TEXT.intersection(archive.namelist())
            return [line for part in parts for line in office_lines(archive.read(part))]
        return []
    try:
        text = plain_text(name, data)
    except InputError:
        # Damage in one place leaves the rest readable.
        text = data[: limits.MEGABYTE].replace(b"\0", b"").decode(errors="replace")
        return _PROSE.findall(re.sub("(?<=[a-zI])\ufffd(?=[a-z])", "'", text))
    if said := _JSON_TEXT.findall(text):
        return list(map(_unescaped, said))
    return text[: 2 * limits.SALVAGED_CHARACTERS].split("\n")


def _unescaped(said: str) -> str:
    try:
        return json.loads(f'"{said}"', strict=False)
    except ValueError:
        return said


def _utterances(lines: Iterable[str]) -> Iterator[Utterance]:
    for number, text in enumerate(lines, start=1):
        line, cell = cut_line(text), _CELL.match(text)
        speaker = ""
        if line.label and is_anonymous(line.label):
            speaker, text = line.label, line.speech
        elif cell and is_anonymous(cell[1]) and stated_role(cell[1]) is not Role.UNKNOWN:
            speaker, text = cell[1], text[cell.end() :]
        if re.search(r"[^\W\d_]{2}", text):
            yield Utterance(speaker, _TRAILING_NUMBERS.sub("", text).strip('" '), line=number)
