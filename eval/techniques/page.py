"""The page of results."""

import itertools
from collections.abc import Iterator

from ...report.charts import bars, heatmap, lines
from ...report.numbers import count
from ...report.results import Block, Note, Section, Table
from .baselines import MAJORITY, TFIDF
from .cases import SUBTYPES
from .run import TechniqueResults
from .scoring import NO_LABEL, SystemResult, TaskResult

_TITLES = {
    "behaviour": "Therapist behaviour",
    "talk": "Client talk",
    "question": "Open or closed question",
    "reflection": "Simple or complex reflection",
}
_METHOD = (
    "Intervals are 95%, from resampling whole sessions (or clients or source videos, where known). "
    "Macro-F1 is the mean over the labels that people used. The majority class is the commonest "
    "label in the data. TF-IDF is a logistic regression on words and pairs of words, "
    "cross-validated on the data by those same groups."
)


def sections(results: TechniqueResults) -> Iterator[Section]:
    yield Section("What was scored", list(_overview(results)))
    for task, result in results.tasks.items():
        title = _TITLES.get(task, task)
        yield Section(title, list(_summary(task, result)))
        for name, scores in result.systems.items():
            if name not in (MAJORITY, TFIDF):
                yield Section(f"{title}: {name} in detail", list(_detail(result, scores)))


def _overview(results: TechniqueResults) -> Iterator[Block]:
    yield from map(Note, results.notes)
    form = "lower-cased and without punctuation" if results.unpunctuated else "as written"
    yield f"{count(len(results.sessions), 'session')}, {form}. {_METHOD}"
    yield from (f"{name}: {description}" for name, description in results.systems.items())
    for cause, ids in results.left_out.items():
        yield f"{count(len(ids), 'session')} left out ({cause}): {', '.join(ids)}."


def _summary(task: str, result: TaskResult) -> Iterator[Block]:
    systems = result.systems
    yield f"{count(result.turns, 'turn')} in {count(result.groups, 'group')}."
    if task in SUBTYPES:
        yield f"Only the turns that people and every system took for a {task} are scored."
    if result.multi_label:
        yield "A turn can have several labels. Accuracy counts turns with all of them right."
    for name, scores in systems.items():
        if scores.unanswered:
            yield Note(
                f"{name} gave no label for {count(scores.unanswered, 'turn')}: scored wrong."
            )
    yield Table(
        ["System", "Macro-F1", "Accuracy", "Kappa", "Calibration error"],
        [(n, s.macro_f1, s.accuracy, s.kappa, s.calibration_error) for n, s in systems.items()],
    )
    yield bars("Macro-F1", {name: scores.macro_f1 for name, scores in systems.items()})
    yield Table(
        ["Systems", "Macro-F1", "Accuracy"],
        [(f"{c.first} minus {c.second}", c.macro_f1, c.accuracy) for c in result.comparisons],
        "Paired differences. An interval that includes 0 does not show a difference.",
    )
    for column, parts in itertools.groupby(result.subgroups, lambda part: part.column):
        rows = [(part.value, part.turns, *part.macro_f1.values()) for part in parts]
        yield Table([column.capitalize(), "Turns", *systems], rows, f"Macro-F1 by {column}")


def _detail(result: TaskResult, scores: SystemResult) -> Iterator[Block]:
    yield Table(
        ["Label", "Turns", "Precision", "Recall", "F1"],
        [(label, c.turns, c.precision, c.recall, c.f1) for label, c in scores.classes.items()],
    )
    if not result.multi_label:
        true = [label for label in result.labels if label != NO_LABEL]
        title = "People's labels (rows) against the system's (columns)"
        yield heatmap(title, true, result.labels, scores.confusion[: len(true)])
    if scores.reliability:
        yield lines(
            "Calibration: on the diagonal, confidence can be taken at its word",
            {"Share right": [(claimed, right) for claimed, right, _ in scores.reliability]},
            x_label="Confidence",
            y_label="Share right",
            y_range=(0, 1),
            diagonal=True,
        )
    if scores.worst_errors:
        yield Table(
            ["Session, turn", "Words", "People", "System", "Confidence"],
            [
                (
                    f"{one.session_id}, {one.turn}",
                    one.text,
                    one.truth,
                    one.predicted,
                    one.confidence,
                )
                for one in scores.worst_errors
            ],
            "Its most confident errors",
        )
