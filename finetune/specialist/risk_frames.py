"""Plain disclosures, denials and screening answers, made by crossing written parts."""

import random
from collections.abc import Iterator

import yaml

from .written import FOLDER

_PER_FRAME, _PER_QUESTION, _PER_STATEMENT = 26, 12, 3
_HARMLESS = "none"


def crossed_rows(chance: random.Random) -> Iterator[dict[str, str]]:
    """Rows like those of the written tables."""
    # The base loader reads "No." and "Yes." as text.
    parts = yaml.load((FOLDER / "risk_frames.yaml").read_bytes(), yaml.BaseLoader)
    for level, forms in parts["frames"].items():
        for form, frames in forms.items():
            for frame in frames:
                for kind, phrase in chance.sample(_pairs(parts["phrases"][form]), _PER_FRAME):
                    yield _row(level, kind, "", frame.format(phrase))
    for kind, statement in _pairs(parts["statements"]) * _PER_STATEMENT:
        yield _row("alert", kind, "", statement)
    for kind, question in _pairs(parts["questions"]):
        for level, answer in chance.sample(_pairs(parts["answers"]), _PER_QUESTION):
            yield _row(level, kind, question, answer)


def _pairs(groups: dict[str, list[str]]) -> list[tuple[str, str]]:
    return [(name, member) for name, members in groups.items() for member in members]


def _row(level: str, kind: str, before: str, text: str) -> dict[str, str]:
    if kind == _HARMLESS or level == "quiet":
        level, kind = "quiet", ""
    return {"level": level, "kind": kind, "before": before, "text": text}
