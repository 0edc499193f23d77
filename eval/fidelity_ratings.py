"""Sessions that people have rated as good or poor, or for their alliance."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..fidelity.counts import FEWEST_WORDS
from ..ingest.corpora import read_coded
from ..ingest.sessions_table import SessionsTable, read_sessions_table
from ..ingest.sources import Source, discover
from ..ingest.tables import Aliases, Row, Table, column_name, keyword
from ..schema.errors import InputError, SettingsError
from ..schema.session import CodedSession, Session
from ..schema.text import words
from .output import listed

_COLUMNS: Aliases = {
    "quality": ("mi_quality", "session_quality", "quality_rating"),
    "alliance": ("alliance_rating", "alliance_score", "working_alliance", "therapeutic_alliance"),
}
_VERDICTS = {
    **dict.fromkeys(("good", "high", "yes", "y", "true", "1"), True),
    **dict.fromkeys(("poor", "bad", "low", "no", "n", "false", "0"), False),
}
_SAME_SESSION_FROM = 0.5
"""The share of the shorter session's four-word phrases that two near-duplicates have in common."""


@dataclass
class Rated:
    session: Session
    group: str
    good: bool | None = None
    alliance: float | None = None
    subgroup: str | None = None

    @property
    def has_rating(self) -> bool:
        return self.good is not None or self.alliance is not None


def read_ratings(
    data: Path, labels: Path | None, by: str | None = None
) -> tuple[list[Rated], list[str]]:
    """The rated sessions, each once, and a note on whatever was left out."""
    notes: list[str] = []
    found = _from_table(data, labels, by, notes) if labels else _from_corpus(data, by)
    rated = [one for one in found if one.has_rating]
    if not rated:
        raise InputError(
            f"{(labels or data).name}: no session has a rating. Give --labels a table with "
            "session_id, and quality (good or poor) or alliance (1 to 5)."
        )
    if by and not any(one.subgroup for one in rated):
        raise SettingsError(f"--by {by}: the ratings have no values in that column. Check it.")
    spellings: dict[str, str] = {}
    for one in rated:
        one.subgroup = one.subgroup and spellings.setdefault(keyword(one.subgroup), one.subgroup)
    unrated = [one.session.id for one in found if not one.has_rating]
    notes += listed("Left out, with no rating", unrated)
    copies = near_duplicates([one.session for one in rated])
    pairs = [f"{rated[at].session.id} (as {rated[of].session.id})" for at, of in copies.items()]
    notes += listed("Near-duplicates, counted once", pairs)
    return [one for at, one in enumerate(rated) if at not in copies], notes


def near_duplicates(sessions: list[Session]) -> dict[int, int]:
    """For each session that repeats an earlier one, the place of that earlier one."""
    holders: dict[int, list[int]] = defaultdict(list)
    sizes, copies = [], {}
    for at, session in enumerate(sessions):
        said = words(" ".join(turn.text for turn in session.turns))
        phrases = {hash(tuple(said[start : start + 4])) for start in range(len(said) - 3)}
        sizes.append(len(phrases))
        shared = Counter(other for phrase in phrases for other in holders[phrase])
        for other, common in shared.items():
            # A stub of a clinic's usual opening is within every session, and stands for none.
            is_stub = sizes[other] < min(FEWEST_WORDS, _SAME_SESSION_FROM * sizes[at])
            if common >= _SAME_SESSION_FROM * min(sizes[at], sizes[other]) and not is_stub:
                copies[at] = other
        for phrase in () if at in copies else phrases:
            holders[phrase].append(at)
    return copies


def _from_corpus(data: Path, by: str | None) -> list[Rated]:
    """The verdict is in a quality column, or opens the session's id, as in high_003."""
    rated = []
    for coded in read_coded(data):
        session, columns = coded.session, _columns(coded)
        prefix = session.id.partition("_")[0]
        verdict = columns.get("quality", prefix if prefix.isalpha() else "")
        subgroup = by and columns.get(column_name(by))
        rated.append(Rated(session, coded.group, _VERDICTS.get(keyword(verdict)), None, subgroup))
    return rated


def _columns(coded: CodedSession) -> dict[str, str]:
    """A coded table takes a column that it does not know, such as the site, for turns' labels."""
    info = coded.session.info
    firsts = {column: cell for labels in reversed(coded.labels) for column, cell in labels.items()}
    people = info.model_dump(include={"client_id", "therapist_id"}, exclude_none=True)
    return firsts | people | info.attributes


def _from_table(data: Path, labels: Path, by: str | None, notes: list[str]) -> list[Rated]:
    table = read_sessions_table(labels, _COLUMNS)
    by = by and table.table.column(by)
    absent = [column for column in _COLUMNS if column not in table.table.columns]
    notes += listed(f"Not scored, since {labels.name} has no such column", absent)
    sources = [source for source in discover([data]) if source.path.name != labels.name]
    notes += listed("Rated, but not among the sessions", table.unmatched(s.id for s in sources))
    agreed = [source for source in sources if source.consents and table.consents(source.id)]
    if refused := len(sources) - len(agreed):
        notes.append(f"Left out for want of consent: {refused}.")
    return [_rated(source, table, by) for source in agreed]


def _rated(source: Source, table: SessionsTable, by: str | None) -> Rated:
    """A file with no rating is not read, so that it cannot stop the run."""
    info, rated = table.info(source.id), Rated(Session(id=source.id, turns=[]), source.id)
    for row in table.rows(source.id)[:1]:
        rated.good, rated.alliance = _verdict(table.table, row), _alliance(table.table, row)
        rated.subgroup = by and row.value(by)
    if rated.has_rating:
        session = rated.session = source.read()
        session.info = session.info.model_copy(update=info.model_dump(exclude_defaults=True))
        rated.group = session.info.client_id or session.id
    return rated


def _verdict(table: Table, row: Row) -> bool | None:
    verdict = keyword(row.value("quality") or "")
    if verdict and verdict not in _VERDICTS:
        raise InputError(
            f"{table.name}:{row.line}: quality must be good or poor. Correct or empty it."
        )
    return _VERDICTS.get(verdict)


def _alliance(table: Table, row: Row) -> float | None:
    rating = table.number(row, "alliance")
    if rating is not None and not 1 <= rating <= 5:
        raise InputError(f"{table.name}:{row.line}: alliance must be from 1 to 5. Rescale it.")
    return rating
