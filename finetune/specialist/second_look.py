"""Fitting the second look on out-of-fold probabilities, and scoring it out of fold too."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...schema.session import Turn
from ...schema.specialist import Head, SecondLook
from ...specialists.second_look import clues, revised

_FEWEST_OF_A_LABEL = 100
_LEAST_GAIN = 0.02
"""In log-loss, as a share."""


class Reading(NamedTuple):
    """One form of a session, as a model that never saw it read it."""

    turns: Sequence[Turn]
    table: np.ndarray
    truth: Mapping[int, int]
    """The label's index, by turn."""
    fold: int


def add_second_look(head: Head, readings: Sequence[Reading]) -> tuple[Head, list[np.ndarray]]:
    """The head and each reading's table: revised, if that predicts held-out folds better."""
    first = [reading.table for reading in readings]
    folds = {reading.fold for reading in readings}
    if head.multi_label or head.role is None:
        return head, first
    each = [_labelled_clues(head, reading) for reading in readings if reading.truth]
    rows, labels, row_folds = map(np.concatenate, zip(*each, strict=True))
    counts = (np.bincount(labels[row_folds != f], minlength=len(head.labels)) for f in folds)
    if min(map(min, counts)) < _FEWEST_OF_A_LABEL:
        return head, first
    without = {f: _fit(head, rows[row_folds != f], labels[row_folds != f]) for f in folds}
    second = [revised(without[one.fold], one.turns, one.table) for one in readings]
    if _log_loss(readings, second) > (1 - _LEAST_GAIN) * _log_loss(readings, first):
        return head, first
    return _fit(head, rows, labels), second


def _labelled_clues(head: Head, reading: Reading) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    own = [at for at, turn in enumerate(reading.turns) if turn.role is head.role]
    labels = np.array([reading.truth.get(at, -1) for at in own])
    known = labels >= 0
    rows = clues(head, reading.turns, reading.table)
    return rows[known], labels[known], np.full(known.sum(), reading.fold)


def _fit(head: Head, rows: np.ndarray, labels: np.ndarray) -> Head:
    centre = np.ma.masked_invalid(rows).mean(axis=0).filled(0)
    rows = np.nan_to_num(rows - centre)
    spread = rows.std(axis=0) + 1e-6
    model = LogisticRegression(alpha=50, max_iter=500).fit(rows / spread, labels)
    weights, bias = model.coef_ / spread, np.asarray(model.intercept_)
    if len(head.labels) == 2:  # it gives only the second label's row
        weights, bias = np.vstack([0 * weights, weights]), np.append(0, bias)
    look = SecondLook(centre=centre.tolist(), weights=weights.tolist(), bias=bias.tolist())
    return head.model_copy(update={"second_look": look})


def _log_loss(readings: Sequence[Reading], tables: Sequence[np.ndarray]) -> float:
    return -sum(
        np.log(table[at, label] + 1e-4)
        for reading, table in zip(readings, tables, strict=True)
        for at, label in reading.truth.items()
    )
