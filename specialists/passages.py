"""What each kind of specialist reads of a session."""

import re
from collections.abc import Iterator, Sequence

from ..schema.labels import Role
from ..schema.session import Turn
from ..schema.text import Span, is_backchannel, sentence_spans
from .windows import Passage

RISK_WORDS = 30
_RISK_OVERLAP_WORDS = 10
_RISK_LEAD_IN_WORDS = 12
_LEAD_IN_WORDS = 20


def last_words(text: str, count: int) -> list[str]:
    return text.rsplit(maxsplit=count)[-count:]


def turn_passage(turns: Sequence[Turn], index: int) -> Passage:
    """A turn after the last words before it, each speaker's marked by role.

    A therapist's turn stands alone: on AnnoMI, context made its coding slower and less accurate.
    """
    if turns[index].role is Role.THERAPIST:
        return Passage("", turns[index].text)
    lead_in: list[str] = []
    for earlier in reversed(turns[max(0, index - 3) : index]):
        if (room := _LEAD_IN_WORDS - len(lead_in)) > 1:
            mark = "#" if earlier.role is Role.THERAPIST else "@"
            lead_in = [mark, *last_words(earlier.text, room), *lead_in]
    return Passage(" ".join(lead_in), turns[index].text)


def risk_passages(turns: Sequence[Turn]) -> Iterator[tuple[Turn, Span, Passage]]:
    """Every word of every turn, a few sentences at a time, after the words before. No roles."""
    heard: list[str] = []
    for turn in turns:
        tokens = list(re.finditer(r"\S+", turn.text))
        said = [token[0] for token in tokens]
        sentence_ends = {end for _, end in sentence_spans(turn.text) if turn.text[end - 1] in ".?!"}
        for first, last in _risk_ranges([token.end() in sentence_ends for token in tokens]):
            # A turn's opening may answer a long screening question.
            before = said[max(0, first - _RISK_LEAD_IN_WORDS) : first] if first else heard
            span = tokens[first].start(), tokens[last - 1].end()
            yield turn, span, Passage(" ".join(before), " ".join(said[first:last]))
        # A listener's "mm-hmm" must not hide what was said before it.
        keep = heard if is_backchannel(turn.text) else []
        heard = (keep + said)[-RISK_WORDS:]


def _risk_ranges(ends_sentence: list[bool]) -> Iterator[tuple[int, int]]:
    """Ranges of words that end with a sentence where they can, and otherwise overlap."""
    first = 0
    while len(ends_sentence) - first > RISK_WORDS:
        limit = first + RISK_WORDS
        clean = next((at for at in range(limit, first + 5, -1) if ends_sentence[at - 1]), None)
        yield first, clean or limit
        first = clean or limit - _RISK_OVERLAP_WORDS
    if ends_sentence:
        yield first, len(ends_sentence)
