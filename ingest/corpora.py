"""Sessions whose turns people have coded: AnnoMI, or a table with a column for each task."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..schema.errors import InputError
from ..schema.labels import TASK_LABELS
from ..schema.session import CodedSession, SessionInfo
from .consent import consents
from .formats.table import TURN_COLUMNS, parse_rows, rows_by_turn, split_sessions
from .speech import to_session
from .tables import Aliases, Row, Table, read_table

_SIMPLE, _FULL, _FOLDS = "AnnoMI-simple.csv", "AnnoMI-full.csv", "folds.csv"
CODED_COLUMNS: Aliases = {
    **TURN_COLUMNS,
    "behaviour": ("behavior", "main_therapist_behaviour", "therapist_behaviour"),
    "talk": ("client_talk_type", "client_talk", "talk_type"),
    "question": ("question_subtype",),
    "reflection": ("reflection_subtype",),
    "quality": ("mi_quality",),
    "client_id": (),
    "therapist_id": (),
}
_ATTRIBUTES = ("quality", "topic", "video_title", "video_url")
_NOT_TASKS = {
    *TURN_COLUMNS,
    *_ATTRIBUTES,
    *SessionInfo.model_fields,
    *("fold", "group", "id", "line", "duration", "notes", "comment", "comments", "remarks"),
}
_NOT_TASK_ENDINGS = ("_id", "_idx", "_index", "_exists")
LABEL_SYNONYMS = {"therapist_input": "input", "therapist input": "input"}


def read_coded(path: Path, label_map: Mapping[str, str] | None = None) -> list[CodedSession]:
    """The sessions that consent, in the file's order. Several annotators' labels go to a vote.

    `label_map` renames the file's labels, in any task; one that is mapped to "" is left uncoded.
    """
    path = _table_in(path) if path.is_dir() else path
    renames = LABEL_SYNONYMS | {old.casefold(): new for old, new in (label_map or {}).items()}
    sessions = _read(path, renames)
    if path.name == _SIMPLE and path.with_name(_FULL).is_file():
        _add_subtypes(sessions, _read(path.with_name(_FULL), renames))
    if path.with_name(_FOLDS).is_file():
        _add_folds(sessions, read_table(path.with_name(_FOLDS), ("session_id", "fold")))
    return sessions


def _table_in(folder: Path) -> Path:
    for name in (_SIMPLE, _FULL):
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"{folder.name}: the folder has no {_SIMPLE}. Pass the coded table itself.")


def _read(path: Path, renames: Mapping[str, str]) -> list[CodedSession]:
    table = read_table(path, ("text",), CODED_COLUMNS)
    if not {"speaker", "role"} & set(table.columns):
        raise InputError(f"{table.name}: there is no speaker column. Add one.")
    labeller = _Labeller(table, renames)
    sessions = [
        _coded_session(table, session_id or path.stem, rows, labeller)
        for session_id, rows in split_sessions(table).items()
        if consents(replace(table, rows=rows)) and any(row["text"] for row in rows)
    ]
    if not sessions:
        raise InputError(
            f"{table.name}: there are no turns, or none with consent. Check the table."
        )
    return sessions


class _Labeller:
    """Gives the labels of a turn, each spelled as it first was in the table."""

    def __init__(self, table: Table, renames: Mapping[str, str]) -> None:
        self.table, self.renames = table, renames
        self.tasks = [
            column
            for column in table.columns
            if column not in _NOT_TASKS and not column.endswith(_NOT_TASK_ENDINGS)
        ]
        self.spellings: dict[tuple[str, str], str] = {}

    def vote(self, rows: Sequence[Row]) -> dict[str, str]:
        """A task is coded where at least half of the turn's annotators coded it."""
        labels = {}
        for task in self.tasks:
            votes = [label for row in rows if (label := self._label(row, task))]
            if 2 * len(votes) >= len(rows):
                labels[task] = Counter(votes).most_common(1)[0][0]
        return labels

    def _label(self, row: Row, task: str) -> str:
        # In a clinic's own scheme "none" is a label like any other.
        is_coded = row.value(task) or (task not in TASK_LABELS and row[task].lower() == "none")
        label = self.renames.get(row[task].casefold(), row[task]) if is_coded else ""
        if not label or task not in TASK_LABELS:
            return self.spellings.setdefault((task, label.casefold()), label)
        if label.lower() not in TASK_LABELS[task]:
            shown = f" '{label}'" if len(label.split()) == 1 and len(label) <= 30 else ""
            raise InputError(
                f"{self.table.name}:{row.line}: the {task} label{shown} is not one of "
                f"{', '.join(TASK_LABELS[task])}. Correct it, or map it to one of them."
            )
        return label.lower()


def _coded_session(
    table: Table, session_id: str, rows: Sequence[Row], labeller: _Labeller
) -> CodedSession:
    def first(column: str) -> str | None:
        return next(filter(None, (row.value(column) for row in rows)), None)

    transcript = parse_rows(replace(table, rows=list(rows)))
    transcript.info = SessionInfo(
        client_id=first("client_id"),
        therapist_id=first("therapist_id"),
        attributes={column: value for column in _ATTRIBUTES if (value := first(column))},
    )
    return CodedSession(
        session=to_session(session_id, table.name, transcript),
        labels=[labeller.vote(turn_rows) for turn_rows in rows_by_turn(rows)],
        group=first("group") or first("client_id") or first("video_url") or session_id,
        fold=_fold(table, rows[0]),
    )


def _fold(table: Table, row: Row) -> int | None:
    fold = table.number(row, "fold")
    return None if fold is None else int(fold)


def _add_subtypes(sessions: Sequence[CodedSession], detailed: Sequence[CodedSession]) -> None:
    details = {coded.session.id: coded.labels for coded in detailed}
    for coded in sessions:
        if len(extra := details.get(coded.session.id, [])) == len(coded.labels):
            coded.labels = [more | main for more, main in zip(extra, coded.labels, strict=True)]


def _add_folds(sessions: Sequence[CodedSession], table: Table) -> None:
    folds = {row["session_id"]: _fold(table, row) for row in table.rows}
    for coded in sessions:
        if coded.fold is None:
            coded.fold = folds.get(coded.session.id)
