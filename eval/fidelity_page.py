"""The figures of `eval fidelity`, and their page."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from ..report import charts
from ..report.grouping import grouped
from ..report.results import Estimate, Note, Section, Table
from ..schema.fidelity import Band
from .intervals import bootstrap, exact_binomial
from .output import in_words, listed

_RANKED_BY = {
    "score": "Fidelity score",
    "opening_score": "Score, first {words} words",
    "alpha": "Alpha alone",
    "coverage": "Coverage alone",
    "words": "Length alone",
}


class Row(NamedTuple):
    session_id: str
    group: str
    subgroup: str | None
    good: bool | None
    score: float | None
    band: Band | None
    opening_score: float | None
    alpha: float | None
    coverage: float | None
    words: int
    alliance_rating: float | None
    alliance_estimate: float | None


class Summary(NamedTuple):
    judged: list[Row]
    """The sessions with both a verdict and a score."""
    unscored: list[str]
    auc: dict[str, Estimate]
    poor_recall: dict[str, Estimate]
    """The share of poor sessions that are not banded close, overall and in each subgroup."""
    alliance: list[Row]
    alliance_mae: dict[str, Estimate]
    notes: Sequence[str] = ()

    @property
    def caveats(self) -> list[str]:
        return [*self.notes, *listed("Too short to score, or with no therapist", self.unscored)]

    def figures(self) -> dict[str, object]:
        good = sum(bool(row.good) for row in self.judged)
        measures = ("unscored", "auc", "poor_recall", "alliance_mae", "notes")
        counts = {"good": good, "poor": len(self.judged) - good}
        return {**counts, **{name: getattr(self, name) for name in measures}}

    def lines(self) -> Iterator[str]:
        yield from (f"Note: {caveat}" for caveat in self.caveats)
        for measure, figures in (("AUC", self.auc), ("Alliance MAE", self.alliance_mae)):
            yield from (f"{measure}, {name}: {in_words(one)}" for name, one in figures.items())


def auc(good: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a good session outscores a poor one; a tie counts half."""
    margins = scores[good][:, None] - scores[~good][None, :]
    return float((np.sign(margins).mean() + 1) / 2) if margins.size else math.nan


def summarise(rows: Sequence[Row], notes: Sequence[str] = ()) -> Summary:
    judged = [row for row in rows if row.good is not None and row.score is not None]
    poor = [row for row in judged if not row.good]
    subgroups = grouped((row for row in poor if row.subgroup), lambda row: str(row.subgroup))
    rated = [row for row in rows if row.alliance_rating and row.alliance_estimate]
    return Summary(
        judged=judged,
        unscored=[row.session_id for row in rows if row.score is None],
        auc={name: _auc_of(judged, name) for name in _RANKED_BY} if judged else {},
        poor_recall={
            name: exact_binomial(sum(row.band != "close" for row in members), len(members))
            for name, members in {"all": poor, **subgroups}.items()
            if members
        },
        alliance=rated,
        alliance_mae=_alliance_errors(rated) if rated else {},
        notes=notes,
    )


def _auc_of(judged: Sequence[Row], name: str) -> Estimate:
    rows = [row for row in judged if getattr(row, name) is not None]
    if not rows:
        return Estimate(None)
    good, scores = [bool(row.good) for row in rows], [getattr(row, name) for row in rows]
    return bootstrap(auc, good, scores, groups=[row.group for row in rows])


def _alliance_errors(rows: Sequence[Row]) -> dict[str, Estimate]:
    """The constant is the ratings' median, the best that any constant can do."""
    ratings = np.array([row.alliance_rating for row in rows], dtype=float)
    guesses = {
        "estimate": np.array([row.alliance_estimate for row in rows], dtype=float),
        "constant": np.median(ratings),
    }
    groups = [row.group for row in rows]
    return {
        name: bootstrap(np.mean, abs(guess - ratings), groups=groups)
        for name, guess in guesses.items()
    }


def sections(summary: Summary, first_words: int) -> list[Section]:
    first = Section("", [Note(caveat) for caveat in summary.caveats])
    return [first, *_quality(summary, first_words), *_alliance(summary)]


def _quality(summary: Summary, first_words: int) -> Iterator[Section]:
    if not summary.judged:
        return
    aucs = {_RANKED_BY[name].format(words=first_words): one for name, one in summary.auc.items()}
    verdicts = grouped(summary.judged, lambda row: "Rated good" if row.good else "Rated poor")
    bands = [
        [verdict, *(sum(row.band == band for row in rows) for band in get_args(Band))]
        for verdict, rows in sorted(verdicts.items())
    ]
    yield Section(
        "Good against poor sessions",
        [
            "The AUC is the chance that a good session ranks above a poor one; 0.5 is chance.",
            charts.bars("AUC", aucs, reference=0.5),
            Table(["Ranked by", "AUC (95% interval)"], list(aucs.items())),
            Table(["Sessions", *get_args(Band)], bands, "Bands"),
            Table(
                ["Subgroup", "Share (95% interval)"],
                list(summary.poor_recall.items()),
                "Poor sessions that were not banded close",
            ),
        ],
    )


def _alliance(summary: Summary) -> Iterator[Section]:
    if not summary.alliance:
        return
    errors = summary.alliance_mae
    is_better = (errors["estimate"].value or 0) < (errors["constant"].value or 0)
    points = [(row.alliance_rating or 0, row.alliance_estimate) for row in summary.alliance]
    yield Section(
        "Alliance",
        [
            *([] if is_better else [Note("The estimate is no better than a constant guess.")]),
            Table(["Predictor", "Mean absolute error (95% interval)"], list(errors.items())),
            charts.scatter(
                "Each session", {"": points}, x_label="Rating", y_label="Estimate", diagonal=True
            ),
        ],
    )
