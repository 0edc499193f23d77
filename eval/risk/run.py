"""A whole evaluation of the risk screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...ingest.sources import discover
from ...schema.errors import InputError
from ...schema.session import Turn
from ..output import listed
from ..subgroups import subgroup_column
from .labelled import Labelled, turns_of
from .scoring import ConditionResult, score_condition
from .trials import Screener, place_in_hosts, strip_punctuation, swap_speakers

_MOST_SUBGROUPS = 20


@dataclass(frozen=True)
class RiskResults:
    model: str
    items: int
    hosts: int
    """How many sessions the exchanges were placed in."""
    notes: list[str]
    conditions: dict[str, ConditionResult]


def score_risk(
    items: Sequence[Labelled],
    screener: Screener,
    hosts: Sequence[Sequence[Turn]] = (),
    by: Sequence[str] = (),
    *,
    swapped: bool = False,
    unpunctuated: bool = False,
) -> RiskResults:
    """Sessions that the model learned from are left out, and are hosts only if no others are."""
    seen = [item.id for item in items if screener.trained_on(item.turns)]
    notes = listed("Left out, since the risk model was trained on them", seen)
    if not (items := [item for item in items if not screener.trained_on(item.turns)]):
        raise InputError("The risk model was trained on all of these sessions. Give others.")
    columns = _subgroup_columns(items, by)
    if hosts:
        unseen = [turns for turns in hosts if not screener.trained_on(turns)]
        notes += [] if unseen else ["The risk model was trained on the host sessions."]
        hosts = unseen or hosts
        items = place_in_hosts(items, hosts, screener)
    trials = {"as written": items}
    if swapped:
        trials["speakers swapped"] = list(map(swap_speakers, items))
    if unpunctuated:
        trials["unpunctuated"] = list(map(strip_punctuation, items))
    conditions = {
        name: score_condition([(i, screener.screen(i.turns, i.context)) for i in trial], columns)
        for name, trial in trials.items()
    }
    return RiskResults(screener.model.card.digest, len(items), len(hosts), notes, conditions)


def read_hosts(paths: Sequence[Path], exclude: Path | None = None) -> list[list[Turn]]:
    return [turns_of(source) for source in discover(paths, exclude) if source.consents]


def _subgroup_columns(items: Sequence[Labelled], by: Sequence[str]) -> list[str]:
    """Those named, or else every column that has a few values."""
    values: dict[str, set[str]] = {}
    for item in items:
        for column, value in item.attributes.items():
            values.setdefault(column, set()).add(value.casefold())
    named = []
    for typed in by:
        if not (found := subgroup_column(typed, values.__contains__)):
            raise InputError(f"--by {typed}: the table has no values in that column.")
        named.append(found)
    most = min(_MOST_SUBGROUPS, len(items) // 2)
    return named or [column for column, seen in values.items() if 1 < len(seen) <= most]
