"""Who is the therapist: from the labels, from the user, or from how each person speaks."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..schema.errors import InputError
from ..schema.labels import Role
from ..schema.session import Session, Turn
from ..schema.text import unpunctuated
from .labels import is_anonymous, is_companion, label_words
from .speech import UNKNOWN_SPEAKER

# A therapist speaks of the other person, and a client of themselves. Fillers say neither.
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


def assign_roles(session: Session, therapist: str | None = None) -> Session:
    """Labels that give a role win. `therapist` is a label, or several joined by commas.

    Raises `InputError` where there is no way to tell.
    """
    roles = {turn.speaker: turn.role for turn in session.turns if turn.speaker != UNKNOWN_SPEAKER}
    stated = {turn.role for turn in session.turns}
    open_labels = [label for label, role in roles.items() if role is Role.UNKNOWN]
    therapists, notices = [], []
    if not roles and stated <= {Role.UNKNOWN}:
        raise InputError(
            f"{_name(session)}: the transcript does not say who is speaking. Add a speaker column "
            "or start each turn with 'Therapist:' or 'Client:', or review the recording instead."
        )
    if Role.THERAPIST not in stated and open_labels:
        therapists, notices = _find_therapists(session, open_labels, therapist)
    rest = Role.OTHER if Role.CLIENT in stated else Role.CLIENT
    found = {label: Role.THERAPIST if label in therapists else rest for label in open_labels}
    turns = [
        turn.model_copy(update={"role": found[turn.speaker]})
        if turn.role is Role.UNKNOWN and turn.speaker in found
        else turn
        for turn in session.turns
    ]
    return session.model_copy(update={"turns": turns, "notices": session.notices + notices})


def _find_therapists(
    session: Session, labels: Sequence[str], wanted: str | None
) -> tuple[list[str], list[str]]:
    """The therapists' labels, and what a reader should be told of how they were chosen."""
    if named := _matching(labels, wanted or ""):
        return named, []
    candidates = [label for label in labels if not is_companion(label)]
    has_client = any(turn.role is Role.CLIENT for turn in session.turns)
    if has_client and len(candidates) <= 1:
        return candidates, []
    if wanted:
        raise InputError(
            f"{_name(session)}: --therapist matches no single speaker. "
            f"Pass the label of {_choices(session, labels)}."
        )
    # An id such as "t2" or "1" says nothing about a label such as "Speaker 1".
    names = [label for label in labels if not is_anonymous(label)]
    if named := _matching(names, session.info.therapist_id or ""):
        return named, []
    label = _by_manner(session.turns, candidates or labels) if len(labels) > 1 else None
    if label is None:
        raise InputError(
            f"{_name(session)}: cannot tell who the therapist is. "
            f"Pass --therapist with the label of {_choices(session, labels)}."
        )
    return [label], [
        "Roles were inferred from how each person speaks: the therapist was taken to be "
        f"{_choices(session, [label])}. If that is wrong, review again with --therapist."
    ]


def _matching(labels: Sequence[str], wanted: str) -> list[str]:
    """The label that is `wanted`, or the only one that holds its words."""

    def tokens(label: str) -> set[str]:
        return {*label_words(label), *(str(int(n)) for n in re.findall(r"\d{1,9}", label))}

    exact = [label for label in labels if label.casefold() == wanted.strip().casefold()]
    partial = [label for label in labels if tokens(wanted) and tokens(wanted) <= tokens(label)]
    if len(found := exact or partial) == 1:
        return found
    names = wanted.split(",")
    return [label for name in names for label in _matching(labels, name)] if names[1:] else []


def _by_manner(turns: Sequence[Turn], labels: Sequence[str]) -> str | None:
    """The speaker who is clearly more turned to the others than anyone else is."""
    manners = {label: _manner(turns, label) for label in labels}
    if len(manners) == 1:
        return labels[0]
    # Someone who says only "mm-hm" is no rival, unless there is nobody else.
    least = 0.05 * sum(manner.cues for manner in manners.values())
    rivals = [label for label in labels if manners[label].cues >= least]
    first, second, *_ = sorted(
        rivals if len(rivals) > 1 else labels, key=lambda label: -manners[label].share
    )
    best, next_best = manners[first], manners[second]
    gap = best.share - next_best.share
    error = math.sqrt(sum(m.share * (1 - m.share) / (m.cues + 2) for m in (best, next_best)))
    return first if gap >= max(_SURE_GAP, _SURE_Z * error) else None


def _manner(turns: Sequence[Turn], label: str) -> _Manner:
    texts = [turn.text for turn in turns if turn.speaker == label]
    said = _FILLER.sub("", unpunctuated(" ".join(texts)))
    questions = sum(text.endswith("?") for text in texts)
    return _Manner(len(_OF_OTHER.findall(said)) + questions, len(_OF_SELF.findall(said)))


def _choices(session: Session, labels: Sequence[str]) -> str:
    """Speakers as a message may show them: a name is pointed to, never repeated."""

    def shown(label: str) -> str:
        turn = next(turn for turn in session.turns if turn.speaker == label)
        place = f"on line {turn.line}" if turn.line else f"in turn {turn.id}"
        return f"'{label}'" if is_anonymous(label) else f"the person who first speaks {place}"

    return " or ".join(map(shown, labels[:4]))


def _name(session: Session) -> str:
    return session.info.source or session.id
