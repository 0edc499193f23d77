"""How a specialist is trained, and what it is trained on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from ...schema.base import Record
from ...schema.session import Turn
from ...schema.specialist import Head, SeenSession, Unit
from ...specialists.encoder import BUNDLED_ENCODER
from ...specialists.windows import Passage

Loss = Literal["plain", "stratified", "focal", "class-balanced", "logit-adjusted"]


class Recipe(Record):
    encoder: str = BUNDLED_ENCODER
    layers: int | None = Field(default=None, ge=1)
    """Keep only this many of the encoder's layers. The last ones serve its pre-training task."""
    frozen_layers: int = Field(default=0, ge=0)
    """How many of the first layers get no update, which makes training faster."""
    architecture: str = "mean"
    epochs: int = Field(default=4, ge=1)
    learning_rate: float = Field(default=1e-3, gt=0)
    rank: int = Field(default=16, ge=1)
    batch_tokens: int = Field(default=1024, ge=64)
    loss: Loss = "stratified"
    """For multi-label heads."""
    unpunctuated_share: float = Field(default=0.35, ge=0, le=1)
    """How often an example is shown as a speech recogniser would give it."""
    no_context_share: float = Field(default=0.0, ge=0, le=1)
    balance: float = Field(default=0.0, ge=0, le=1)
    """How far single-label decisions favour rare labels; 1 treats all as equally common."""
    second_look: bool = True
    """Whether a turn's code may be revised in the light of its neighbours'."""
    seed: int = 0


class FusionRecipe(Recipe):
    """For words with sound. `Recipe`'s fields train the text specialist that comes first."""

    audio_encoder: str = "microsoft/wavlm-base-plus"
    audio_layers: int = Field(default=4, ge=1)
    fusion_epochs: int = Field(default=20, ge=1)
    fusion_learning_rate: float = Field(5e-4, gt=0)


@dataclass(frozen=True)
class Example:
    passage: Passage
    labels: dict[str, tuple[str, ...]]
    """By task. Several labels for a single-label task are annotators' votes."""
    fold: int | None = None
    """The fold in which it is held out; None if it is only ever trained on."""
    share: float = 1.0
    """The chance that an epoch shows it: easy and plentiful examples need not cost a full pass."""
    weight: float = 1.0
    place: tuple[str, int] | None = None
    """Its session's fingerprint, and its turn."""


@dataclass
class TrainingSet:
    name: str
    unit: Unit
    heads: list[Head]
    examples: list[Example]
    validation: list[Example] = field(default_factory=list)
    """For calibration. Without it, the examples' folds are cross-validated."""
    revision: Callable[[], list[Example]] | None = None
    """Examples for one more, gentler pass."""
    tests: dict[str, list[Example]] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    sessions: list[SeenSession] = field(default_factory=list)
    turns: dict[str, list[Turn]] = field(default_factory=dict)
    """Of the sessions that the examples' places name, by fingerprint."""
    limits: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=lambda: ["en"])
