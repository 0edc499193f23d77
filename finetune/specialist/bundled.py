"""The recipes of the specialists that ship."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...specialists.large import LARGE_ENCODER
from .recipe import Recipe, TrainingSet
from .risk import risk
from .sentences import sentences
from .turns import conversation, conversation_large

TURN_RECIPE = Recipe(
    architecture="peak", epochs=3, batch_tokens=768, no_context_share=0.15, balance=0.6
)
_LARGE = Recipe(encoder=LARGE_ENCODER, layers=18, frozen_layers=8, rank=4, architecture="peak")
EMOTION_RECIPE = Recipe(epochs=3, learning_rate=1.5e-3, unpunctuated_share=0.25)

# Each training set is built from the folder that `preceptor download` fills.
BUNDLED: dict[str, tuple[Callable[[Path], TrainingSet], Recipe]] = {
    "conversation": (conversation, TURN_RECIPE),
    "conversation-large": (
        conversation_large,
        _LARGE.model_copy(update={"epochs": 2, "batch_tokens": 640, "second_look": False}),
    ),
    "sentences": (sentences, EMOTION_RECIPE),
    "risk": (risk, Recipe(architecture="peak", epochs=5, learning_rate=1.5e-3)),
    "risk-large": (partial(risk, large=True), _LARGE.model_copy(update={"epochs": 1})),
}
