"""The matrix of features, the target and the groups for an outcome model."""

import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from ..ingest.tables import Table
from ..schema.base import Record
from ..schema.errors import InputError
from .clients import group_sessions
from .corpus import Corpus, Studied, named
from .speech import mean

FEWEST_GROUPS = 6
_AMPLE_GROUPS = 40
_ANSWERED_SHARE = 0.8
_OUTLYING_SPANS = 4


class OutcomeSettings(Record):
    target: str
    """A column, or a pattern with * for the mean of a questionnaire's items."""
    minus: str | None = None
    """The same, subtracted from the target to give a change."""
    missing: list[float] = []
    """Numbers that stand for no answer."""
    group: str | None = None
    features: list[Literal["emotions", "behaviour", "voice", "face"]] = Field(
        ["emotions"], min_length=1
    )
    folds: int = Field(10, ge=3)
    inner_folds: int = Field(5, ge=2)
    seed: int = Field(0, ge=0, lt=2**32)

    @property
    def outcome(self) -> str:
        return f"{self.target} minus {self.minus}" if self.minus else self.target


@dataclass(frozen=True)
class Dataset:
    """A row for each session. A feature that was not measured is NaN."""

    ids: list[str]
    names: list[str]
    features: np.ndarray
    sentiment: np.ndarray
    target: np.ndarray
    groups: np.ndarray


def build_dataset(corpus: Corpus, settings: OutcomeSettings) -> Dataset:
    """Sessions that cannot be used move to `corpus.left_out`."""
    listed = corpus.listed
    assert listed
    corpus.keep(lambda one: one.id in listed, "not in the table")
    scores = _scores(corpus, listed.table, settings.target, settings.missing)
    if settings.minus:
        before = _scores(corpus, listed.table, settings.minus, settings.missing)
        scores = {session: score - before[session] for session, score in scores.items()}
    corpus.keep(lambda one: np.isfinite(scores[one.id]), f"no value for {settings.outcome}")
    if group := settings.group and corpus.column(settings.group):
        corpus.keep(lambda one: corpus.cell(one, group), f"no value for {group}")
    target = np.array([scores[one.id] for one in corpus.sessions])
    groups = group_sessions(corpus, group)
    _check_size(corpus, listed.table.name, target, groups)
    _name_outliers(corpus, target)
    columns = {
        name: values
        for kind in settings.features
        for name, values in _feature_columns(corpus, kind).items()
    }
    return Dataset(
        ids=[one.id for one in corpus.sessions],
        names=list(columns),
        features=np.column_stack(list(columns.values())),
        sentiment=_sentiment(corpus.sessions),
        target=target,
        groups=groups,
    )


def _scores(corpus: Corpus, table: Table, typed: str, missing: list[float]) -> dict[str, float]:
    """By session: one column's number, or the mean of the items if four in five are answered."""
    items = [
        column
        for column, heading in table.headings.items()
        if "*" in typed and fnmatch.fnmatchcase(heading.lower(), typed.lower())
    ] or [corpus.column(typed)]
    if items[0] not in table.headings:  # the reports know it, but outcomes come from the table
        items = [table.column(typed)]
    if len(items) > 1:
        corpus.notices.append(f"{typed} is the mean of {named(items)}.")

    def score(session: Studied) -> float:
        numbers = [table.number(row, item) for item in items if (row := corpus.row(session, item))]
        answers = [number for number in numbers if number is not None and number not in missing]
        return float(np.mean(answers)) if len(answers) / len(items) >= _ANSWERED_SHARE else np.nan

    return {session.id: score(session) for session in corpus.sessions}


def _check_size(corpus: Corpus, table: str, target: np.ndarray, groups: np.ndarray) -> None:
    size = len(set(groups))
    if size < FEWEST_GROUPS:
        raise InputError(
            f"{table}: too few clients or groups with a report and an outcome: {size}, and "
            f"cross-validation needs {FEWEST_GROUPS}. Add more. " + " ".join(corpus.caveats)
        )
    if not np.ptp(target):
        raise InputError(f"{table}: the outcome is the same in every session. Choose another.")
    if size < _AMPLE_GROUPS:
        corpus.notices.append(
            f"Only {size} clients or groups: too few to trust the figures or their intervals."
        )


def _name_outliers(corpus: Corpus, target: np.ndarray) -> None:
    low, high = np.quantile(target, [0.15, 0.85])
    far = np.abs(target - (low + high) / 2) > _OUTLYING_SPANS * (high - low)
    if high > low and far.any():
        ids = [corpus.sessions[at].id for at in np.flatnonzero(far)]
        corpus.notices.append(
            f"Kept, but with an outcome far from all the others: {named(ids)}. If a number such "
            "as -99 stands for no answer, give it as --missing."
        )


def _feature_columns(corpus: Corpus, kind: str) -> dict[str, np.ndarray]:
    sessions = corpus.sessions
    if kind == "emotions":
        means = np.array([mean(one.client.emotions) for one in sessions])
        return dict(zip(corpus.emotions, means.T, strict=True))
    if kind == "face" and len({one.face_scale for one in sessions} - {None}) > 1:
        raise InputError(
            "Some faces were measured by OpenFace and some by py-feat, on different scales. "
            "Use one tool for all, or leave face out of --features."
        )
    names = list(dict.fromkeys(name for one in sessions for name in one.measures[kind]))
    table = np.array([list(map(one.measures[kind].get, names)) for one in sessions], dtype=float)
    measured = np.isfinite(table).any(axis=0)
    if not measured.any():
        raise InputError(f"No report has {kind} features. Leave {kind} out of --features.")
    if unmeasured := [names[at] for at in np.flatnonzero(~measured)]:
        corpus.notices.append(f"Measured in no session, so not used: {named(unmeasured)}.")
    if gaps := [sessions[at].id for at in np.flatnonzero(np.isnan(table[:, measured]).any(axis=1))]:
        corpus.notices.append(
            f"Some {kind} features are missing, and take their training fold's median: "
            f"{named(gaps)}."
        )
    return {names[at]: table[:, at] for at in np.flatnonzero(measured)}


def _sentiment(sessions: Sequence[Studied]) -> np.ndarray:
    """VADER's mean. It knows only English, so elsewhere the emotions' valence stands in."""
    vader = np.array([mean(one.client.sentiment) for one in sessions])
    if np.isfinite(vader).all():
        return vader
    return np.array([mean(one.client.valence) for one in sessions])
