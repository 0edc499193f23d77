"""The page of an outcome model. Its first words say whether it beat the baselines."""

import numpy as np

from ..report import charts
from ..report.numbers import count, number
from ..report.results import Block, Cell, Note, Section, Table
from .dataset import Dataset
from .nested import MEAN_ONLY, MODEL, SENTIMENT_ONLY, OutOfFold
from .summary import MEASURES, Scores, Summary

_BASELINES = {MEAN_ONLY: "Mean only", SENTIMENT_ONLY: "Sentiment only"}
_SHOWN_DRIVERS, _SHOWN_SESSIONS = 12, 300


def outcome_sections(summary: Summary, data: Dataset, found: OutOfFold) -> list[Section]:
    points = {"": list(zip(data.target, found.predictions[MODEL], strict=True))}
    fit = charts.scatter(
        "Each session's prediction, made without its client",
        points,
        x_label="Observed",
        y_label="Predicted",
        diagonal=True,
    )
    return [
        Section("", _headline(summary, len(found.chosen))),
        Section("Predictions", [fit]),
        Section("What drives the predictions", _drivers(summary, data, found)),
        Section("The learners", _learners(summary)),
    ]


def _headline(summary: Summary, folds: int) -> list[Block]:
    baselines = [
        [_BASELINES[name], *_cells(one), one.estimate("gain")]
        for name, one in summary.baselines.items()
    ]
    return [
        summary.verdict if summary.beats_baselines else Note(summary.verdict),
        Table(
            ["", *MEASURES.values(), "The model's gain"],
            [["The model", *_cells(summary), None], *baselines],
            "Out of fold, with 95% intervals. The gain is the fall in normalised RMSE.",
        ),
        f"{count(summary.sessions, 'session')} of {summary.groups:,} clients or groups, in {folds} "
        f"folds that keep each one whole. Features: {', '.join(summary.settings.features)}. "
        "Scaling, tuning and the choice of learner saw only each fold's training part.",
    ]


def _drivers(summary: Summary, data: Dataset, found: OutOfFold) -> list[Block]:
    top = [driver for driver in summary.drivers[:_SHOWN_DRIVERS] if driver.share]
    if not top:
        return ["Nothing: in every fold, the best model ignored all the features."]
    doubt = Note("The model does not beat the mean, so these may well be noise.")
    shares = {f"{one.feature} ({_way(one.direction)})": one.share for one in top}
    return [
        *([] if summary.baselines[MEAN_ONLY].beaten else [doubt]),
        "SHAP values of the held-out sessions. They describe the model, and show no cause.",
        charts.bars("Share of the mean absolute SHAP value", shares),
        _swarm([driver.feature for driver in top], data, found.shap),
    ]


def _way(direction: float | None) -> str:
    if direction is None or abs(direction) < 0.3:
        return "mixed"
    return "raises" if direction > 0 else "lowers"


def _swarm(names: list[str], data: Dataset, shap: np.ndarray) -> charts.Chart:
    """SHAP's summary plot: a row for each feature, and a dot for each session."""
    width, left, row = 640, 170, 30
    chance = np.random.default_rng(0)
    shown = chance.permutation(len(shap))[:_SHOWN_SESSIONS]
    reach, bottom = float(np.abs(shap).max()), row * len(names)

    def x(value: float) -> float:
        return float(left + (width - left - 30) * (value / reach + 1) / 2)

    shapes = [charts.shape("line", x1=x(0), x2=x(0), y1=0, y2=bottom, stroke=charts.COLOURS[-1])]
    for tick in (-reach, 0.0, reach):
        label = number(tick, 2)
        shapes.append(charts.shape("text", label, x=x(tick), y=bottom + 16, text_anchor="middle"))
    for down, name in enumerate(names):
        y, column = row * (down + 0.5), data.names.index(name)
        values = data.features[:, column]
        colours = np.where(np.isnan(values), 2, values > np.nanmedian(values))
        shapes.append(charts.shape("text", name, x=left - 12, y=y + 4, text_anchor="end"))
        for at in shown:
            cx, cy = x(shap[at, column]), y + chance.uniform(-9, 9)
            fill = charts.COLOURS[colours[at]]
            shapes.append(charts.shape("circle", cx=cx, cy=cy, r=2.5, fill=fill, opacity=0.6))
    legend = ["low value", "high value", *["not measured"] * bool(np.isnan(data.features).any())]
    title = "How far each feature moved each session's prediction"
    return charts.Chart(title, width, bottom + 24, shapes, legend)


def _learners(summary: Summary) -> list[Block]:
    rows = [
        [name, summary.chosen.get(name, 0), *_cells(scores)]
        for name, scores in summary.learners.items()
    ]
    return [
        Table(["Learner", "Folds won", *MEASURES.values()], rows),
        "Report the figure at the top. The best row here was picked after seeing the test folds.",
    ]


def _cells(scores: Scores) -> list[Cell]:
    return [scores.estimate(measure) for measure in MEASURES]
