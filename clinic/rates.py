"""Alert and override rates by subgroup: does the program treat some clients differently?"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..report.numbers import percent
from ..report.results import Section, Table
from ..schema.session import SessionInfo
from .sessions import Condition
from .store import Store

_UNKNOWN = "not recorded"
_AGE_BANDS = {18: "under 18", 30: "18 to 29", 45: "30 to 44", 65: "45 to 64", 121: "65 and over"}
_COLUMNS = ("Group", "Clients", "Sessions", "Alerted", "Tier overridden", "Flags corrected")


class Outcome(NamedTuple):
    client: str | None
    groups: dict[str, str]
    alerted: bool
    """By the models, whatever a supervisor made of it."""
    overridden: bool
    reflagged: bool


def rates(store: Store, where: Condition) -> list[Section]:
    """A table for the client's age, and for each further column of the sessions table."""
    rows = store.run(
        "SELECT lower(client_id), info, model_alerted, override_tier IS NOT NULL, number IN "
        "(SELECT session FROM corrections WHERE task = 'risk') "
        f"FROM sessions WHERE status IS NOT NULL AND ({where[0]})",
        *where[1:],
    )
    outcomes = [
        Outcome(client, _groups(SessionInfo.model_validate_json(info)), *map(bool, marks))
        for client, info, *marks in rows
    ]
    sections = []
    for column in sorted({column for one in outcomes for column in one.groups}):
        groups: dict[str, list[Outcome]] = defaultdict(list)
        for one in outcomes:
            groups[one.groups.get(column, _UNKNOWN)].append(one)
        shown = large_enough(groups, store.settings.smallest_group)
        if set(shown) - {_UNKNOWN}:
            table = Table(_COLUMNS, [_row(name, groups[name]) for name in sorted(shown)])
            hidden = ["Small groups are hidden."] * (len(shown) < len(groups))
            sections.append(Section(column.replace("_", " ").capitalize(), [table, *hidden]))
    return sections


def large_enough(groups: dict[str, list[Outcome]], smallest: int) -> list[str]:
    """What is hidden must be large too, or subtracting from a total would give it away."""
    shown = [name for name in groups if _clients(groups[name]) >= smallest]
    hidden = [one for name in groups if name not in shown for one in groups[name]]
    if hidden and shown and _clients(hidden) < smallest:
        shown.remove(min(shown, key=lambda name: _clients(groups[name])))
    return shown


def _groups(info: SessionInfo) -> dict[str, str]:
    groups = {column: value.casefold() for column, value in info.attributes.items()}
    if info.client_age is not None:
        groups["age"] = next(band for end, band in _AGE_BANDS.items() if info.client_age < end)
    return groups


def _clients(outcomes: Iterable[Outcome]) -> int:
    """Sessions without a client's id could all be one person's."""
    return len({one.client for one in outcomes})


def _row(name: str, outcomes: Sequence[Outcome]) -> list[str | int]:
    counts = map(sum, zip(*(one[2:] for one in outcomes), strict=True))
    shares = [f"{percent(count / len(outcomes))} ({count})" for count in counts]
    return [name, _clients(outcomes), len(outcomes), *shares]
