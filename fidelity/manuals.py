"""Treatment manuals as lists of elements: the bundled ones, and a clinic's own."""

import itertools
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..schema.base import Record
from ..schema.errors import InputError
from ..schema.files import load_yaml
from ..schema.labels import Skill
from ..schema.text import words

BUNDLED = ("mi", "cbt")
_ENOUGH_ELEMENTS = 3
_LONGEST_NAME_WORDS = 10
_BRIEF_WORDS = 40
_HEADING = re.compile(r"^ {0,3}(?P<depth>#{1,6})[ \t]+(?P<name>.*\w.*?)[ \t#]*$", re.MULTILINE)
_CHAPTER = re.compile(
    r"^[ \t#]*(?P<unit>[a-z]+)[ \t]+(?P<number>\d+)[ \t]*[:.–—-][ \t]*"
    r"(?P<name>\w.{0,100})$",
    re.MULTILINE | re.IGNORECASE,
)
_BARE_HEADING = re.compile(r"^[A-Z][^\n.!?,;]{2,60}$(?=\n+[A-Z][^\n]{40})", re.MULTILINE)
_NUMBERED = re.compile(r"^\d+[.)][ \t]+", re.MULTILINE)
_BULLET = re.compile(r"^[-*+•][ \t]+", re.MULTILINE)
_NAME_END = re.compile(r"[:.](?:\s|$)|\s[–—-]\s|\n")
_NOT_AN_ELEMENT = re.compile(
    r"(?:introduction|overview|background|purpose|preface|foreword|(?:table of )?contents)"
    r"(?:$| to | of )|about this|acknowledge?ments|references|bibliography|appendix|glossary"
    r"|(?:further|suggested|supplemental) reading|(?:using )?supervision$",
    re.IGNORECASE,
)


class ManualElement(Record):
    name: str
    description: str
    also_called: str | None = None
    """A regular expression for its names in other manuals."""
    example: str | None = None
    shown_by: list[str] = []
    """The skills and codes that show it. Without any, it is matched by meaning."""
    fits: list[str] = []
    """Its places, the best first: `start`, `end`, `story` (the client's longest turn) or a code."""


class Manual(Record):
    name: str
    overview: str = ""
    elements: list[ManualElement]

    @property
    def text(self) -> str:
        parts = (f"{one.name}. {one.description} {one.example or ''}" for one in self.elements)
        return " ".join([self.overview, *parts])


_EMPATHY = ManualElement(
    name="Empathy",
    description="",
    also_called="empath|validat|normali[sz]",
    example="That sounds hard, and it makes sense that you feel that way.",
    shown_by=[Skill.EMPATHETIC, Skill.VALIDATING, Skill.SUPPORTIVE],
)


@cache
def bundled_manual(name: str) -> Manual:
    return load_yaml(Manual, Path(__file__).parent / "bundled" / f"{name}.yaml")


def recognised(element: ManualElement) -> ManualElement:
    """A clinic's "Agree an agenda" is the bundled "Agenda", and borrows its skills and example."""
    known = [*(one for name in ("cbt", "mi") for one in bundled_manual(name).elements), _EMPATHY]
    is_brief = len(words(element.description)) <= _BRIEF_WORDS
    for text in (element.name, element.description if is_brief else ""):
        for one in known:
            if one.also_called and re.search(one.also_called, text, re.IGNORECASE):
                borrowed = one.model_dump(include={"shown_by", "fits", "example"})
                return element.model_copy(update=borrowed)
    return element


def parse_manual(name: str, text: str) -> Manual:
    """Its elements are its headings or chapters; failing those, its list items or paragraphs."""
    text = "\n".join(line.rstrip() for line in text.replace("**", "").lstrip("\ufeff").splitlines())
    outlines = [
        [element for element in outline if _is_element(element)] for outline in _outlines(text)
    ]
    elements = next(
        (outline for outline in outlines if len(outline) >= _ENOUGH_ELEMENTS),
        max(outlines, key=len),
    )
    if not elements:
        raise InputError(
            f"{name}: found no text to use as a manual. "
            "Give each thing that a session should contain a heading and a few lines."
        )
    return Manual(name=name, elements=elements)


def _outlines(text: str) -> Iterator[list[ManualElement]]:
    """Each way of dividing `text`, the likeliest first."""
    headings = list(_HEADING.finditer(text))
    for depth in sorted({len(heading["depth"]) for heading in headings}):
        enclosing = [heading for heading in headings if len(heading["depth"]) <= depth]
        yield [
            _element(heading["name"], body)
            for heading, body in _bodies(text, enclosing)
            if len(heading["depth"]) == depth
        ]
    for unit in ("module", "chapter", "session", "step"):
        yield [_element(title["name"], body) for title, body in _bodies(text, _titles(text, unit))]
    prose = _HEADING.sub("", text)
    for marker in (_NUMBERED, _BULLET):
        yield [_item(item) for item in marker.split(prose)[1:]]
    # A PDF's text keeps no markup: a heading is then a short line above a longer one.
    titles = list(_BARE_HEADING.finditer(prose))
    yield [_element(title[0], body) for title, body in _bodies(prose, titles)]
    yield [_item(paragraph) for paragraph in re.split(r"\n{2,}", prose)]
    yield [_item(line) for line in prose.splitlines()]


def _titles(text: str, unit: str) -> list[re.Match[str]]:
    """Contents pages and cross-references repeat a title: the real one has the most under it."""
    titles = [title for title in _CHAPTER.finditer(text) if title["unit"].lower() == unit]
    by_length = sorted(_bodies(text, titles), key=lambda pair: len(pair[1]))
    longest = {title["number"]: title for title, _ in by_length}
    return sorted(longest.values(), key=re.Match.start)


def _bodies(text: str, headings: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], str]]:
    for heading, following in itertools.pairwise([*headings, None]):
        if heading:
            yield heading, text[heading.end() : following.start() if following else None]


def _item(item: str) -> ManualElement:
    """A list item or paragraph is named by its opening words."""
    return _element(_NAME_END.split(item.strip(), maxsplit=1)[0], item)


def _element(name: str, body: str) -> ManualElement:
    tokens = re.sub(r"^\d+(?:\.\d+)*[.)]?\s+", "", name.strip(" \t*_:")).split()
    cut = "…" if len(tokens) > _LONGEST_NAME_WORDS else ""
    description = " ".join(body.replace("#", " ").split())
    return ManualElement(name=" ".join(tokens[:_LONGEST_NAME_WORDS]) + cut, description=description)


def _is_element(element: ManualElement) -> bool:
    return bool(words(element.name)) and not _NOT_AN_ELEMENT.match(element.name)
