"""Numbered evidence, and the narrative that cites it."""

from enum import StrEnum
from typing import Literal, Self

from .base import Record
from .labels import Role

Section = Literal["summary", "strengths", "growth", "alliance", "risk", "questions"]
SECTIONS: tuple[Section, ...] = ("summary", "strengths", "growth", "alliance", "risk", "questions")
OPEN_SECTIONS: frozenset[Section] = frozenset({"summary", "questions"})
"""The sections that evidence of any kind can support."""

_THERAPIST, _CLIENT = Role.THERAPIST, Role.CLIENT


class EvidenceKind(StrEnum):
    """What a piece of evidence shows.

    `role` is the speaker of its first turn (None: anyone, or no turn at all); later turns are
    what followed. `sections` are the parts of the narrative that it can support.
    """

    role: Role | None
    meaning: str
    sections: frozenset[Section]

    def __new__(
        cls, value: str, role: Role | None = None, meaning: str = "", *sections: Section
    ) -> Self:
        kind = str.__new__(cls, value)
        kind._value_ = value
        kind.role, kind.meaning, kind.sections = role, meaning, OPEN_SECTIONS.union(sections)
        return kind

    ALERT = "alert", None, "risk disclosure", "risk"
    UNASSESSED_ALERT = "unassessed_alert", None, "risk disclosure, not assessed", "risk", "growth"
    CONCERN = "concern", None, "possible risk, for the supervisor to judge", "risk"
    CONDUCT = "conduct", None, "concern about the therapist's conduct", "risk", "growth", "alliance"
    NOTE = "note", None, "past or third-party risk", "risk"
    ASSESSMENT = "assessment", None, "step of a risk assessment", "risk", "strengths"
    INCONGRUENCE = "incongruence", _CLIENT, "positive words with a distressed face", "risk"

    REFLECTION = "reflection", _THERAPIST, "reflection", "strengths"
    OPEN_QUESTION = "open_question", _THERAPIST, "open question", "strengths"
    AFFIRMATION = "affirmation", _THERAPIST, "affirmation", "strengths", "alliance"
    AUTONOMY = "autonomy", _THERAPIST, "support for the client's choice", "strengths", "alliance"
    COLLABORATION = "collaboration", _THERAPIST, "seeking collaboration", "strengths", "alliance"
    EMPATHY = "empathy", _THERAPIST, "empathic response", "strengths", "alliance"
    GOAL = "goal", _THERAPIST, "agreeing on a goal", "strengths", "alliance"
    REPAIR = "repair", _THERAPIST, "repair of a strain", "strengths", "alliance"
    ELEMENT = "element", _THERAPIST, "element of the manual", "strengths"

    CLOSED_QUESTIONS = "closed_questions", _THERAPIST, "run of closed questions", "growth"
    STACKED_QUESTIONS = "stacked_questions", _THERAPIST, "several questions at once", "growth"
    ADVICE = "advice", _THERAPIST, "advice without permission", "growth"
    LONG_INPUT = "long_input", _THERAPIST, "long stretch of information", "growth"
    CONFRONTATION = "confrontation", _THERAPIST, "confrontation", "growth", "alliance"
    MISSING_ELEMENT = "missing_element", None, "element of the manual not found", "growth"

    CHANGE_TALK = "change_talk", _CLIENT, "change talk"
    SUSTAIN_TALK = "sustain_talk", _CLIENT, "sustain talk"
    MISSED_CHANGE_TALK = "missed_change_talk", _CLIENT, "change talk not taken up", "growth"
    MISSED_DISTRESS = "missed_distress", _CLIENT, "distress not acknowledged", "growth", "alliance"
    RUPTURE = "rupture", _CLIENT, "strain in the alliance", "growth", "alliance"


class Evidence(Record):
    id: str
    kind: str
    """An `EvidenceKind`, or `task:label` from one of the user's own specialists."""
    turns: list[int]
    """The turn that shows it, then any that followed. For something absent, where it would fit."""
    source: str
    confidence: float | None = None
    detail: str | None = None
    """Which one, where the kind has several: a kind of risk, the name of a manual's element."""
    quote: str | None = None
    """The words that show it, within the first turn."""

    @property
    def built_in(self) -> EvidenceKind | None:
        return None if ":" in self.kind else EvidenceKind(self.kind)

    @property
    def role(self) -> Role | None:
        return self.built_in.role if self.built_in else None

    @property
    def sections(self) -> frozenset[Section]:
        """Only its user knows whether a specialist's label is good news, so it supports any."""
        return self.built_in.sections if self.built_in else frozenset(SECTIONS) - {"risk"}

    @property
    def meaning(self) -> str:
        """A few plain words, for a page or a prompt."""
        general = self.built_in.meaning if self.built_in else self.kind.replace(":", ": ", 1)
        return f"{general} ({self.detail})" if self.detail else general


class Claim(Record):
    text: str
    turns: list[int] = []
    evidence: list[str] = []
    rewording: str | None = None
    """For a growth point: words that the therapist could try instead."""


class Narrative(Record):
    writer: str = "none"
    fallback: bool = False
    """True if a writer was asked for and the composed narrative stands in for it."""
    fallback_cause: str | None = None
    dropped_claims: int = 0
    summary: list[Claim] = []
    strengths: list[Claim] = []
    growth: list[Claim] = []
    alliance: list[Claim] = []
    risk: list[Claim] = []
    questions: list[Claim] = []
