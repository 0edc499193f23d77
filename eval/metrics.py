"""Measures of agreement and calibration. One that is undefined is NaN, never zero.

Those of a confusion matrix also take a stack of matrices, so that a bootstrap is one call.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CALIBRATION_BINS = 10


class ClassScores(NamedTuple):
    """Each has a value for each label."""

    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray


def ratio(part: ArrayLike, whole: ArrayLike) -> np.ndarray:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(part) / np.asarray(whole)


def confusion(
    truth: Sequence[Hashable], predicted: Sequence[Hashable], labels: Sequence[Hashable]
) -> np.ndarray:
    """Counts, with a row for each true label and a column for each predicted one."""
    places = {label: place for place, label in enumerate(labels)}
    size = len(labels)
    cells = [places[a] * size + places[b] for a, b in zip(truth, predicted, strict=True)]
    return np.bincount(np.array(cells, dtype=int), minlength=size * size).reshape(size, size)


def accuracy(matrix: np.ndarray) -> np.ndarray:
    hits, true, _ = _margins(matrix)
    return ratio(hits.sum(-1), true.sum(-1))


def class_scores(matrix: np.ndarray) -> ClassScores:
    hits, true, predicted = _margins(matrix)
    return ClassScores(ratio(hits, predicted), ratio(hits, true), ratio(2 * hits, true + predicted))


def macro_f1(matrix: np.ndarray, among: ArrayLike = True) -> np.ndarray:
    """The mean F1 of the labels that truly occur, so that every system is held to the same ones.

    `among` is a mask of the labels that count.
    """
    occurs = np.logical_and(matrix.sum(-1) > 0, among)
    return ratio(np.where(occurs, class_scores(matrix).f1, 0).sum(-1), occurs.sum(-1))


def kappa(matrix: np.ndarray) -> np.ndarray:
    """Cohen's: agreement beyond chance."""
    _, true, predicted = _margins(matrix)
    chance = ratio((true * predicted).sum(-1), true.sum(-1) ** 2)
    return ratio(accuracy(matrix) - chance, 1 - chance)


def calibration_error(confidence: ArrayLike, correct: ArrayLike) -> float:
    """Expected calibration error (Guo et al. 2017), over bins of equal width."""
    counts, claimed, came_true = _bins(confidence, correct)
    return float(ratio(np.abs(claimed - came_true).sum(), counts.sum()))


def reliability(confidence: ArrayLike, correct: ArrayLike) -> list[tuple[float, float, int]]:
    """For each bin that is not empty: its mean confidence, the share correct, and its size."""
    return [
        (float(claimed / count), float(came_true / count), int(count))
        for count, claimed, came_true in zip(*_bins(confidence, correct), strict=True)
        if count
    ]


def _margins(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.diagonal(axis1=-2, axis2=-1), matrix.sum(-1), matrix.sum(-2)


def _bins(confidence: ArrayLike, correct: ArrayLike) -> list[np.ndarray]:
    confidence = np.asarray(confidence, dtype=float)
    return [
        np.histogram(confidence, CALIBRATION_BINS, range=(0, 1), weights=weights)[0]
        for weights in (None, confidence, np.asarray(correct, dtype=float))
    ]
