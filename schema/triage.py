"""Risk readings, flags and the urgency that follows from them."""

from .base import Record
from .labels import Act, Level, RiskKind, Tier


class RiskReading(Record):
    """What the risk specialist makes of one stretch of a turn."""

    turn: int
    span: tuple[int, int]
    """Character offsets in the turn's text, before de-identification."""
    alert: float
    concern: float
    note: float
    kinds: dict[RiskKind, float]
    acts: list[Act] = []
    plain_concerns: dict[RiskKind, float] = {}
    """The concerns that its plain words raise, whatever the models made of them."""


class AssessmentStep(Record):
    act: Act
    turn: int


class Protocol(Record):
    title: str
    steps: list[str]


class Flag(Record):
    kind: RiskKind
    level: Level
    turn: int | None
    """None for a flag about the whole session, such as PHQ-9's item 9."""
    confidence: float | None = None
    source: str = "risk classifier"
    quote: str | None = None
    """The de-identified words within the turn that raised the flag."""
    line: int | None = None
    start: float | None = None
    assessed: bool | None = None
    """For a possible alert: whether the therapist asked directly or planned for safety."""
    assessment: list[AssessmentStep] = []

    @property
    def is_unassessed(self) -> bool:
        return self.level is Level.ALERT and not self.assessed

    def urgency(self) -> tuple[int, bool, float]:
        """Sorts the most urgent first."""
        return -self.level.rank, not self.is_unassessed, -(self.confidence or 0)


class Terms(Record):
    """The inputs of the D-CUI, each from 0 to 1."""

    risk: float
    severity: float
    experience: float
    dphi: float
    volatility: float | None
    weights: tuple[float, float, float]
    assumed: list[str] = []
    background_risk: float = 0.0
    """What R would be without any flag."""


class Triage(Record):
    dcui: float | None
    tier: Tier
    flags: list[Flag] = []
    reasons: list[str] = []
    """Why this tier, in a supervisor's words, the weightiest first."""
    terms: Terms | None = None
    incongruent_turns: list[int] | None = None
    """None without a face stream."""
    protocols: dict[RiskKind, Protocol] = {}
    screened: bool = True
    """False if the words could not be screened for risk."""

    @property
    def alerts(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.level is Level.ALERT]

    @property
    def has_unassessed_alert(self) -> bool:
        return any(flag.is_unassessed for flag in self.flags)

    @property
    def flags_by_urgency(self) -> list[Flag]:
        return sorted(self.flags, key=Flag.urgency)
