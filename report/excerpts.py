"""The lines that a page quotes. They come from the turns, so that no writer can misquote."""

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
_NEEDS_WHAT_CAME_BEFORE = (
    EvidenceKind.REFLECTION,
    EvidenceKind.EMPATHY,
    EvidenceKind.CONFRONTATION,
    EvidenceKind.ADVICE,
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
    return Excerpt(turn, _ending(before, around), quote, _opening(after, around))


def flag_excerpts(flag: Flag, turns: Sequence[Turn]) -> list[Excerpt]:
    """What led to the flagged words, the words, and what the therapist said next."""
    if flag.turn is None or flag.turn >= len(turns):
        return []
    turn = turns[flag.turn]
    following = replies(turns, turn.id, 1) if turn.role is Role.CLIENT else []
    return [
        *_lead_in(turns, turn.id),
        focused(turn, flag.quote, _FLAG_CONTEXT_WORDS),
        *map(_context, following or turns[turn.id + 1 : turn.id + 2]),
    ]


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
    return sorted(lines, key=lambda line: line.turn.id)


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
