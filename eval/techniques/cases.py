"""Coded sessions, made ready to be put to a system and compared with its answers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import yaml

from ...ingest.corpora import read_coded
from ...ingest.deidentify import deidentify
from ...ingest.roles import assign_roles
from ...ingest.sessions_table import read_sessions_table
from ...ingest.tables import column_name, keyword, read_table
from ...schema.errors import InputError
from ...schema.files import decode
from ...schema.labels import TASK_LABELS, Role
from ...schema.session import CodedSession, Session, Turn
from ...schema.text import fingerprint, unpunctuated
from ..output import listed

SUBTYPES = ("question", "reflection")
_ROLES = dict.fromkeys(TASK_LABELS, Role.THERAPIST) | {"talk": Role.CLIENT}


def label_set(cell: str) -> frozenset[str]:
    """ "a; b" is two labels, and 1.0, from a column with gaps, is 1."""
    return frozenset(filter(None, map(keyword, re.split("[;|]", cell))))


@dataclass(frozen=True)
class Answer:
    """A system's answer to one task on one turn."""

    labels: frozenset[str]
    confidence: float | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)


Answers = list[dict[str, Answer]]
"""For each turn of a session, by task."""


@dataclass(eq=False)
class Case:
    session: Session
    labels: list[dict[str, str]]
    group: str
    fold: int | None

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(turn.text for turn in self.session.turns)

    @cached_property
    def shown(self) -> list[Turn]:
        """The turns as a model or a reader gets them in a review: de-identified."""
        return deidentify(self.session).turns

    def truth(self, task: str) -> dict[int, frozenset[str]]:
        """By turn, for the turns that people coded."""
        return {
            at: label_set(cells[task]) for at, cells in enumerate(self.labels) if cells.get(task)
        }

    def attribute(self, name: str, turn: int) -> str | None:
        """What the coded table or the sessions table says of a turn, under this column."""
        info = self.session.info
        value = self.fold if name == "fold" else vars(info).get(name, info.attributes.get(name))
        return self.labels[turn].get(name) if value is None else str(value)


def read_label_map(path: Path) -> dict[str, str]:
    """`theirs: ours` in YAML or JSON, or a table of two columns. An empty value means uncoded."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json"):
        table = read_table(path, aliases={})
        pairs = [list(table.headings.values())]  # in case there is no header
        pairs += [[row[column] for column in table.columns] for row in table.rows]
        if len(table.columns) >= 2:
            return {old: new for old, new, *_ in pairs}
    else:
        try:  # BaseLoader keeps codes such as NO and 01 as text
            found = yaml.load(decode(path.read_bytes(), path.name), yaml.BaseLoader)
        except yaml.YAMLError:
            found = None
        if isinstance(found, dict) and all(isinstance(new, str) for new in found.values()):
            return {old: "" if new in ("null", "~") else new for old, new in found.items()}
    raise InputError(
        f"{path.name}: this is not a label map. Give a table of two columns, or a .yaml file "
        "with lines like 'OQ: question'."
    )


def read_sessions(
    data: Path, label_map: Mapping[str, str] | None, sessions: Path | None
) -> tuple[list[CodedSession], list[str]]:
    """The sessions that consent, with what the sessions table adds, and notes on that table."""
    found = read_coded(data, label_map)
    if sessions is None:
        return found, []
    table = read_sessions_table(sessions)
    kept = [coded for coded in found if table.consents(coded.session.id)]
    if not kept:
        raise InputError(f"{sessions.name}: no session of {data.name} has consent. Check the ids.")
    for coded in kept:
        own, given = coded.session.info, table.info(coded.session.id)
        update = given.model_dump(exclude_defaults=True)
        update["attributes"] = own.attributes | given.attributes
        coded.session.info = own.model_copy(update=update)
        coded.group = given.client_id or coded.group
    ids = [coded.session.id for coded in found]
    notes = listed("Left out for want of consent", [one for one in ids if not table.consents(one)])
    return kept, notes + listed("In the sessions table, but not found", table.unmatched(ids))


def prepare(coded: CodedSession, tasks: Sequence[str], *, punctuated: bool) -> Case:
    """A task of the form `behaviour=COLUMN` takes its labels from that column."""
    labels = [dict(cells) for cells in coded.labels]
    pairs = zip(coded.session.turns, labels, strict=True)
    coded_as_therapist = {turn.speaker for turn, cells in pairs if "behaviour" in cells}
    session = assign_roles(coded.session, ",".join(sorted(coded_as_therapist)) or None)
    for task, _, column in (typed.partition("=") for typed in tasks if "=" in typed):
        _copy_column(session, labels, column_name(column), column_name(task))
    if not punctuated:
        turns = [t.model_copy(update={"text": unpunctuated(t.text)}) for t in session.turns]
        session = session.model_copy(update={"turns": turns})
    return Case(session, labels, coded.group, coded.fold)


def _copy_column(session: Session, labels: list[dict[str, str]], column: str, task: str) -> None:
    """Such a column often holds both speakers' codes: each task takes its own speaker's."""
    for turn, cells in zip(session.turns, labels, strict=True):
        label = cells.get(column)
        cells.pop(task, None)
        if label and _ROLES.get(task, turn.role) is turn.role:
            check_label(task, label, f"{session.info.source}:{turn.line}")
            cells[task] = label


def check_label(task: str, label: str, place: str) -> None:
    if task in TASK_LABELS and label.casefold() not in TASK_LABELS[task]:
        raise InputError(
            f"{place}: the {task} label is not one of {', '.join(TASK_LABELS[task])}. "
            "Correct it, or give a --label-map."
        )
