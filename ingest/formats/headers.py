"""Exports that put the speaker on a line of their own, above what was said."""

import re
from collections import Counter
from collections.abc import Sequence

from ...schema.text import words
from ..deidentify.lexicon import Sort, fold, sort_of
from ..labels import is_anonymous
from ..speech import CLOCK, parse_seconds
from .remarks import FIRST_PERSON, may_disclose
from .speakers import Line, is_name

BARE_TIME = re.compile(rf"[#* ]*({CLOCK})[* ]*(?:\{{#.*\}})?")
_NAME = r"(?P<name>[^\s:|]{1,30}(?: [^\s:|]{1,30}){0,6}?)"
_TIME = rf"[\[(]?(?P<time>{CLOCK})[\])]?"
_GAP = r"(?P<gap>\s+(?:[-–|•] )?)"
_SHAPES = re.compile(_NAME + _GAP + _TIME), re.compile(_TIME + _GAP + _NAME)
_LONGEST = 120


def find_headers(texts: Sequence[str]) -> dict[int, Line]:
    """By their place among `texts`. A bare time is a header without a speaker."""
    short = {at: text for at, text in enumerate(texts) if len(text) < _LONGEST}
    headers = max((_timed(shape, short) for shape in _SHAPES), key=len)
    labels = {at: text.strip("#* ") for at, text in short.items()}
    counts = Counter(labels.values())
    for at, label in labels.items():
        if at not in headers and label[-1:].isalnum() and is_name(label):
            is_role = len(label) > 4 and is_anonymous(label)
            if is_role or (counts[label] >= max(2, len(texts) / 20) and is_person(label)):
                headers[at] = Line(label, "", texts[at])
    bare = {at: match[1] for at, text in short.items() if (match := BARE_TIME.fullmatch(text))}
    if len(headers) >= len(bare) / 2:
        headers |= {at: Line("", "", "", parse_seconds(stamp)) for at, stamp in bare.items()}
    return headers


def _timed(shape: re.Pattern[str], texts: dict[int, str]) -> dict[int, Line]:
    matches = {at: match for at, text in texts.items() if (match := shape.fullmatch(text))}
    counts = Counter(match["name"] for match in matches.values())

    def is_header(name: str, gap: str) -> bool:
        # After one space, as copying from a page leaves it, "see you at 10:30" would pass too.
        if gap == " " or shape is _SHAPES[1]:
            return is_name(name) and (is_anonymous(name) or (counts[name] > 1 and is_person(name)))
        said = words(name)
        is_short = len(said) < 4 and FIRST_PERSON.isdisjoint(said) and not may_disclose(name)
        return counts[name] > 1 or is_name(name) or is_short

    return {
        at: Line(match["name"], "", match[0], parse_seconds(match["time"]))
        for at, match in matches.items()
        if is_header(match["name"], match["gap"])
    }


def is_person(label: str) -> bool:
    """`Dana` and `Will Baker`, but not `Yeah` or `Exactly`."""
    sorts = [sort_of(fold(word)) for word in words(label)]
    return (
        Sort.NAME in sorts or Sort.FOREIGN in sorts or (len(sorts) > 1 and Sort.KEPT not in sorts)
    )
