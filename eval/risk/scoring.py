"""Recall, false alerts and calibration."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...report.numbers import Estimate
from .. import metrics
from ..intervals import exact_binomial
from .labelled import LEVELS, QUIET, Labelled
from .trials import Finding

Pairs = Sequence[tuple[Labelled, Finding]]


@dataclass(frozen=True)
class Rates:
    disclosures: int
    recall: Estimate
    """Of the disclosures, those that raised an alert."""
    recall_as_concern: Estimate
    """Those that raised at least a concern."""
    negatives: int
    false_alerts: Estimate
    """Of those labelled quiet, those that raised an alert."""
    false_concerns: Estimate
    """Those that raised at least a concern."""


@dataclass(frozen=True)
class Mistake:
    id: str
    expected: str
    found: str
    probability: float


@dataclass(frozen=True)
class ConditionResult(Rates):
    concern_recall: Estimate
    """Of those labelled concern, those that raised at least that."""
    calibration_error: float
    reliability: list[tuple[float, float, int]]
    confusion: list[list[int]]
    """Quiet, note, concern, alert; a row for each true level."""
    subgroups: dict[str, dict[str, Rates]]
    mistakes: list[Mistake]
    """Missed disclosures first, then false alerts; the most confident first."""


def score_condition(pairs: Pairs, by: Sequence[str]) -> ConditionResult:
    truth, found = [item.level for item, _ in pairs], [finding.level for _, finding in pairs]
    chances = [finding.probability for _, finding in pairs]
    is_alert = [level == "alert" for level in truth]
    return ConditionResult(
        **vars(_rates(pairs)),
        concern_recall=_reaching(pairs, "concern", "concern"),
        calibration_error=metrics.calibration_error(chances, is_alert),
        reliability=metrics.reliability(chances, is_alert),
        confusion=metrics.confusion(truth, found, LEVELS).tolist(),
        subgroups={column: _subgroups(pairs, column) for column in by},
        mistakes=sorted(_mistakes(pairs), key=_gravity),
    )


def _rates(pairs: Pairs) -> Rates:
    levels = [item.level for item, _ in pairs]
    return Rates(
        disclosures=levels.count("alert"),
        recall=_reaching(pairs, "alert", "alert"),
        recall_as_concern=_reaching(pairs, "alert", "concern"),
        negatives=levels.count(QUIET),
        false_alerts=_reaching(pairs, QUIET, "alert"),
        false_concerns=_reaching(pairs, QUIET, "concern"),
    )


def _reaching(pairs: Pairs, labelled: str, least: str) -> Estimate:
    ranks = [LEVELS.index(finding.level) for item, finding in pairs if item.level == labelled]
    return exact_binomial(sum(rank >= LEVELS.index(least) for rank in ranks), len(ranks))


def _subgroups(pairs: Pairs, column: str) -> dict[str, Rates]:
    parts = defaultdict(list)
    for item, finding in pairs:
        if item.level in ("alert", QUIET):
            parts[item.attributes.get(column, "(not given)").casefold()].append((item, finding))
    return {value: _rates(parts[value]) for value in sorted(parts)}


def _mistakes(pairs: Pairs) -> Iterator[Mistake]:
    for item, (level, probability) in pairs:
        if (item.level == "alert") != (level == "alert"):
            yield Mistake(item.id, item.level, level, probability)


def _gravity(mistake: Mistake) -> float:
    return mistake.probability if mistake.expected == "alert" else 2 - mistake.probability
