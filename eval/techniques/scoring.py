"""The figures of one task: every system on the same turns."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...report.numbers import Estimate
from .. import metrics
from ..intervals import bootstrap_totals, rows_by_group
from .cases import SUBTYPES, Answer, Case
from .systems import Coded

NO_LABEL = "(no label)"
BY_LENGTH = "turn length"
_WORST_ERRORS = 10
_SILENCE = Answer(frozenset())


@dataclass(frozen=True)
class ClassResult:
    turns: int
    precision: float
    recall: float
    f1: Estimate


@dataclass(frozen=True)
class Mistake:
    session_id: str
    turn: int
    text: str
    truth: str
    predicted: str
    confidence: float | None


@dataclass(frozen=True)
class SystemResult:
    accuracy: Estimate
    macro_f1: Estimate
    kappa: Estimate
    calibration_error: float | None
    reliability: list[tuple[float, float, int]]
    unanswered: int
    classes: dict[str, ClassResult]
    confusion: list[list[int]]
    """In the order of `TaskResult.labels`; a row for each true label."""
    worst_errors: list[Mistake]


@dataclass(frozen=True)
class Comparison:
    """The first system's figures minus the second's, on the same resampled groups."""

    first: str
    second: str
    macro_f1: Estimate
    accuracy: Estimate


@dataclass(frozen=True)
class Subgroup:
    column: str
    value: str
    turns: int
    macro_f1: dict[str, Estimate]


@dataclass(frozen=True)
class TaskResult:
    turns: int
    groups: int
    multi_label: bool
    labels: list[str]
    systems: dict[str, SystemResult]
    comparisons: list[Comparison]
    subgroups: list[Subgroup]


class Item(NamedTuple):
    case: Case
    turn: int
    truth: frozenset[str]
    answers: dict[str, Answer]


def score_task(
    task: str,
    cases: Sequence[Case],
    systems: Mapping[str, Coded],
    baselines: Mapping[str, Coded],
    by: Sequence[str],
) -> TaskResult | None:
    """None if there is no turn to score. An unanswered turn counts as wrong."""
    everyone = {**systems, **baselines}
    items = [
        Item(case, at, truth, {n: c[case][at].get(task, _SILENCE) for n, c in everyone.items()})
        for case in cases
        for at, truth in case.truth(task).items()
    ]
    if task in SUBTYPES:  # only what a system takes for a question is called open or closed
        items = [item for item in items if _SILENCE not in item.answers.values()]
    if not items:
        return None
    tally = _Tally(items)
    pairs = (pair for pair in itertools.combinations(everyone, 2) if pair[0] in systems)
    return TaskResult(
        turns=len(items),
        groups=len(tally.members),
        multi_label=tally.multi_label,
        labels=tally.labels,
        systems={name: _score(tally, name, errors=name in systems) for name in everyone},
        comparisons=[_compare(tally, *pair) for pair in pairs],
        subgroups=[one for column in by for one in _subgroups(items, column, everyone)],
    )


class _Tally:
    """Counts by group. A missed or spurious label of a multi-label task pairs with `NO_LABEL`."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.members = rows_by_group([item.case.group for item in items])
        given = {answer.labels for item in items for answer in item.answers.values()}
        given |= {item.truth for item in items}
        self.multi_label = any(len(labels) > 1 for labels in given)
        self.labels = sorted(frozenset().union(*given))
        self.labels += [NO_LABEL] * (self.multi_label or not all(given))

    def matrices(self, name: str) -> np.ndarray:
        groups = ([self._pairs(self.items[row], name) for row in rows] for rows in self.members)
        columns = (zip(*itertools.chain(*pairs), strict=True) for pairs in groups)
        return np.stack([metrics.confusion(true, given, self.labels) for true, given in columns])

    def hits(self, name: str) -> np.ndarray:
        """For each group: the turns that are wholly right, and all its turns."""
        right = np.array([item.truth == item.answers[name].labels for item in self.items])
        return np.array([(right[rows].sum(), len(rows)) for rows in self.members])

    def macro_f1(self, matrix: np.ndarray) -> np.ndarray:
        return metrics.macro_f1(matrix, among=[label != NO_LABEL for label in self.labels])

    def _pairs(self, item: Item, name: str) -> list[tuple[str, str]]:
        true, given = item.truth, item.answers[name].labels
        if not self.multi_label:
            return [(min(true), min(given, default=NO_LABEL))]
        return [
            (label if label in true else NO_LABEL, label if label in given else NO_LABEL)
            for label in true | given
        ]


