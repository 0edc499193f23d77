"""The recipes from the papers. Their models do not ship."""

from collections.abc import Callable
from pathlib import Path

from .multilingual import MULTILINGUAL_ENCODER, multilingual
from .nrc import xed
from .recipe import Recipe, TrainingSet

RESEARCH: dict[str, tuple[Callable[[Path], TrainingSet], Recipe]] = {
    "nrc": (xed, Recipe(architecture="label-query", epochs=3, learning_rate=1.5e-3)),
    "multilingual": (
        multilingual,
        Recipe(
            encoder=MULTILINGUAL_ENCODER, epochs=3, learning_rate=1.5e-3, unpunctuated_share=0.25
        ),
    ),
}
