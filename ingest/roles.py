"""Who is the therapist: from the labels, from the user, or from how each person speaks."""

import re
from collections.abc import Sequence

from ..schema.errors import InputError
from ..schema.labels import Role
from ..schema.session import Session
from .labels import is_anonymous, is_companion, label_words
from .manner import seem_swapped, therapist_by_manner
from .speech import UNKNOWN_SPEAKER

_SWAPPED = (
    "As given, the speakers seem to be the wrong way round: the client talks like a therapist, and "
    "the therapist like a client. Unless they are swapped, the codes, the feedback and whether a "
    "risk was assessed may be about the wrong person. Every turn was still screened for risk."
)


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
    if _SWAPPED not in session.notices and seem_swapped(turns, clearly=True):
        notices.append(_SWAPPED)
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
    label = therapist_by_manner(session.turns, candidates or labels) if len(labels) > 1 else None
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


def _choices(session: Session, labels: Sequence[str]) -> str:
    """Speakers as a message may show them: a name is pointed to, never repeated."""

    def shown(label: str) -> str:
        turn = next(turn for turn in session.turns if turn.speaker == label)
        place = f"on line {turn.line}" if turn.line else f"in turn {turn.id}"
        return f"'{label}'" if is_anonymous(label) else f"the person who first speaks {place}"

    return " or ".join(map(shown, labels[:4]))


def _name(session: Session) -> str:
    return session.info.source or session.id
