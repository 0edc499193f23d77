"""The recipes of the specialists that ship."""

from collections.abc import Callable
from pathlib import Path

from .emotions import goemotions
from .recipe import Recipe, TrainingSet
from .risk import risk
from .sentences import skills
from .turns import conversation

TURN_RECIPE = Recipe(
    architecture="peak", epochs=3, batch_tokens=768, no_context_share=0.15, balance=0.6
)

# Each training set is built from the folder that `preceptor download` fills.
BUNDLED: dict[str, tuple[Callable[[Path], TrainingSet], Recipe]] = {
    "conversation": (conversation, TURN_RECIPE),
    "sentences": (skills, Recipe(epochs=8, learning_rate=2e-3, batch_tokens=512)),
    "emotions": (goemotions, Recipe(epochs=3, learning_rate=1.5e-3, unpunctuated_share=0.25)),
    "risk": (risk, Recipe(architecture="peak", epochs=5, learning_rate=1.5e-3)),
}
