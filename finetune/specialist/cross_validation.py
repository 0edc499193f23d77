"""From out-of-fold probabilities to the heads' second look, their scores and the kept tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from ...schema.specialist import Head
from ...schema.text import unpunctuated
from ...specialists import out_of_fold
from ...specialists.model import ByTask
from .card import score
from .losses import targets
from .recipe import Example, TrainingSet
from .second_look import Reading, add_second_look

FORMS = {True: "as written", False: "unpunctuated"}


def conclude(
    data: TrainingSet,
    heads: Sequence[Head],
    examples: Sequence[Example],
    chances: Mapping[bool, ByTask],
    out: Path,
    look: bool,
) -> tuple[list[Head], dict[str, dict[str, float]]]:
    """`chances` has a row for each example, punctuated and not. It is revised in place."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row, example in enumerate(examples):
        if example.place:
            rows[example.place[0]].append(row)
    # A session that the table holds twice is read once.
    rows = {session: at[: len(data.turns[session])] for session, at in rows.items()}
    forms = [(session, punctuated) for session in rows for punctuated in FORMS]
    concluded, kept = [], {}
    for head in heads:
        readings = [
            _reading(
                data, head, [examples[at] for at in rows[s]], chances[p][head.task][rows[s]], p
            )
            for s, p in forms
        ]
        tables = [reading.table for reading in readings]
        if look and readings:
            head, tables = add_second_look(head, readings)
        concluded.append(head)
        for (session, punctuated), table in zip(forms, tables, strict=True):
            chances[punctuated][head.task][rows[session]] = table
            name = out_of_fold.key(session, head.task, punctuated=punctuated)
            kept[name] = table.astype(np.float16)
    save_file(kept, out / out_of_fold.OUT_OF_FOLD)
    return concluded, {
        f"Out of fold, {name}": score(concluded, examples, chances[punctuated])
        for punctuated, name in FORMS.items()
    }


def _reading(
    data: TrainingSet, head: Head, examples: Sequence[Example], table: np.ndarray, punctuated: bool
) -> Reading:
    place, fold = examples[0].place, examples[0].fold
    assert place and fold is not None
    turns = data.turns[place[0]]
    if not punctuated:
        turns = [turn.model_copy(update={"text": unpunctuated(turn.text)}) for turn in turns]
    truth, known = targets(head, examples)
    return Reading(
        turns, table, {int(at): truth[at].argmax() for at in np.flatnonzero(known)}, fold
    )
