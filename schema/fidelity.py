"""How closely a session follows its manual, and the state of the alliance."""

from typing import Literal

from pydantic import Field

from .base import Record

Band = Literal["close", "partial", "deviation"]
MarkerKind = Literal["collaboration", "empathy", "goal"]


class Moment(Record):
    """The words within a turn that show something."""

    turn: int
    quote: str
    confidence: float


class Element(Record):
    """One thing that a manual asks for. No turns means that it is absent."""

    name: str
    turns: list[int] = []
    best: Moment | None = None
    """Its clearest instance."""
    example: str | None = None
    """Words that would show it, where the manual gives some."""
    opening: Moment | None = None
    """For one that is absent: a place where it would have fitted."""


class Counts(Record):
    """The therapist's behaviours, by sentence and without back-channels."""

    reflections: int
    complex_reflections: int
    open_questions: int
    closed_questions: int
    inputs: int
    adherent: int
    """Affirming, seeking collaboration, emphasising autonomy."""
    non_adherent: int
    """Persuading, confronting."""
    reflections_per_question: float | None
    open_question_share: float | None
    talk_share: float | None
    """The therapist's share of the words."""


class Fidelity(Record):
    alpha: float | None = None
    """The cosine between the embeddings of the session and of the manual."""
    score: float | None = Field(default=None, ge=0, le=1)
    band: Band | None = None
    basis: Literal["calibrated", "coverage", "alpha"] | None = None
    """What the score is: fitted to experts' ratings of MI, the share of elements, or alpha."""
    unscored: Literal["no_manual", "too_short", "no_therapist"] | None = None
    """Why there is no score. With no manual named, `manual` is the closer bundled one."""
    manual: str | None = None
    coverage: float | None = None
    elements: list[Element] = []
    counts: Counts | None = None


class Rupture(Record):
    """An episode in which the client pulls away from the therapist, or pushes against them."""

    kind: Literal["withdrawal", "confrontation"]
    turns: list[int]
    best: Moment
    repair: Moment | None = None


class Coupling(Record):
    """How the therapist's empathy follows the client's distress."""

    correlation: float | None
    distressed: list[int]
    """The client's turns that show distress and that the therapist spoke after."""
    met_share: float | None
    """The share of those that one of the therapist's next two turns met with empathy."""
    chance_share: float | None
    """The same share over all the client's turns."""
    missed: list[Moment]


class Alliance(Record):
    estimate: float | None = None
    """From 1 to 5; unvalidated."""
    markers: dict[MarkerKind, list[Moment]] = {}
    """The clearest first."""
    ruptures: list[Rupture] = []
    coupling: Coupling | None = None
