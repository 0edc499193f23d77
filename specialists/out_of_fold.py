"""Codes for the sessions that a specialist trained on, from the fold that had not seen them."""

from collections.abc import Sequence
from pathlib import Path

from safetensors import safe_open

from ..schema.session import Turn
from ..schema.text import fingerprint, unpunctuated
from .coding import drop_idle_subtypes
from .model import bundled, read_card, to_code

OUT_OF_FOLD = "out_of_fold.safetensors"


def key(session: str, task: str, *, punctuated: bool) -> str:
    """The name of a table with one row of probabilities for each turn."""
    return f"{session}/{'written' if punctuated else 'unpunctuated'}/{task}"


def recode(turns: Sequence[Turn], folder: Path | None = None) -> list[Turn] | None:
    """`turns` (not de-identified) with out-of-fold `codes`; None if none were kept for them."""
    folder = folder or bundled("conversation")
    if not (folder / OUT_OF_FOLD).exists():
        return None
    session = fingerprint(turn.text for turn in turns)
    punctuated = any(turn.text != unpunctuated(turn.text) for turn in turns)
    recoded = [turn.model_copy(update={"codes": dict(turn.codes)}) for turn in turns]
    with safe_open(folder / OUT_OF_FOLD, "numpy") as stored:
        for head in read_card(folder).heads:
            name = key(session, head.task, punctuated=punctuated)
            if name not in stored.keys() or len(rows := stored.get_tensor(name)) != len(turns):  # noqa: SIM118
                return None
            for turn, row in zip(recoded, rows.astype(float), strict=True):
                if head.role in (None, turn.role) and not head.multi_label:
                    turn.codes[head.task] = to_code(head, row)
    for turn in recoded:
        drop_idle_subtypes(turn)
    return recoded
