"""The text of a document: Markdown, plain text, DOCX, PDF, RTF or HTML."""

import html
import io
import logging
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any

from ..schema.errors import InputError
from . import limits
from .files import File, read_file
from .grids import read_text, tidy

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}tab": "\t", f"{_WORD}noBreakHyphen": "-"}
_NOTES = re.compile(r"word/(?:comments|footnotes|endnotes)\.xml")
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|meta|body|table|div|h1|p)\b", re.I
)
_MOST_UNCLOSED = 10
"""Each one costs a pass over the rest of the file."""


@dataclass(frozen=True)
class Block:
    """A paragraph of a Word document, or a row of one of its tables."""

    cells: list[str]
    heading_level: int = 0

    @property
    def text(self) -> str:
        return "\t".join(self.cells)


def read_document(path: File) -> str:
    """Headings become `#` lines, where the format marks them."""
    data = read_file(path)
    if limits.is_zip(data):
        blocks = word_blocks(path.name, data)
        text = "\n\n".join(f"{'#' * each.heading_level} {each.text}".strip() for each in blocks)
    else:
        text = plain_text(path.name, data)
    if not text.strip():
        raise InputError(f"{path.name}: the document has no text. Save it again, as DOCX or text.")
    return text


def plain_text(name: str, data: bytes) -> str:
    """The text of anything but a DOCX."""
    if data.startswith(b"%PDF"):
        return _pdf_text(name, data)
    text = read_text(name, data)
    if text.startswith("{\\rtf"):
        from striprtf.striprtf import rtf_to_text

        return tidy(rtf_to_text(text, errors="replace"))
    return html_text(text) if _HTML.match(text) else text


def html_text(markup: str) -> str:
    """A tag or comment that never closes is text: the parser would drop all that follows it."""
    parser = _HtmlText()
    parser.feed(markup)
    for _ in range(_MOST_UNCLOSED):
        parser.reread_as_text("^<")
    parser.reread_as_text("<")
    parser.close()
    return tidy("".join(parser.pieces))


def word_blocks(name: str, data: bytes) -> list[Block]:
    """In reading order, with tracked changes accepted."""
    import docx

    limits.open_zip(name, data).close()
    try:
        document = docx.Document(io.BytesIO(data))
        levels = {style.style_id: _heading_level(style.name or "") for style in document.styles}
        return list(_blocks(document.element.body, levels))
    except Exception:  # python-docx passes on whatever its zip and XML readers raise
        raise InputError(f"{name}: this is not a readable document. Save it as DOCX.") from None


def word_notes(data: bytes) -> list[str]:
    """The comments and footnotes of a DOCX that `word_blocks` has read."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.namelist() if _NOTES.fullmatch(part)]
        return [line for part in parts for line in office_lines(archive.read(part))]


def office_lines(xml: bytes) -> list[str]:
    """The paragraphs of any office program's XML, whole or damaged."""
    broken = re.sub(
        r"</(?:\w+:p|si)>|<\w+:(?:br|line-break)\b[^<>]*>", "\n", xml.decode(errors="replace")
    )
    spaced = re.sub(r"<\w+:(?:tab|s)\b[^<>]*>", " ", broken)
    text = tidy(html.unescape(re.sub(r"<[^<>]*>", "", spaced)))
    return [line.strip() for line in text.split("\n") if line.strip()]


def _heading_level(style: str) -> int:
    match = re.fullmatch(r"heading (\d)|title", style.lower())
    return int(match[1] or 1) if match else 0


def _blocks(parent: Any, levels: dict[str, int]) -> Iterator[Block]:
    for element in parent:
        if element.tag == f"{_WORD}p":
            yield Block([_paragraph_text(element)], levels.get(element.style, 0))
        elif element.tag == f"{_WORD}tr":
            cells = [list(_blocks(cell, levels)) for cell in element.iterchildren(f"{_WORD}tc")]
            yield Block(["\n".join(block.text for block in cell).strip() for cell in cells])
        else:
            yield from _blocks(element, levels)


def _paragraph_text(paragraph: Any) -> str:
    # `paragraph.text` would leave out tracked insertions and content controls.
    nodes = (node for run in paragraph.iter(f"{_WORD}r") for node in run)
    texts = (node.text if node.tag == f"{_WORD}t" else _MARKS.get(node.tag) for node in nodes)
    return tidy("".join(filter(None, texts)))


def _pdf_text(name: str, data: bytes) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings can quote the file
    try:
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        limits.check_count(name, len(pages), limits.PDF_PAGES, "pages")
        text = "\n".join(page.extract_text() for page in pages)
    except InputError:
        raise
    except Exception:  # a damaged PDF can raise nearly anything
        raise InputError(f"{name}: the PDF is damaged or locked. Save it as DOCX.") from None
    if not text.strip():
        raise InputError(f"{name}: the PDF is a scan, with no text. Run it through OCR first.")
    return tidy(text)


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = self._in_cell = False

    def reread_as_text(self, brackets: str) -> None:
        """Go on with what the parser has held back, with these `brackets` escaped."""
        if "<" in (held_back := self.rawdata):
            self.reset()
            self.feed(re.sub(brackets, "&lt;", held_back))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("style", "script", "title")
        self._in_cell = tag in ("td", "th") or (self._in_cell and tag != "tr")
        if self._in_cell:  # a row stays on one line
            self.pieces.append(" " if tag in ("p", "br", "div") else "")
        elif re.fullmatch(r"h\d", tag):
            self.pieces.append(f"\n{'#' * int(tag[1])} ")
        elif tag in ("p", "br", "div", "li", "tr"):
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag in ("td", "th"):
            self.pieces.append("\t")
            self._in_cell = False

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.pieces.append(data.replace("\n", " "))
