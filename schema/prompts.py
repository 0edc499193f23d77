"""What passes between the prompts and the engines that run them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .adapter import Question
from .labels import TASK_LABELS

PROMPT_VERSION = "1"
"""Raise it with any change to what either task shows the model: adapters record it."""
SEPARATORS = (",", ":")
"""Of an answer's JSON: the only ones that vLLM admits once free whitespace is turned off."""
LABELS: dict[Question, tuple[str, ...]] = {
    "behaviour": TASK_LABELS["behaviour"],
    "talk": TASK_LABELS["talk"],
    "alliance": ("neutral", "collaboration", "empathy", "rupture", "repair"),
    "risk": ("none", "concern", "alert"),
}


@dataclass(frozen=True)
class Marker:
    position: int
    """The index of the marker's last token: the logits there predict the label."""
    turn: int
    question: Question
    label_ids: tuple[int, ...]
    """The first token of each of `LABELS[question]`."""

    def target(self, label: str) -> int:
        return self.label_ids[LABELS[self.question].index(label)]


@dataclass
class Window:
    ids: list[int]
    markers: list[Marker] = field(default_factory=list)


Scores = list[list[float]]
"""For each marker of a window, the logit or log-probability of each of its labels."""


@dataclass(frozen=True)
class Prompt:
    messages: list[dict[str, str]]
    ids: Sequence[int]
    """The same, as training tokenised it. A server applies its own template and needs none."""
    schema: dict[str, Any]
    max_tokens: int
    temperature: float = 0.0


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
