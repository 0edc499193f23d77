"""The lines that a page quotes. They come from the turns, so that no writer can misquote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..schema.labels import Role
from ..schema.moments import replies
from ..schema.narrative import Claim, Evidence, EvidenceKind
from ..schema.session import Turn
from ..schema.triage import Flag

_AROUND_WORDS = 14
_CONTEXT_WORDS = 36
_FLAG_CONTEXT_WORDS = 60
_QUOTED_TURNS = 3
_REST_OF_SENTENCE = re.compile(r"[^.?!]{0,80}[.?!]")
_NEEDS_WHAT_CAME_BEFORE = (
    EvidenceKind.REFLECTION,
    EvidenceKind.EMPATHY,
    EvidenceKind.CONFRONTATION,
    EvidenceKind.ADVICE,
    EvidenceKind.RUPTURE,
    EvidenceKind.REPAIR,
    EvidenceKind.CONDUCT,
)


class Excerpt(NamedTuple):
    turn: Turn
    before: str
    focus: str = ""
    """The words that matter; empty in a line that is only context."""
    after: str = ""


def focused(turn: Turn, quote: str | None, around: int = _AROUND_WORDS) -> Excerpt:
    """The whole turn is the focus if `quote` is not in it."""
    if not quote or quote not in turn.text:
        return Excerpt(turn, "", turn.text)
    before, _, after = turn.text.partition(quote)
    if not quote.endswith((".", "?", "!")) and (rest := _REST_OF_SENTENCE.match(after)):
        quote, after = quote + rest[0], after[rest.end() :]
    return Excerpt(turn, _ending(before, around), quote, _opening(after, around))


def flag_excerpts(flag: Flag, turns: Sequence[Turn]) -> list[Excerpt]:
    """What led to the flagged words, the words, and what the therapist said next."""
    if flag.turn is None or flag.turn >= len(turns):
        return []
    turn = turns[flag.turn]
    answer = reply_to(turns, turn.id) if turn.role is Role.CLIENT else []
    return [
        *_lead_in(turns, turn.id),
        focused(turn, flag.quote, _FLAG_CONTEXT_WORDS),
        *(answer or map(_context, turns[turn.id + 1 : turn.id + 2])),
    ]


def reply_to(turns: Sequence[Turn], at: int) -> list[Excerpt]:
    return [_context(turn) for turn in replies(turns, at, 1)]


def claim_excerpts(claim: Claim, cited: Evidence | None, turns: Sequence[Turn]) -> list[Excerpt]:
    shown = [turns[at] for at in claim.turns[:_QUOTED_TURNS] if 0 <= at < len(turns)]
    if not shown:
        return []
    first, *others = shown
    quote = cited.quote if cited and cited.turns[:1] == [first.id] else None
    needs_context = cited is not None and cited.kind in _NEEDS_WHAT_CAME_BEFORE
    lines = [
        *(_lead_in(turns, first.id) if needs_context else ()),
        focused(first, quote) if quote else _context(first),
        *map(_context, others),
    ]
    if cited and cited.kind == EvidenceKind.UNASSESSED_ALERT and first.role is Role.CLIENT:
        lines += [] if others else reply_to(turns, first.id)
    return sorted(lines, key=lambda line: line.turn.id)


def gist(evidence: Evidence) -> str | None:
    return _opening(evidence.quote, _CONTEXT_WORDS) if evidence.quote else None


def _lead_in(turns: Sequence[Turn], at: int) -> list[Excerpt]:
    return [
        Excerpt(turn, _ending(turn.text, _CONTEXT_WORDS)) for turn in turns[max(at - 1, 0) : at]
    ]


def _context(turn: Turn) -> Excerpt:
    return Excerpt(turn, _opening(turn.text, _CONTEXT_WORDS))


def _opening(text: str, limit: int) -> str:
    tokens = text.split(" ")
    return text if len(tokens) <= limit + 4 else " ".join(tokens[:limit]) + " …"


def _ending(text: str, limit: int) -> str:
    tokens = text.split(" ")
    return text if len(tokens) <= limit + 4 else "… " + " ".join(tokens[-limit:])
