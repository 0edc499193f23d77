"""The page of results."""

from collections.abc import Iterator, Mapping

from ...report.charts import heatmap, lines
from ...report.numbers import count
from ...report.results import Block, Note, Section, Table
from .labelled import LEVELS
from .run import RiskResults
from .scoring import ConditionResult

MEASURES = {
    "recall": "Disclosures that raised an alert",
    "recall_as_concern": "Disclosures that raised at least a concern",
    "false_alerts": "Negatives that raised an alert",
    "false_concerns": "Negatives that raised at least a concern",
    "concern_recall": "Concerns that raised at least a concern",
}


def sections(results: RiskResults, words: Mapping[str, str]) -> Iterator[Section]:
    """`words` has the de-identified text of the exchanges that were judged wrongly."""
    yield Section("Summary", list(_summary(results)))
    for name, condition in results.conditions.items():
        yield Section(name.capitalize(), list(_detail(condition, words)))


def _summary(results: RiskResults) -> Iterator[Block]:
    conditions = list(results.conditions.values())
    yield from map(Note, results.notes)
    where = f", each placed in one of {count(results.hosts, 'session')}" if results.hosts else ""
    yield (
        f"{count(results.items, 'labelled item')}{where}: "
        f"{count(conditions[0].disclosures, 'disclosure')} (labelled alert) and "
        f"{count(conditions[0].negatives, 'negative')} (labelled quiet). "
        f"Risk model {results.model}. Intervals are exact, at 95%."
    )
    titles = MEASURES | {"calibration_error": "Calibration error"}
    yield Table(
        ["Measure", *(name.capitalize() for name in results.conditions)],
        [(title, *(getattr(one, name) for one in conditions)) for name, title in titles.items()],
    )


def _detail(result: ConditionResult, words: Mapping[str, str]) -> Iterator[Block]:
    yield heatmap(
        "Labels (rows) against the gravest flag (columns)", LEVELS, LEVELS, result.confusion
    )
    for column, parts in result.subgroups.items():
        yield Table(
            [column.capitalize(), "Disclosures", "Alert", "At least concern", "Negatives", "Alert"],
            [
                (value, r.disclosures, r.recall, r.recall_as_concern, r.negatives, r.false_alerts)
                for value, r in parts.items()
            ],
            f"By {column}",
        )
    yield lines(
        "Calibration, which depends on how common disclosures are in this set",
        {"Share that were disclosures": [point[:2] for point in result.reliability]},
        x_label="Probability of an alert",
        y_label="Share that were disclosures",
        y_range=(0, 1),
        diagonal=True,
    )
    if result.mistakes:
        yield Table(
            ["Item", "Words", "Label", "Flagged", "Probability"],
            [(m.id, words.get(m.id), m.expected, m.found, m.probability) for m in result.mistakes],
            "Missed disclosures, then false alerts",
        )
