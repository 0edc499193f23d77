"""The record that is saved beside a specialist's weights."""

from typing import Any, Literal

from .base import Record
from .labels import Role

Unit = Literal["turn", "sentence", "risk"]
"""What a specialist reads: a turn after the one before it, a lone sentence, or a risk window."""

FUSIONS = ("late-fusion", "cross-attention")
"""The architectures that hear a turn as well as read it."""


class SecondLook(Record):
    """A linear model over the clues of `specialists.second_look`."""

    centre: list[float]
    weights: list[list[float]]
    bias: list[float]


class Head(Record):
    task: str
    labels: list[str]
    multi_label: bool = False
    role: Role | None = None
    """Whose speech it codes; None for everyone's."""
    scale: list[float] = []
    shift: list[float] = []
    """Calibration: each logit is multiplied by its scale, then shifted."""
    thresholds: list[float] = []
    """Multi-label: the probability from which a label holds. Otherwise the label with the highest
    ratio of probability to threshold is chosen."""
    second_look: SecondLook | None = None


class SeenSession(Record):
    id: str
    fingerprint: str


class SpecialistCard(Record):
    format: Literal[1] = 1
    name: str
    encoder: str
    unit: Unit
    heads: list[Head]
    languages: list[str] = ["en"]
    digest: str = ""
    sources: list[str] = []
    """The training data, with credit."""
    sessions: list[SeenSession] = []
    recipe: dict[str, Any] = {}
    scores: dict[str, dict[str, float]] = {}
    """By evaluation set, then by measure."""
    limits: list[str] = []
