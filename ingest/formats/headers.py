"""Exports that put the speaker on a line of their own, above what was said."""

import re
from collections import Counter
from collections.abc import Sequence

from ...schema.text import words
from ..deidentify.lexicon import Sort, fold, sort_of
from ..labels import is_anonymous
from ..speech import CLOCK, parse_seconds
from .remarks import FIRST_PERSON, Numbered, may_disclose
from .speakers import Line, is_name

BARE_TIME = re.compile(rf"[#* ]*({CLOCK})[* ]*(?:\{{#.*\}})?")
_NAME = r"(?P<name>[^\s:|]{1,30}(?: [^\s:|]{1,30}){0,6}?)"
_TIME = rf"[\[(]?(?P<time>{CLOCK})[\])]?"
_GAP = r"(?P<gap>\s+(?:[-–|•] )?)"
_SHAPES = re.compile(_NAME + _GAP + _TIME), re.compile(_TIME + _GAP + _NAME)
_LONGEST = 120
_WORDED = re.compile(
    rf"(?:([^:]{{1,60}}?) )??(?:(\d+) hours? )?(\d+) minutes?(?: (\d+) seconds?)? ?(?:{CLOCK})?"
)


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


def with_clock_times(lines: list[Numbered]) -> list[Numbered]:
    """The Teams pane words each time for screen readers, under the name or after it, or both."""
    matches = [_WORDED.fullmatch(text) for _, text in lines]
    if sum(bool(match and match[4]) for match in matches) < 2:
        return lines
    texts = ["", *(text for _, text in lines), ""]
    for at, match in enumerate(matches, start=1):
        name = (match[1] or texts[at - 1]) if match else ""
        if match and ":" not in name and is_name(name) and is_person(name):
            is_repeat = texts[at - 2] == match[1] or BARE_TIME.fullmatch(texts[at + 1])
            clock = ":".join(match.groups("0")[1:])
            texts[at] = "" if is_repeat else f"{match[1] or ''}  {clock}".strip()
    return [(number, text) for (number, _), text in zip(lines, texts[1:-1], strict=True) if text]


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
