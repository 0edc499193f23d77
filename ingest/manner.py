"""How each person speaks: a therapist of the other person, and a client of themselves."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..schema.labels import Role
from ..schema.session import Turn
from ..schema.text import unpunctuated

_FILLER = re.compile(r"\b(?:you know|thank you|i mean|i see|i hear|i wonder|i'm wondering)\b")
_OF_OTHER = re.compile(r"\b(?:you|your|yours|yourself|sounds? like|tell me)\b")
_OF_SELF = re.compile(r"\b(?:i|my|myself|(?<!tell )(?<!let )me)\b")
_SURE_Z = 2.0
_SURE_GAP = 0.2


@dataclass(frozen=True)
class _Manner:
    of_other: int
    of_self: int

    @property
    def cues(self) -> int:
        return self.of_other + self.of_self

    @property
    def share(self) -> float:
        """Of the cues, those that point to the other person; near a half when there are few."""
        return (self.of_other + 1) / (self.cues + 2)

    def is_clearly_above(self, rival: _Manner) -> bool:
        error = math.sqrt(sum(m.share * (1 - m.share) / (m.cues + 2) for m in (self, rival)))
        return self.share - rival.share >= max(_SURE_GAP, _SURE_Z * error)


def therapist_by_manner(turns: Sequence[Turn], labels: Sequence[str]) -> str | None:
    """The speaker who is clearly more turned to the others than anyone else is."""
    manners = {label: _manner(t for t in turns if t.speaker == label) for label in labels}
    if len(manners) == 1:
        return labels[0]
    # Someone who says only "mm-hm" is no rival, unless there is nobody else.
    least = 0.05 * sum(manner.cues for manner in manners.values())
    rivals = [label for label in labels if manners[label].cues >= least]
    first, second, *_ = sorted(
        rivals if len(rivals) > 1 else labels, key=lambda label: -manners[label].share
    )
    return first if manners[first].is_clearly_above(manners[second]) else None


def seem_swapped(turns: Sequence[Turn], *, clearly: bool = False) -> bool:
    """Whether the client speaks more like a therapist than the therapist does."""
    client, therapist = (
        _manner(turn for turn in turns if turn.role is role)
        for role in (Role.CLIENT, Role.THERAPIST)
    )
    return client.is_clearly_above(therapist) if clearly else client.share > therapist.share


def _manner(turns: Iterable[Turn]) -> _Manner:
    texts = [turn.text for turn in turns]
    said = _FILLER.sub("", unpunctuated(" ".join(texts)))
    questions = sum(text.endswith("?") for text in texts)
    return _Manner(len(_OF_OTHER.findall(said)) + questions, len(_OF_SELF.findall(said)))
