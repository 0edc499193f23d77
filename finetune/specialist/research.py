"""The recipes from the papers. Their models do not ship."""

from collections.abc import Callable
from pathlib import Path

from .bundled import EMOTION_RECIPE
from .emotions import goemotions
from .multilingual import MULTILINGUAL_ENCODER, multilingual
from .nrc import xed
from .recipe import Recipe, TrainingSet

RESEARCH: dict[str, tuple[Callable[[Path], TrainingSet], Recipe]] = {
    "nrc": (xed, Recipe(architecture="label-query", epochs=3, learning_rate=1.5e-3)),
    "emotions": (goemotions, EMOTION_RECIPE),
    "multilingual": (
        multilingual,
        EMOTION_RECIPE.model_copy(update={"encoder": MULTILINGUAL_ENCODER}),
    ),
}
