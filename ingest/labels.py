"""What a speaker's label says of their role, and whether it could also say who they are."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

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
_SHORTENED = frozenset({"t", "c", "co", "couns", "cli"})
_RELATIVES = frozenset(
    "mother father mum mom dad parent wife husband partner spouse son daughter child sister "
    "brother carer friend".split()
)
_ANONYMOUS = _RELATIVES | frozenset(
    "speaker spk spkr s unknown unidentified person voice channel track guest male female man "
    "woman student the and both all group member assistant in law".split()
)
_LETTERS = re.compile(r"[^\W\d_]+")


def label_words(label: str) -> list[str]:
    return _LETTERS.findall(label.casefold())


@lru_cache(maxsize=1024)
def respelled(label: str) -> str:
    """`Client` for `Cleint`, so that a slip of the finger is not another person."""
    word = label.casefold()
    if not (4 < len(word) < 13 and word.isalpha()) or word in ROLE_WORDS or word == "clint":
        return label
    roles = ("therapist", "client", "counsellor", "counselor", "patient")
    return next(iter(difflib.get_close_matches(word, roles, cutoff=0.82)), "").title() or label


def stated_role(label: str) -> Role:
    """The role that `label` gives on its own, as in `Client 2` or `Dana (therapist)`."""
    roles = {ROLE_WORDS[word] for word in label_words(label) if word in ROLE_WORDS}
    is_relative = re.search(r"['’]s\b", label)  # "Client's mother"
    return roles.pop() if len(roles) == 1 and not is_relative else Role.UNKNOWN


def label_roles(labels: Iterable[str]) -> dict[str, Role]:
    """The role of each of one session's labels; unknown where they do not say."""
    # "T (OQ)" is T, with a trainee's code for the turn.
    stems = {label: " ".join(label_words(re.sub(r"(?<=^\w) ?\(.*", "", label))) for label in labels}
    roles = {label: stated_role(label) for label in stems}
    # Pt is a patient, whoever else speaks; PT and Pat could be someone's name.
    by_stem = {
        stem: _ABBREVIATIONS[stem]
        for label, stem in stems.items()
        if stem in ("pt", "cl", "clt", "th", "ther") and not label.isupper()
    } | _paired(set(stems.values()), set(roles.values()))
    for label, stem in stems.items():
        # A typist who began with Counsellor goes on with Co. CO could be someone's initials.
        whole = {
            roles[other] for other in stems if other != label and stems[other].startswith(stem)
        }
        if stem in _SHORTENED and label.istitle() and len(whole) == 1:
            by_stem.setdefault(stem, whole.pop())
    return {
        label: by_stem.get(stems[label], role) if role is Role.UNKNOWN else role
        for label, role in roles.items()
    }


def is_anonymous(label: str) -> bool:
    """Whether `label` holds only roles, relationships, a small number or a single letter."""
    words = label_words(label)
    if re.search(r"\d{4}|\d\D+\d", label):  # a caller's phone number
        return False
    could_be_name = words == ["pat"] or (label.isupper() and len("".join(words)) == 2)
    if len(words) == 1 and (len(words[0]) == 1 or words[0] in _ABBREVIATIONS):
        return not could_be_name
    return all(word in ROLE_WORDS or word in _ANONYMOUS for word in words)


def is_companion(label: str) -> bool:
    """Whether `label` is someone whom a client brought along."""
    return not _RELATIVES.isdisjoint(label_words(label))


def _paired(stems: set[str], stated: set[Role]) -> dict[str, Role]:
    """Short labels could be people's initials, so they count only if both roles are then there."""
    for therapist, client in _PAIRS:
        if {therapist, client} <= stems:
            return {therapist: Role.THERAPIST, client: Role.CLIENT}
    found = {
        stem: _ABBREVIATIONS[stem]
        for stem in stems
        if _ABBREVIATIONS.get(stem) not in stated | {None}
    }
    missing = _INITIALS.keys() - stated - set(found.values())
    if len(missing) != 1:
        return {} if missing else found
    role = missing.pop()
    initials = stems & _INITIALS[role]
    return found | dict.fromkeys(initials, role) if len(initials) == 1 else {}
