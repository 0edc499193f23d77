"""The calibrated MI score. Every feature is a rate, so that length is no input."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ..schema.base import Record
from ..schema.fidelity import Element
from ..schema.labels import Behaviour, Role
from ..schema.moments import chance_of, spoken
from ..schema.session import Turn
from ..schema.text import is_backchannel, words
from .counts import NON_ADHERENT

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
    """`elements` are those that the other features do not already count."""
    said = [t for t in turns if t.role is Role.THERAPIST and not is_backchannel(t.text)]
    return {
        "alpha": float(chunk_alphas.mean()),
        "coverage": _coverage_per_stretch(turns, elements),
        "reflection": _share(said, lambda turn: chance_of(turn, Behaviour.REFLECTION)),
        "input": _share(said, lambda turn: chance_of(turn, Behaviour.INPUT)),
        "open_question": _share(said, _chance_of_open_question),
        "directing": _directing(said),
    }


def _share(turns: Sequence[Turn], chance: Callable[[Turn], float]) -> float:
    """From whole turns, since captions have no sentences. A long turn counts for somewhat more."""
    weights = [math.sqrt(len(words(turn.text))) for turn in turns]
    return float(np.average(list(map(chance, turns)), weights=weights)) if turns else 0.0


def _chance_of_open_question(turn: Turn) -> float:
    kind = turn.codes.get("question")
    is_open = kind.probabilities.get("open", 0.0) if kind else 0.5
    return chance_of(turn, Behaviour.QUESTION) * is_open


def _directing(turns: Sequence[Turn]) -> float:
    """The share of words that advise or confront, by the specialist's own confidence."""
    said = [sentence for _, sentence in spoken(turns, Role.THERAPIST)]
    levels = [max(one.skills.get(skill, 0.0) for skill in NON_ADHERENT) for one in said]
    return (
        float(np.average(levels, weights=[len(words(one.text)) for one in said])) if said else 0.0
    )


def _coverage_per_stretch(turns: Sequence[Turn], elements: Sequence[Element]) -> float:
    """Plain coverage can only grow as a session goes on; this is its mean over equal stretches."""
    ends = np.cumsum([len(words(turn.text)) for turn in turns])
    shown = sum(len({ends[at] // _STRETCH_WORDS for at in one.turns}) for one in elements)
    return float(shown / len(elements) / (ends[-1] / _STRETCH_WORDS))
