"""What summary.json says of an outcome model."""

from collections import Counter

import numpy as np

from ..eval.intervals import bootstrap
from ..eval.metrics import ratio
from ..report.numbers import Estimate, known
from ..schema.base import Record
from .corpus import Corpus
from .dataset import Dataset, OutcomeSettings
from .nested import MEAN_ONLY, MODEL, SENTIMENT_ONLY, OutOfFold
from .speech import correlation

Interval = tuple[float | None, float | None]
MEASURES = {"r": "r", "mae": "MAE", "nrmse": "Normalised RMSE"}


class Scores(Record):
    """Out of fold, with 95% intervals from resampling groups."""

    r: float | None
    r_interval: Interval
    mae: float | None
    mae_interval: Interval
    nrmse: float | None
    """The root of the mean squared error, over the target's standard deviation."""
    nrmse_interval: Interval

    def estimate(self, measure: str) -> Estimate:
        return Estimate(getattr(self, measure), *getattr(self, f"{measure}_interval"))


class Baseline(Scores):
    gain: float | None
    """How much lower the model's normalised RMSE is than this baseline's."""
    gain_interval: Interval
    beaten: bool
    """Whether that whole interval is above zero."""


class Driver(Record):
    feature: str
    share: float | None
    """Of the mean absolute SHAP values."""
    direction: float | None
    """The correlation of the feature with its SHAP value."""


class Summary(Scores):
    verdict: str
    beats_baselines: bool
    sessions: int
    groups: int
    baselines: dict[str, Baseline]
    learners: dict[str, Scores]
    chosen: dict[str, int]
    """In how many folds each learner won."""
    drivers: list[Driver]
    settings: OutcomeSettings
    left_out: dict[str, list[str]]
    caveats: list[str]


def summarise(
    corpus: Corpus, data: Dataset, found: OutOfFold, settings: OutcomeSettings
) -> Summary:
    scores = {name: _scores(data, values) for name, values in found.predictions.items()}
    scores[MEAN_ONLY] |= _fields("r", Estimate(None))  # it would only measure how the folds fell
    baselines = {
        name: Baseline(**scores.pop(name), **_gain(data, found, name))
        for name in (MEAN_ONLY, SENTIMENT_ONLY)
    }
    return Summary(
        **scores.pop(MODEL),
        verdict=_verdict(baselines, settings.outcome),
        beats_baselines=all(baseline.beaten for baseline in baselines.values()),
        sessions=len(data.ids),
        groups=len(set(data.groups)),
        baselines=baselines,
        learners={name: Scores(**values) for name, values in scores.items()},
        chosen=dict(Counter(found.chosen).most_common()),
        drivers=_drivers(data, found.shap),
        settings=settings,
        left_out=corpus.left_out,
        caveats=corpus.caveats,
    )


def _r(truth: np.ndarray, predicted: np.ndarray) -> float:
    """Predictions that never vary explain nothing, which is an r of 0."""
    return correlation(truth, predicted) if np.ptp(predicted) else 0.0


def _mae(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.abs(truth - predicted).mean())


def _nrmse(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(np.sqrt(ratio(np.mean((truth - predicted) ** 2), truth.var() or np.nan)))


def _scores(data: Dataset, predicted: np.ndarray) -> dict:
    fields = {}
    for name, measure in {"r": _r, "mae": _mae, "nrmse": _nrmse}.items():
        fields |= _fields(
            name, bootstrap(measure, data.target, predicted, groups=data.groups.tolist())
        )
    return fields


def _gain(data: Dataset, found: OutOfFold, baseline: str) -> dict:
    gain = bootstrap(
        lambda truth, theirs, ours: _nrmse(truth, theirs) - _nrmse(truth, ours),
        data.target,
        found.predictions[baseline],
        found.predictions[MODEL],
        groups=data.groups.tolist(),
    )
    return _fields("gain", gain) | {"beaten": (gain.low or 0) > 0}


def _fields(name: str, estimate: Estimate) -> dict:
    return {name: estimate.value, f"{name}_interval": estimate[1:]}


def _verdict(baselines: dict[str, Baseline], outcome: str) -> str:
    if not baselines[MEAN_ONLY].beaten:
        how = "not clearly" if (baselines[MEAN_ONLY].gain or 0) > 0 else "no"
        return (
            f"The model does not beat the baseline: its predictions of {outcome} are {how} better "
            "than the mean."
        )
    if not baselines[SENTIMENT_ONLY].beaten:
        return (
            f"The model does not beat the sentiment baseline: it predicts {outcome} better than "
            "the mean does, but not clearly better than sentiment alone."
        )
    return f"The model predicts {outcome} better than the mean and than sentiment alone."


def _drivers(data: Dataset, shap: np.ndarray) -> list[Driver]:
    sizes = np.abs(shap).mean(axis=0)
    return [
        Driver(
            feature=data.names[at],
            share=known(float(ratio(sizes[at], sizes.sum()))),
            direction=known(correlation(data.features[:, at], shap[:, at])),
        )
        for at in np.argsort(-sizes, kind="stable")
    ]
