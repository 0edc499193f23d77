"""The phrasebook, and the one phrase that is built from a client's own words."""

import re
from functools import cache
from pathlib import Path

from ..schema.base import Record
from ..schema.files import load_yaml
from ..schema.labels import Act, RiskKind
from ..schema.narrative import Evidence, EvidenceKind
from ..schema.text import words

_TO_SECOND_PERSON = {
    "i am": "you are", "i was": "you were", "i wasn't": "you weren't", "i'm": "you're",
    "i've": "you've", "i'd": "you'd", "i'll": "you'll", "i": "you", "me": "you", "my": "your",
    "mine": "yours", "myself": "yourself",
}  # fmt: skip
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_TO_SECOND_PERSON)})(?![\w'])", re.IGNORECASE)
_OPENING = re.compile(r"^(?:(?:and|but|so|well|yeah|yes|no|okay|oh|um|uh|i mean)\b[, ]*)+", re.I)
_FILLER = re.compile(r",? (?:u[mh]|you know,|i mean,|like,|actually(?=[,.]))[,]?(?=[ .])", re.I)
_PLAIN_STATEMENT = re.compile(r"[A-Za-z' ,]+\.")
_UNTURNABLE = frozenset("you your you're you've we we're we've us our said thought am was".split())
_REFLECTED_WORDS = range(5, 19)


class Wording(Record):
    title: str
    text: str
    followed: str | None = None
    """The text where the evidence also cites what it led to."""
    rewording: str | None = None
    after_reflection: str | None = None
    """The rest of the rewording, where it can open by reflecting the client's words."""
    question: str | None = None


class RiskWording(Record):
    title: str
    name: str
    ask: str = "I want to stop on what you just said. Is anyone in danger, including you?"


class Phrasebook(Record):
    evidence: dict[EvidenceKind, Wording]
    risks: dict[RiskKind, RiskWording]
    acts: dict[Act, str]


@cache
def phrasebook() -> Phrasebook:
    return load_yaml(Phrasebook, Path(__file__).with_suffix(".yaml"))


def title_of(evidence: Evidence) -> str:
    if evidence.built_in is None:
        return evidence.meaning
    return phrasebook().evidence[evidence.built_in].title.format(detail=evidence.detail)


def reflect(statement: str) -> str | None:
    """ "I want my life back." as "You want your life back."; None unless that is safe to do."""
    plain = _FILLER.sub("", _OPENING.sub("", statement.replace("’", "'").strip()))
    turned = _FIRST_PERSON.sub(lambda match: _TO_SECOND_PERSON[match[0].lower()], plain)
    said = words(plain)
    if (
        turned == plain
        or not _PLAIN_STATEMENT.fullmatch(plain)
        or len(said) not in _REFLECTED_WORDS
        or plain.count(",") > 1
        or not _UNTURNABLE.isdisjoint(words(_FIRST_PERSON.sub("", plain)))
    ):
        return None
    return turned[0].upper() + turned[1:]
