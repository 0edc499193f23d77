"""Step 2: the risk screen, whose flags outlive whatever fails after it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from ..schema.session import SessionInfo, Turn
from ..schema.settings import TriageSettings
from ..schema.text import Span
from ..schema.triage import Flag, RiskReading
from ..triage.assessment import add_assessments
from ..triage.flags import session_flags, spoken_flags


def flags_of(
    readings: Sequence[RiskReading],
    spoken: Sequence[Turn],
    shown: Sequence[Turn],
    info: SessionInfo,
    settings: TriageSettings,
) -> list[Flag]:
    """`spoken` are the turns that were read; quotes come from `shown`, their de-identified form."""
    flags = []
    for flag, reading in spoken_flags(readings, spoken, settings):
        if shown:
            flag.quote = _same_words(
                spoken[reading.turn].text, reading.span, shown[reading.turn].text
            )
        flags.append(flag)
    add_assessments(flags, readings, spoken)
    return [*flags, *session_flags(spoken, info)]


def _same_words(original: str, span: Span, edited: str) -> str:
    """The part of `edited` that stands where `span` does in `original`."""
    if original == edited:
        return original[slice(*span)]
    first, last = (len(original[:offset].split()) for offset in span)
    after = edited.split()
    kept: list[str] = []
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, original.split(), after
    ).get_opcodes():
        if change == "equal":
            kept += after[new_start:new_end][max(first - start, 0) : max(last - start, 0)]
        elif start < last and end > first:
            kept += after[new_start:new_end]
    return " ".join(kept)
