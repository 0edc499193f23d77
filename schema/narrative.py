"""Numbered evidence, and the narrative that cites it."""

from .base import Record


class Evidence(Record):
    id: str
    kind: str
    """An `EvidenceKind`, or `task:label` from one of the user's own specialists."""
    turns: list[int]
    source: str
    confidence: float | None = None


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
