"""A turn as words, each with what its spelling and its place suggest."""

import re
from dataclasses import dataclass
from enum import StrEnum

from . import vocabulary as known
from .lexicon import Sort, fold, listed, sort_of

_WORD = re.compile(r"(?<![\w'’])['‘_]*([^\W\d_]+(?:['’][^\W\d_]+)*)(_?\d+)?(?!_*[^\W_])")
_ENDING = re.compile(r"['’](?:s|ll|d)$", re.I)
_NUMBERED = known.MONTHS | known.STREET_NAMES | known.SHOUTED
_SENTENCE_BREAK = re.compile(r"[.?!…:\"“—\[\]]|-\s|\s-")


class Kind(StrEnum):
    NAME = "NAME"
    PLACE = "PLACE"
    ORG = "ORG"
    ADDRESS = "ADDRESS"
    PHONE = "PHONE"
    EMAIL = "EMAIL"
    URL = "URL"
    ID = "ID"
    DATE = "DATE"


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    kind: Kind


@dataclass(slots=True)
class Token:
    key: str
    sort: Sort
    start: int = 0
    end: int = 0
    gap: str = "."
    """What stands between the word before and this one."""
    capital: bool = False
    opens: bool = True
    """Whether it starts a sentence, where a capital says nothing."""
    possessive: bool = False
    kind: Kind | None = None

    @property
    def marked(self) -> bool:
        """Whether the writer chose to give it a capital."""
        return self.capital and not self.opens

    @property
    def joined(self) -> bool:
        """Whether it could continue a name that the word before began."""
        return self.gap in (" ", "-")


_EDGE = Token("", Sort.KEPT)


class Words:
    """The words of one turn. Past either end there is an empty word, so rules need no bounds."""

    def __init__(self, text: str) -> None:
        self.tokens: list[Token] = []
        end, has_lower_case = 0, not text.isupper()
        for match in _WORD.finditer(text):
            word = _ENDING.sub("", match[1])
            gap, key, before = text[end : match.start(1)], fold(word), self[len(self.tokens) - 1]
            if match[2] and (key not in listed("frequent_given") or key in _NUMBERED):
                continue  # PHQ9 and B12 are codes, but Sarah1 is Sarah
            if gap == ". " and (before.key in known.TITLES | {"st"} or _is_initial(before)):
                gap = " "
            is_given = (
                has_lower_case and key in listed("frequent_given") and key not in known.SHOUTED
            )
            is_surname = before.sort is Sort.NAME and gap == " " and key in known.WORD_SURNAMES
            self.tokens.append(
                Token(
                    key,
                    sort_of(key),
                    match.start(1),
                    match.start(1) + len(word),
                    gap if end else ".",
                    capital=word[0].isupper()
                    and (len(word) == 1 or is_given or is_surname or not word.isupper()),
                    opens=not end or bool(_SENTENCE_BREAK.search(gap)),
                    possessive=word != match[1],
                )
            )
            end = match.end()
        if _is_title_case(self.tokens):
            for token in self.tokens:
                token.capital = False
        self.cased = any(token.capital for token in self.tokens) and bool(
            re.search(r"[.,?!]", text)
        )
        """Whether a name could be expected to have its capital."""

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else _EDGE

    def before(self, at: int, count: int = 4) -> str:
        """The words that lead up to `at`, folded."""
        return " ".join(token.key for token in self.tokens[max(0, at - count) : at])

    def mark(self, start: int, stop: int, kind: Kind) -> None:
        for token in self.tokens[start:stop]:
            token.kind = kind

    def found(self) -> list[Found]:
        """Neighbours of one kind are one identifier."""
        spans: list[Found] = []
        for at, token in enumerate(self.tokens):
            before = self[at - 1]
            if token.kind and token.kind is before.kind and token.joined and not before.possessive:
                spans[-1] = Found(spans[-1].start, token.end, token.kind)
            elif token.kind:
                spans.append(Found(token.start, token.end, token.kind))
        return spans


def _is_initial(token: Token) -> bool:
    return len(token.key) == 1 and token.capital and token.key != "i"


def _is_title_case(tokens: list[Token]) -> bool:
    """Where Every Word Has A Capital, none is a sign of a name."""
    grammar = [t for t in tokens if t.key in known.FUNCTION and t.key != "i" and not t.opens]
    return len(tokens) > 3 and 2 * sum(token.capital for token in grammar) > len(grammar)
