"""Where the language model and the specialists read a turn differently."""

from collections.abc import Iterator
from typing import NamedTuple

from ..schema.labels import Level
from ..schema.moments import SURE
from ..schema.report import Report
from ..schema.session import Turn


class Disagreement(NamedTuple):
    turn: Turn
    task: str
    specialist: str
    llm: str


def disagreements(report: Report) -> list[Disagreement]:
    """Those about risk first; the others only where both are sure, the surest first."""
    return [*_about_risk(report), *_about_ruptures(report), *_about_codes(report)]


def _about_risk(report: Report) -> Iterator[Disagreement]:
    levels = {
        flag.turn: flag.level.value
        for flag in reversed(report.triage.flags_by_urgency)
        if flag.level is not Level.NOTE and flag.source == "risk classifier"
    }
    for turn in report.turns:
        specialist = levels.get(turn.id, "none")
        if (code := turn.llm_codes.get("risk")) and code.label != specialist:
            yield Disagreement(turn, "risk", specialist, code.label)


def _about_ruptures(report: Report) -> Iterator[Disagreement]:
    strained = {at for rupture in report.alliance.ruptures for at in rupture.turns}
    for turn in report.turns:
        code = turn.llm_codes.get("alliance")
        if code and code.confidence >= SURE and (code.label == "rupture") != (turn.id in strained):
            specialist = "rupture" if turn.id in strained else "no rupture"
            yield Disagreement(turn, "alliance", specialist, code.label)


def _about_codes(report: Report) -> list[Disagreement]:
    found = [
        (min(code.confidence, other.confidence), Disagreement(turn, task, code.label, other.label))
        for turn in report.turns
        for task, code in turn.codes.items()
        if (other := turn.llm_codes.get(task)) and other.label != code.label
    ]
    return [one for surety, one in sorted(found, key=lambda pair: -pair[0]) if surety >= SURE]
