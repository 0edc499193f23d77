"""A file of anyone's predictions, and ours in the same form."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...ingest.corpora import CODED_COLUMNS, LABEL_SYNONYMS
from ...ingest.formats.table import rows_by_turn, split_sessions
from ...ingest.tables import Row, read_table
from ...schema.errors import InputError
from ...schema.tables import write_csv
from ...schema.text import words
from .cases import Answer, Answers, Case, check_label, label_set
from .systems import Coded, System

_TURN = "utterance_id"
_PLAIN_NAMES = ("prediction", "predicted", "pred", "label")


class PredictionsFile(System):
    """Rows are matched by `turn`, counted from 0; or in order, if they have `text` or no `turn`."""

    def __init__(
        self, path: Path, cases: Sequence[Case], tasks: Sequence[str], label_map: Mapping[str, str]
    ) -> None:
        self._table = table = read_table(path, aliases=CODED_COLUMNS)
        self._renames = LABEL_SYNONYMS | {old.casefold(): new for old, new in label_map.items()}
        self._columns = {task: task for task in tasks if task in table.columns}
        # A column that is just called "prediction" answers the first task.
        if plain := next((name for name in _PLAIN_NAMES if name in table.columns), None):
            self._columns = {tasks[0]: plain} | self._columns
        if not self._columns:
            raise InputError(
                f"{table.name}: there is no column for {' or '.join(tasks)}. Name one as its task."
            )
        super().__init__(path.stem, list(self._columns))
        rows = split_sessions(table)
        if list(rows) == [""] and len(cases) == 1:
            rows = {cases[0].session.id: rows[""]}
        self._coded = {
            case: self._read(case, rows[case.session.id])
            for case in cases
            if case.session.id in rows
        }
        if not self._coded:
            raise InputError(f"{table.name}: no session_id is one of the data's. Check the ids.")
        self.unmatched = sorted(rows.keys() - {case.session.id for case in cases})

    def covers(self, case: Case) -> bool:
        return case in self._coded

    def code(self, cases: Sequence[Case]) -> Coded:
        return {case: self._coded[case] for case in cases}

    def describe(self) -> str:
        return f"Predictions from {self._table.name}; what their model was trained on is unknown"

    def _read(self, case: Case, rows: Sequence[Row]) -> Answers:
        is_numbered = _TURN in self._table.columns and "text" not in self._table.columns
        placed = self._by_number(case, rows) if is_numbered else self._in_order(case, rows)
        return [self._answers(placed[at]) if at in placed else {} for at in range(len(case.labels))]

    def _coded_turns(self, case: Case) -> set[int]:
        return {at for task in self.tasks for at in case.truth(task)}

    def _by_number(self, case: Case, rows: Sequence[Row]) -> dict[int, Row]:
        placed: dict[int, Row] = {}
        for row in rows:
            at = self._table.number(row, _TURN)
            if at is None or at not in range(len(case.labels)) or at in placed:
                raise InputError(
                    f"{self._table.name}:{row.line}: the turn is repeated, or is not from 0 to "
                    f"{len(case.labels) - 1}. Count each session's turns from 0."
                )
            placed[int(at)] = row
        coded = self._coded_turns(case)
        if coded.isdisjoint(placed) and coded == {at - 1 for at in placed}:
            raise InputError(f"{self._table.name}: turns are counted from 1. Count them from 0.")
        return placed

    def _in_order(self, case: Case, rows: Sequence[Row]) -> dict[int, Row]:
        turns, has_text = case.session.turns, "text" in self._table.columns
        rows = [row for row, *_ in rows_by_turn(rows)] if has_text else rows
        places = range(len(turns)) if len(rows) == len(turns) else sorted(self._coded_turns(case))
        if len(rows) != len(places):
            raise InputError(
                f"{self._table.name}:{rows[0].line if rows else 1}: this session has {len(rows)} "
                f"rows for {len(turns)} turns. Give a row for each, or a turn column and no text."
            )
        for at, row in zip(places, rows, strict=True):
            if has_text and words(row["text"]) != words(turns[at].text):
                raise InputError(
                    f"{self._table.name}:{row.line}: these are not the words of turn {at}. "
                    "Keep the rows in the data's order."
                )
        return dict(zip(places, rows, strict=True))

    def _answers(self, row: Row) -> dict[str, Answer]:
        place, answers = f"{self._table.name}:{row.line}", {}
        for task, column in self._columns.items():
            cell = row[column] if row[column].lower() == "none" else row.value(column) or ""
            if not (label := self._renames.get(cell.casefold(), cell)):
                continue
            check_label(task, label, place)
            named = f"{task}_confidence"
            is_bare = named not in self._table.columns and len(self._columns) == 1
            confidence = self._table.number(row, "confidence" if is_bare else named)
            if not 0 <= (confidence or 0) <= 1:
                raise InputError(f"{place}: the confidence is not from 0 to 1. Give a probability.")
            answers[task] = Answer(label_set(label), confidence)
        return answers


def write_predictions(path: Path, coded: Coded, tasks: Sequence[str]) -> None:
    """Without any text. A later run can take the file as --predictions, to compare two models."""
    rows = [
        {"session_id": case.session.id, "turn": at}
        | {task: "; ".join(sorted(answer.labels)) for task, answer in answers.items()}
        | {f"{task}_confidence": answer.confidence for task, answer in answers.items()}
        for case, turns in coded.items()
        for at, answers in enumerate(turns)
    ]
    columns = [column for task in tasks for column in (task, f"{task}_confidence")]
    write_csv(path, ["session_id", "turn", *columns], rows)
