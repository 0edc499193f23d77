"""Nested cross-validation: nothing about a held-out session shapes its own prediction."""

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, cpu_count, delayed
from sklearn.linear_model import LinearRegression

from ..schema.cores import cores
from .dataset import Dataset, OutcomeSettings
from .folds import Split, grouped_folds
from .learners import tune
from .shapley import shap_values

MODEL, MEAN_ONLY, SENTIMENT_ONLY = "model", "mean_only", "sentiment_only"


@dataclass(frozen=True)
class OutOfFold:
    """In the order of the dataset's rows."""

    fold: np.ndarray
    chosen: list[str]
    """For each fold, the learner that won its inner folds."""
    predictions: dict[str, np.ndarray]
    """The chosen learners' under `MODEL`, both baselines', and each learner's under its name."""
    shap: np.ndarray


def cross_validate(data: Dataset, settings: OutcomeSettings) -> OutOfFold:
    splits = grouped_folds(data.target, data.groups, settings.folds, settings.seed)
    workers = min(len(splits), cores(most=cpu_count()))  # joblib knows a container's quota
    # Without max_nbytes, large arrays would reach the workers through a temporary folder.
    parallel = Parallel(workers, max_nbytes=None)
    results = parallel(delayed(predict_fold)(data, split, settings) for split in splits)
    chosen, predictions, shap = zip(*results, strict=True)
    held = [rows for _, rows in splits]
    order = np.argsort(np.concatenate(held))
    return OutOfFold(
        fold=np.repeat(range(len(held)), list(map(len, held)))[order],
        chosen=list(chosen),
        predictions={
            name: np.concatenate([fold[name] for fold in predictions])[order]
            for name in predictions[0]
        },
        shap=np.concatenate(shap)[order],
    )


def predict_fold(
    data: Dataset, split: Split, settings: OutcomeSettings
) -> tuple[str, dict[str, np.ndarray], np.ndarray]:
    """The learner that was chosen, and the held-out rows' predictions and SHAP values."""
    train, held = split
    features, target = data.features[train], data.target[train]
    centre, spread = target.mean(), target.std() or 1.0
    inner = grouped_folds(target, data.groups[train], settings.inner_folds, settings.seed)
    models, chosen = tune(features, (target - centre) / spread, inner, settings.seed)
    each = {
        name: centre + spread * model.predict(data.features[held]).astype(float)
        for name, model in models.items()
    }
    line = LinearRegression().fit(data.sentiment[train, None], target)
    predictions = {
        MODEL: each[chosen],
        MEAN_ONLY: np.full(len(held), centre),
        SENTIMENT_ONLY: line.predict(data.sentiment[held, None]),
        **each,
    }
    shap = shap_values(models[chosen].predict, data.features[held], features, settings.seed)
    return chosen, predictions, spread * shap
