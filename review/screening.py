"""Step 2: the risk screen, whose flags outlive whatever fails after it."""

import re
from collections.abc import Sequence

from ..ingest.manner import seem_swapped
from ..schema.labels import RiskKind, Role
from ..schema.session import SessionInfo, Turn
from ..schema.settings import TriageSettings
from ..schema.text import Span
from ..schema.triage import Flag, RiskReading
from ..triage.assessment import add_assessments
from ..triage.flags import session_flags, spoken_flags

_PLACEHOLDER = re.compile(r"(\[[A-Z]+_\d+])")


def flags_of(
    readings: Sequence[RiskReading],
    spoken: Sequence[Turn],
    shown: Sequence[Turn],
    info: SessionInfo,
    settings: TriageSettings,
) -> list[Flag]:
    """`spoken` are the turns that were read; quotes come from `shown`, their de-identified form."""
    flags = []
    for flag, reading in raised_flags(readings, spoken, settings):
        if shown:
            flag.quote = _same_words(
                spoken[reading.turn].text, reading.span, shown[reading.turn].text
            )
        flags.append(flag)
    add_assessments(flags, readings, spoken)
    return [*flags, *session_flags(spoken, info)]


def raised_flags(
    readings: Sequence[RiskReading], turns: Sequence[Turn], settings: TriageSettings
) -> list[tuple[Flag, RiskReading]]:
    """A client's harsh remark is conduct only if the rest suggests that they are the therapist.

    The remarks are left out of that test, since an insult says "you" whoever makes it.
    """
    found = spoken_flags(readings, turns, settings)
    remarks = {flag.turn for flag, _ in found if flag.kind is RiskKind.CONDUCT}
    if not remarks or seem_swapped([turn for turn in turns if turn.id not in remarks]):
        return found
    return [
        (flag, reading)
        for flag, reading in found
        if flag.kind is not RiskKind.CONDUCT or turns[reading.turn].role is not Role.CLIENT
    ]


def _same_words(original: str, span: Span, edited: str) -> str:
    """The part of `edited` that stands where `span` does in `original`."""
    start, end = span
    pieces, quote, at = _PLACEHOLDER.split(edited), "", 0
    for placeholder, kept in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        found = original.find(kept, at + bool(placeholder))
        if found < 0:
            return edited
        is_last = not kept and edited.endswith(placeholder)
        if at < end and (start < found or is_last):
            quote += placeholder
        quote += kept[max(start - found, 0) : max(end - found, 0)]
        at = found + len(kept)
    return quote.strip()
