"""Five learners and their stack, tuned and compared on training data alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import ElasticNet, Lasso
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import SVR

from ..schema.errors import require
from .folds import Split

STACK = "SuperLearner"
_LINEAR = {"max_iter": 5000, "tol": 1e-3}


def candidates(seed: int) -> dict[str, list[Any]]:
    """Each learner's settings, the most cautious first, for a target of unit variance."""
    boosted = require("xgboost", "outcomes").XGBRegressor
    boosting = {"learning_rate": 0.05, "subsample": 0.7, "colsample_bytree": 0.5, "max_bin": 32}
    return {
        "Lasso": [Lasso(alpha, **_LINEAR) for alpha in (0.4, 0.15, 0.05, 0.01)],
        "Elastic net": [ElasticNet(alpha, l1_ratio=0.2, **_LINEAR) for alpha in (1, 0.3, 0.05)],
        "Random forest": [
            RandomForestRegressor(max_features=1 / 3, min_samples_leaf=leaf, random_state=seed)
            for leaf in (10, 3)
        ],
        "XGBoost": [
            boosted(max_depth=depth, n_estimators=100, n_jobs=1, random_state=seed, **boosting)
            for depth in (1, 3)
        ],
        "SVR": [SVR(C=cost) for cost in (0.1, 0.5, 2.5)],
    }


@dataclass(frozen=True)
class Stack:
    """The SuperLearner: an SVR over the other learners' predictions."""

    members: Sequence[Any]
    blend: Any

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.blend.predict(np.column_stack([one.predict(features) for one in self.members]))


def tune(
    features: np.ndarray, target: np.ndarray, splits: Sequence[Split], seed: int
) -> tuple[dict[str, Any], str]:
    """Every learner, fitted with its best settings, and the name of the best over `splits`."""

    def error(predicted: np.ndarray) -> float:
        return float(np.mean((predicted - target) ** 2))

    def out_of_fold(model: Any, inputs: np.ndarray) -> np.ndarray:
        return np.asarray(cross_val_predict(model, inputs, target, cv=splits))

    models, held_out = {}, {}
    for name, settings in candidates(seed).items():
        pipelines = list(map(_with_scaling, settings))
        trials = [out_of_fold(one, features) for one in pipelines]
        best = np.argmin(list(map(error, trials)))
        models[name], held_out[name] = pipelines[best].fit(features, target), trials[best]
    opinions, blend = np.column_stack(list(held_out.values())), SVR(kernel="linear")
    held_out[STACK] = out_of_fold(blend, opinions)
    models[STACK] = Stack(list(models.values()), blend.fit(opinions, target))
    return models, min(held_out, key=lambda name: error(held_out[name]))


def _with_scaling(learner: Any) -> Any:
    return make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True),
        # Scaled up, the rounding error of a constant would swamp all else.
        FunctionTransformer(np.round, kw_args={"decimals": 9}),
        # A rare emotion can lie far beyond its training range, where a line would run away.
        MinMaxScaler(clip=True),
        StandardScaler(),
        learner,
    )
