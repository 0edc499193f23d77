"""Training the risk specialist's two witnesses, and how far to trust each."""

import random
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from safetensors.numpy import save_file
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from ...specialists import witnesses
from ...specialists.model import Specialist
from ...specialists.risk import grave_chances
from .recipe import Example, TrainingSet

_LEAST_WEIGHT = 0.15
_EMBEDDING_GAIN = 10  # the numbers of a unit vector are too small to learn from quickly


def fit_witnesses(data: TrainingSet, specialist: Specialist) -> None:
    """They learn from the training set, and their trust from the validation set."""
    weights = _wording(data.examples) | _meaning(data.examples)
    passages = [example.passage for example in data.validation]
    chances = grave_chances(specialist, specialist.probabilities(passages))
    suspects = np.flatnonzero(chances.sum(axis=1) >= witnesses.SUSPECT_FROM)
    odds = witnesses.testimony(weights, [passages[at] for at in suspects], chances[suspects])
    truth = _truth(data.validation)[suspects]
    fits = [LogisticRegression().fit(odds[:, at], truth[:, at]) for at in range(truth.shape[1])]
    weights["trust"] = np.vstack([fit.coef_ for fit in fits])
    weights["bias"] = np.hstack([fit.intercept_ for fit in fits])
    save_file(weights, specialist.folder / witnesses.WITNESSES)


def _truth(examples: Sequence[Example]) -> np.ndarray:
    return np.array([[level in e.labels["level"] for level in witnesses.LEVELS] for e in examples])


def _wording(examples: Sequence[Example]) -> dict[str, np.ndarray]:
    buckets = MultiLabelBinarizer(classes=range(witnesses.BUCKETS), sparse_output=True)
    rows = buckets.fit_transform([witnesses.wording(example.passage) for example in examples])
    shares = [max(example.share, _LEAST_WEIGHT) for example in examples]
    fits = (
        LogisticRegression(alpha=2, solver="newton-cg").fit(rows, truth, shares)
        for truth in _truth(examples).T
    )
    return {"wording": np.column_stack([fit.coef_[0] for fit in fits]).astype(np.float16)}


def _meaning(examples: Sequence[Example]) -> dict[str, np.ndarray]:
    chance = random.Random(0)
    shown = [example for example in examples if chance.random() < example.share]
    rows = _EMBEDDING_GAIN * witnesses.meaning([example.passage for example in shown])
    network: Any = MLPClassifier(
        (128,), alpha=0.3, max_iter=12, learning_rate_init=2e-3, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(rows, _truth(shown))  # stopping early is its regulariser
    return {
        "hidden": (_EMBEDDING_GAIN * network.coefs_[0]).astype(np.float16),
        "hidden_bias": network.intercepts_[0],
        "meaning": network.coefs_[1],
    }
