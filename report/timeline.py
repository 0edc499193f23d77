"""The session at a glance: who spoke when, and where something happened."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from ..schema.labels import Role
from ..schema.report import Report
from ..schema.session import Turn
from .numbers import clock

_NARROWEST_PERCENT = 0.15
_NARROWEST_EVENT_PERCENT = 0.7


class Mark(NamedTuple):
    turn: int
    kind: str
    left_percent: float
    width_percent: float


class Timeline(NamedTuple):
    lanes: dict[str, list[Mark]]
    ticks: list[str]


def timeline(report: Report) -> Timeline:
    """By the clock if every turn has a time, and otherwise by the amount said."""
    turns = report.turns
    timed = _timed_spans(turns)
    spans = timed or _spoken_spans(turns)
    first, last = min(start for start, _ in spans), max(end for _, end in spans)

    def mark(at: int, kind: str, narrowest: float = _NARROWEST_EVENT_PERCENT) -> Mark:
        start, end = (100 * (edge - first) / (last - first) for edge in spans[at])
        width = max(end - start, narrowest)
        return Mark(at, kind, round(min(start, 100 - width), 2), round(width, 2))

    def speech(role: Role, task: str) -> list[Mark]:
        return [
            mark(t.id, t.codes[task].label if task in t.codes else "other", _NARROWEST_PERCENT)
            for t in turns
            if t.role is role
        ]

    flags, coupling = reversed(report.triage.flags_by_urgency), report.alliance.coupling
    strained = [at for rupture in report.alliance.ruptures for at in rupture.turns]
    lanes = {
        "Risk": [
            mark(f.turn, f.level) for f in flags if f.turn is not None and f.turn < len(turns)
        ],
        "Therapist": speech(Role.THERAPIST, "behaviour"),
        "Client": speech(Role.CLIENT, "talk"),
        "Distress": [mark(at, "distress") for at in (coupling.distressed if coupling else ())],
        "Strain": [mark(at, "strain") for at in strained],
    }
    ticks = [clock(first + (last - first) * quarter / 4) for quarter in range(5)]
    return Timeline(
        {name: marks for name, marks in lanes.items() if marks},
        ticks if timed else ["Start", "Middle", "End"],
    )


def _timed_spans(turns: Sequence[Turn]) -> list[tuple[float, float]]:
    starts = [turn.start for turn in turns if turn.start is not None]
    if len(starts) < len(turns) or min(starts) == max(starts):
        return []
    nexts = [*starts[1:], starts[-1]]
    return [
        (start, max(start, turn.end or following))
        for turn, start, following in zip(turns, starts, nexts, strict=True)
    ]


def _spoken_spans(turns: Sequence[Turn]) -> list[tuple[float, float]]:
    edges = itertools.accumulate((len(turn.text) + 1.0 for turn in turns), initial=0.0)
    return list(itertools.pairwise(edges))
