"""What a speaker's label says of their role, and whether it could also say who they are."""

import re
from collections.abc import Iterable

from ..schema.labels import Role

_WORDS = {
    Role.THERAPIST: "therapist counsellor counselor psychotherapist psychologist psychiatrist "
    "clinician practitioner provider interviewer trainee doctor physician nurse coach helper "
    "supporter facilitator analyst pharmacist dietitian worker supervisee "
    "therapeut therapeutin thérapeute terapeuta",
    Role.CLIENT: "client patient participant interviewee respondent seeker helpseeker caller user "
    "coachee klient klientin patientin patiente cliente paciente",
    Role.OTHER: "other interpreter translator supervisor observer narrator receptionist",
}
ROLE_WORDS = {word: role for role, words in _WORDS.items() for word in words.split()}
_ABBREVIATIONS = {
    **dict.fromkeys(("th", "ther", "thx", "couns", "dr", "doc", "int"), Role.THERAPIST),
    **dict.fromkeys(("cl", "clt", "cli", "pt", "pat"), Role.CLIENT),
}
# C is a client or a counsellor, and P a patient or a psychologist: only a pair can tell.
_PAIRS = (
    *(("t", client) for client in ("c", "p", "k")),
    *(("i", client) for client in ("p", "r", "c")),
    *(("d", "p"), ("co", "c"), ("q", "a"), ("ellie", "participant"), ("assistant", "user")),
)
_INITIALS = {Role.THERAPIST: {"t", "c", "co", "p", "i", "d"}, Role.CLIENT: {"c", "p"}}
_ANONYMOUS = frozenset(
    "speaker spk spkr s unknown unidentified person voice channel track guest male female man "
    "woman mother father mum mom dad parent wife husband partner son daughter child sister "
    "brother carer student the and both all group member".split()
)
_LETTERS = re.compile(r"[^\W\d_]+")


def label_words(label: str) -> list[str]:
    return _LETTERS.findall(label.casefold())


def stated_role(label: str) -> Role:
    """The role that `label` gives on its own, as in `Client 2` or `Dana (therapist)`."""
    words = label_words(label)
    if re.search(r"['’]s\b", label):  # "Client's mother"
        return Role.UNKNOWN
    roles = {ROLE_WORDS[word] for word in words if word in ROLE_WORDS}
    if len(roles) == 1:
        return roles.pop()
    # Pat is more often a name than a patient.
    return _ABBREVIATIONS.get(" ".join(words), Role.UNKNOWN) if label != "Pat" else Role.UNKNOWN


def label_roles(labels: Iterable[str]) -> dict[str, Role]:
    """The role of each of one session's labels; unknown where they do not say."""
    stems = {label: " ".join(label_words(label)) for label in labels}
    roles = {label: stated_role(label) for label in stems}
    by_stem = _paired(set(stems.values()), set(roles.values()))
    return {
        label: by_stem.get(stems[label], role) if role is Role.UNKNOWN else role
        for label, role in roles.items()
    }


def is_anonymous(label: str) -> bool:
    """Whether `label` is made only of roles, relationships, numbers and one letter."""
    words = [word for word in label_words(label) if word not in ROLE_WORDS]
    words = [word for word in words if word not in _ANONYMOUS]
    is_short_form = len(words) == 1 and (len(words[0]) == 1 or stated_role(label) != Role.UNKNOWN)
    if is_short_form and len(words[0]) > 1:
        is_short_form = len(label_words(label)) == 1
    return (not words or is_short_form) and not re.search(r"\d{4}|\d\D+\d", label)


def _paired(stems: set[str], stated: set[Role]) -> dict[str, Role]:
    for therapist, client in _PAIRS:
        if {therapist, client} <= stems:
            return {therapist: Role.THERAPIST, client: Role.CLIENT}
    for role, partner in ((Role.THERAPIST, Role.CLIENT), (Role.CLIENT, Role.THERAPIST)):
        if partner in stated and role not in stated and len(stems & _INITIALS[role]) == 1:
            return dict.fromkeys(stems & _INITIALS[role], role)
    return {}