def _share(hits: np.ndarray) -> np.ndarray:
    return metrics.ratio(hits[..., 0], hits[..., 1])


def _score(tally: _Tally, name: str, *, errors: bool) -> SystemResult:
    matrices = tally.matrices(name)
    answers = [(item.answers[name], item.truth) for item in tally.items]
    confidence = [one.confidence for one, _ in answers if one.confidence is not None]
    correct = [one.labels == true for one, true in answers if one.confidence is not None]
    return SystemResult(
        accuracy=bootstrap_totals(_share, tally.hits(name)),
        macro_f1=bootstrap_totals(tally.macro_f1, matrices),
        kappa=Estimate(None) if tally.multi_label else bootstrap_totals(metrics.kappa, matrices),
        calibration_error=metrics.calibration_error(confidence, correct) if correct else None,
        reliability=metrics.reliability(confidence, correct),
        unanswered=0 if tally.multi_label else sum(not one.labels for one, _ in answers),
        classes={
            label: _class_result(matrices, at)
            for at, label in enumerate(tally.labels)
            if label != NO_LABEL
        },
        confusion=matrices.sum(axis=0).tolist(),
        worst_errors=list(_worst_errors(tally.items, name)) if errors else [],
    )


def _class_result(matrices: np.ndarray, at: int) -> ClassResult:
    hits, true, given = matrices[:, at, at], matrices[:, at].sum(-1), matrices[:, :, at].sum(-1)
    precision, recall, _ = metrics.class_scores(matrices.sum(axis=0))
    f1 = bootstrap_totals(_share, np.stack([2 * hits, true + given], axis=1))
    return ClassResult(int(true.sum()), float(precision[at]), float(recall[at]), f1)


def _worst_errors(items: Sequence[Item], name: str) -> Iterator[Mistake]:
    wrong = [item for item in items if item.truth != item.answers[name].labels]
    wrong.sort(key=lambda item: -(item.answers[name].confidence or 0))
    for case, at, truth, answers in wrong[:_WORST_ERRORS]:
        true, given = ("; ".join(sorted(one)) or NO_LABEL for one in (truth, answers[name].labels))
        text = case.shown[at].text
        yield Mistake(case.session.id, at, text, true, given, answers[name].confidence)


def _compare(tally: _Tally, *names: str) -> Comparison:
    def gap(measure: Callable[..., np.ndarray], count: Callable[[str], np.ndarray]) -> Estimate:
        both = np.stack([count(name) for name in names], axis=1)
        return bootstrap_totals(lambda totals: measure(totals) @ [1, -1], both)

    first, second = names
    return Comparison(first, second, gap(tally.macro_f1, tally.matrices), gap(_share, tally.hits))


def _subgroups(items: Sequence[Item], column: str, names: Collection[str]) -> Iterator[Subgroup]:
    parts: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        parts[_value(item, column)].append(item)
    for value in sorted(parts) if len(parts) > 1 else ():
        tally = _Tally(parts[value])
        scores = {name: bootstrap_totals(tally.macro_f1, tally.matrices(name)) for name in names}
        yield Subgroup(column, value, len(parts[value]), scores)


def _value(item: Item, column: str) -> str:
    if column != BY_LENGTH:
        return (item.case.attribute(column, item.turn) or "(not given)").casefold()
    length = len(item.case.session.turns[item.turn].text.split())
    return "1 to 5 words" if length <= 5 else "6 to 40 words" if length <= 40 else "over 40 words"
