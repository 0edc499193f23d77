"""The phrasebook: the words of the composed narrative and of the pages' headings."""

from functools import cache
from pathlib import Path

from ..schema.base import Record
from ..schema.files import load_yaml
from ..schema.labels import Act, RiskKind
from ..schema.narrative import Evidence, EvidenceKind


class Wording(Record):
    title: str
    text: str
    followed: str | None = None
    """The text where the evidence also cites what it led to."""
    rewording: str | None = None
    after_reflection: str | None = None
    """The rest of the rewording, where it can open by reflecting the client's words."""
    question: str | None = None
    details: dict[str, Wording] = {}
    """Other words altogether, for evidence with one of these details."""


class RiskWording(Record):
    title: str
    name: str
    ask: str = "I want to stop on what you just said. Is anyone in danger, including you?"


class Phrasebook(Record):
    evidence: dict[EvidenceKind, Wording]
    risks: dict[RiskKind, RiskWording]
    acts: dict[Act, str]
    manuals: dict[str, str]


@cache
def phrasebook() -> Phrasebook:
    return load_yaml(Phrasebook, Path(__file__).with_suffix(".yaml"))


def wording_of(evidence: Evidence) -> Wording:
    general = phrasebook().evidence[EvidenceKind(evidence.kind)]
    return general.details.get(evidence.detail or "", general)


def title_of(evidence: Evidence) -> str:
    if evidence.built_in is None:
        return evidence.meaning
    return wording_of(evidence).title.format(detail=evidence.detail)


def manual_title(name: str | None) -> str | None:
    return name and phrasebook().manuals.get(name, f"the manual “{name}”")
