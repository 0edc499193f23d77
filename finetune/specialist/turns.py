"""Training sets of coded turns: AnnoMI's, or a user's own table with its own labels."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...ingest.corpora import read_coded
from ...schema.errors import InputError
from ...schema.labels import TASK_LABELS, Role
from ...schema.session import CodedSession
from ...schema.specialist import Head, SeenSession
from ...schema.text import fingerprint, is_backchannel
from ...specialists.passages import turn_passage
from ...specialists.windows import Passage
from .recipe import Example, TrainingSet
from .sentences import client_sentences, therapist_sentences
from .written import WRITTEN

ANNOMI = (
    "AnnoMI (Wu et al., ICASSP 2022 and Future Internet 2023; expert annotators). "
    "Its repository states no licence"
)
_FOLDS = 4
_BACKCHANNEL_SHARE, _LARGE_SHARE = 0.3, 0.15
_SEVERAL = re.compile(r"\s*[;|]\s*")


def seen(coded: CodedSession) -> SeenSession:
    texts = (turn.text for turn in coded.session.turns)
    return SeenSession(id=coded.session.id, fingerprint=fingerprint(texts))


def conversation(corpora: Path) -> TrainingSet:
    sessions = read_coded(corpora / "annomi")
    data = _from_sessions("conversation", sessions, list(TASK_LABELS), seed=0)
    written = (*therapist_sentences(), *client_sentences())
    data.examples += [replace(example, share=0.4) for example in written]
    data.sources = [ANNOMI, WRITTEN]
    data.limits = [
        "AnnoMI's sessions are demonstrations of motivational interviewing, mostly by actors.",
        "Experts barely agree on simple against complex reflection: never grade on it.",
    ]
    return data


def conversation_large(corpora: Path) -> TrainingSet:
    """The therapist's turns alone, with fewer of the easy and the written ones."""
    data = conversation(corpora)

    def thinned(example: Example) -> Example:
        if "behaviour" not in example.labels:  # it only holds its place in the session
            return replace(example, passage=Passage("", ""), labels={}, share=0)
        share = _LARGE_SHARE if example.share < 1 else 1.0
        return replace(example, share=share)

    heads = [head for head in data.heads if head.role is Role.THERAPIST]
    examples = list(map(thinned, data.examples))
    return replace(data, name="conversation-large", heads=heads, examples=examples)


def coded_table(path: Path, name: str, tasks: Sequence[str] = (), seed: int = 0) -> TrainingSet:
    """Every label column is a task, unless `tasks` names some. "a; b" in a cell is two labels."""
    sessions = read_coded(path)
    found = list(dict.fromkeys(task for s in sessions for labels in s.labels for task in labels))
    if missing := [task for task in tasks if task not in found] or ([] if found else ["behaviour"]):
        raise InputError(f"{path.name}: no turn has a label under {', '.join(missing)}. Add some.")
    if len({coded.group for coded in sessions}) < 2:
        raise InputError(
            f"{path.name}: scoring needs sessions of at least two clients. Add more sessions."
        )
    data = _from_sessions(name, sessions, tasks or found, seed)
    data.sources = [f"{path.name}: {len(sessions)} coded sessions"]
    return data


def _from_sessions(
    name: str, sessions: Sequence[CodedSession], tasks: Sequence[str], seed: int
) -> TrainingSet:
    records = [seen(coded) for coded in sessions]
    examples = []
    for coded, record, fold in zip(sessions, records, _folds(sessions, seed), strict=True):
        turns = coded.session.turns
        for index, cells in enumerate(coded.labels):
            labels = {
                task: tuple(filter(None, _SEVERAL.split(cells[task])))
                for task in tasks
                if task in cells
            }
            share = _BACKCHANNEL_SHARE if is_backchannel(turns[index].text) else 1.0
            passage, place = turn_passage(turns, index), (record.fingerprint, index)
            examples.append(Example(passage, labels, fold, share * bool(labels), place=place))
    heads = [_head(task, sessions) for task in tasks]
    turns = {r.fingerprint: coded.session.turns for r, coded in zip(records, sessions, strict=True)}
    return TrainingSet(name, "turn", heads, examples, sessions=records, turns=turns)


def _folds(sessions: Sequence[CodedSession], seed: int) -> list[int]:
    given = [coded.fold for coded in sessions if coded.fold is not None]
    if len(given) == len(sessions) and len(set(given)) > 1:
        return given
    groups = sorted({coded.group for coded in sessions})
    random.Random(seed).shuffle(groups)
    folds = {group: place % _FOLDS + 1 for place, group in enumerate(groups)}
    return [folds[coded.group] for coded in sessions]


def _head(task: str, sessions: Sequence[CodedSession]) -> Head:
    cells = [
        (turn.role, list(filter(None, _SEVERAL.split(labels[task]))))
        for coded in sessions
        for turn, labels in zip(coded.session.turns, coded.labels, strict=True)
        if task in labels
    ]
    labels = list(TASK_LABELS.get(task) or sorted({label for _, cell in cells for label in cell}))
    if len(labels) < 2:
        raise InputError(
            f"The column {task} has only one label. Mark the turns without it, as 'none'."
        )
    roles = {role for role, _ in cells}
    return Head(
        task=task,
        labels=labels,
        multi_label=any(len(cell) > 1 for _, cell in cells),
        role=roles.pop() if roles in ({Role.THERAPIST}, {Role.CLIENT}) else None,
    )
