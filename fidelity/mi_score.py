"""The calibrated MI score. Every feature is a rate, so that length is no input."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ..schema.base import Record
from ..schema.fidelity import Element
from ..schema.labels import Behaviour, Role
from ..schema.session import Turn
from ..schema.text import is_backchannel, words
from .counts import talk_share

CALIBRATION = Path(__file__).parent / "bundled" / "mi_score.json"
_STRETCH_WORDS = 200


class Calibration(Record):
    """A logistic model of experts' verdicts, with good and poor sessions weighted equally."""

    intercept: float
    weights: dict[str, float]

    def score(self, features: Mapping[str, float]) -> float:
        logit = self.intercept + sum(features[name] * by for name, by in self.weights.items())
        return round(1 / (1 + math.exp(-logit)), 4)


@cache
def bundled_calibration() -> Calibration:
    return Calibration.model_validate_json(CALIBRATION.read_bytes())


def mi_features(
    turns: Sequence[Turn], elements: Sequence[Element], chunk_alphas: np.ndarray
) -> dict[str, float]:
    return {
        "alpha": float(chunk_alphas.mean()),
        "coverage": _coverage_per_stretch(turns, elements),
        "reflection": _share(turns, Behaviour.REFLECTION),
        "input": _share(turns, Behaviour.INPUT),
        "talk": talk_share(turns) or 0.0,
    }


def _share(turns: Sequence[Turn], behaviour: Behaviour) -> float:
    """From whole turns and their probabilities: captions have no sentences to count."""
    chances = [
        turn.codes["behaviour"].probabilities.get(behaviour, 0.0)
        for turn in turns
        if turn.role is Role.THERAPIST
        and "behaviour" in turn.codes
        and not is_backchannel(turn.text)
    ]
    return float(np.mean(chances)) if chances else 0.0


def _coverage_per_stretch(turns: Sequence[Turn], elements: Sequence[Element]) -> float:
    """Plain coverage can only grow as a session goes on; this is its mean over equal stretches."""
    ends = np.cumsum([len(words(turn.text)) for turn in turns])
    shown = sum(len({ends[at] // _STRETCH_WORDS for at in one.turns}) for one in elements)
    return float(shown / len(elements) / (ends[-1] / _STRETCH_WORDS))
