"""Codes for the sessions that a specialist trained on, from the fold that had not seen them."""

from collections.abc import Sequence

from safetensors import safe_open

from ..schema.session import Turn
from ..schema.text import fingerprint, unpunctuated
from .coding import drop_idle_subtypes, unsure, weigh_in
from .model import ByTask, Specialist, to_code

OUT_OF_FOLD = "out_of_fold.safetensors"


def key(session: str, task: str, *, punctuated: bool) -> str:
    """The name of a table with one row of probabilities for each turn."""
    return f"{session}/{'written' if punctuated else 'unpunctuated'}/{task}"


def recode(turns: Sequence[Turn], specialist: Specialist) -> list[Turn] | None:
    """`turns` (not de-identified) with out-of-fold `codes`; None if none were kept for them."""
    if (tables := _kept(turns, specialist)) is None:
        return None
    if specialist.large:
        if (second := _kept(turns, specialist.large)) is None:
            return None
        doubtful = unsure(turns, tables)
        weigh_in(tables, doubtful, {task: table[doubtful] for task, table in second.items()})
    recoded = [turn.model_copy(update={"codes": dict(turn.codes)}) for turn in turns]
    for task, head in specialist.heads.items():
        for turn, row in zip(recoded, tables[task], strict=True):
            if head.role in (None, turn.role) and not head.multi_label:
                turn.codes[task] = to_code(head, row)
    for turn in recoded:
        drop_idle_subtypes(turn)
    return recoded


def _kept(turns: Sequence[Turn], specialist: Specialist) -> ByTask | None:
    if not (specialist.folder / OUT_OF_FOLD).exists():
        return None
    session = fingerprint(turn.text for turn in turns)
    punctuated = any(turn.text != unpunctuated(turn.text) for turn in turns)
    names = {task: key(session, task, punctuated=punctuated) for task in specialist.heads}
    with safe_open(specialist.folder / OUT_OF_FOLD, "numpy") as stored:
        if not set(names.values()) <= set(stored.keys()):
            return None
        tables = {task: stored.get_tensor(name).astype(float) for task, name in names.items()}
    return tables if all(len(table) == len(turns) for table in tables.values()) else None
