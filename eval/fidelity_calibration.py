"""Fitting the MI score to people's verdicts, with and without each group of sessions."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler

from ..fidelity.mi_score import Calibration
from ..schema.errors import InputError

Features = dict[str, float]

_FOLDS = 4
# Poor sessions are few, so the weights are held close to the differences between the means.
_PENALTY = 10


def fit(features: Sequence[Features], good: Sequence[bool]) -> Calibration:
    names = list(features[0])
    scaler = StandardScaler()
    table = scaler.fit_transform([[row[name] for name in names] for row in features])
    model = LogisticRegression(alpha=_PENALTY, class_weight="balanced").fit(table, good)
    weights = model.coef_[0] / scaler.scale_
    return Calibration(
        intercept=round(float(np.sum(model.intercept_) - weights @ scaler.mean_), 4),
        weights=dict(zip(names, weights.round(4).tolist(), strict=True)),
    )


def held_out_calibrations(
    features: Sequence[Features], good: Sequence[bool], groups: Sequence[str]
) -> dict[str, Calibration]:
    """For each group, a calibration that was fitted without it."""
    for verdict in (True, False):
        if len({group for group, one in zip(groups, good, strict=True) if one is verdict}) < _FOLDS:
            raise InputError(
                f"Refitting needs good and poor MI sessions from {_FOLDS} clients each, and "
                "sessions that the bundled weights saw are scored only by refitting. Rate more."
            )
    calibrations = {}
    splitter = StratifiedGroupKFold(_FOLDS, shuffle=True, random_state=0)
    for parts in splitter.split(np.zeros(len(good)), good, groups):
        train, test = (part.tolist() for part in parts)
        calibration = fit([features[at] for at in train], [good[at] for at in train])
        calibrations.update({groups[at]: calibration for at in test})
    return calibrations
