"""Sessions that people have rated as good or poor, or for their alliance."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ..ingest.corpora import read_coded
from ..ingest.sessions_table import SessionsTable, read_sessions_table
from ..ingest.sources import discover
from ..schema.errors import InputError
from ..schema.session import Session
from ..schema.text import words
from .output import listed

_VERDICTS = {
    **dict.fromkeys(("good", "high", "yes", "true", "1"), True),
    **dict.fromkeys(("poor", "low", "no", "false", "0"), False),
}
_SAME_SESSION_FROM = 0.5
"""The share of the shorter session's four-word phrases that two near-duplicates have in common."""


@dataclass
class Rated:
    session: Session
    group: str
    good: bool | None = None
    alliance: float | None = None
    columns: dict[str, str] = field(default_factory=dict)

    @property
    def has_rating(self) -> bool:
        return self.good is not None or self.alliance is not None


def read_ratings(data: Path, labels: Path | None) -> tuple[list[Rated], list[str]]:
    """The rated sessions, each once, and a note on whatever was left out."""
    notes: list[str] = []
    found = _from_table(data, labels, notes) if labels else _from_corpus(data)
    rated = [one for one in found if one.has_rating]
    if not rated:
        raise InputError(
            f"{(labels or data).name}: no session has a rating. Give --labels a table with "
            "session_id, and quality (good or poor) or alliance (1 to 5)."
        )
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
            if common >= _SAME_SESSION_FROM * min(sizes[at], sizes[other]):
                copies[at] = other
        for phrase in () if at in copies else phrases:
            holders[phrase].append(at)
    return copies


def _from_corpus(data: Path) -> list[Rated]:
    """The verdict is in a quality column, or opens the session's id, as in high_003."""
    rated = []
    for coded in read_coded(data):
        session, columns = coded.session, coded.session.info.attributes
        prefix = session.id.partition("_")[0]
        verdict = columns.get("quality", prefix if prefix.isalpha() else "")
        rated.append(Rated(session, coded.group, _VERDICTS.get(verdict.lower()), None, columns))
    return rated


def _from_table(data: Path, labels: Path, notes: list[str]) -> list[Rated]:
    table = read_sessions_table(labels)
    sources = [source for source in discover([data]) if source.path.name != labels.name]
    notes += listed("Rated, but not among the sessions", table.unmatched(s.id for s in sources))
    agreed = [source for source in sources if source.consents and table.consents(source.id)]
    if refused := len(sources) - len(agreed):
        notes.append(f"Left out for want of consent: {refused}.")
    return [_rated(source.read(), table) for source in agreed]


def _rated(session: Session, table: SessionsTable) -> Rated:
    info = table.info(session.id)
    session.info = session.info.model_copy(update=info.model_dump(exclude_defaults=True))
    rated = Rated(session, session.info.client_id or session.id)
    for row in table.rows(session.id)[:1]:
        place = f"{table.table.name}:{row.line}"
        if verdict := row.value("quality"):
            if verdict.lower() not in _VERDICTS:
                raise InputError(f"{place}: quality must be good or poor. Correct or empty it.")
            rated.good = _VERDICTS[verdict.lower()]
        rated.alliance = table.table.number(row, "alliance")
        if rated.alliance is not None and not 1 <= rated.alliance <= 5:
            raise InputError(f"{place}: alliance must be from 1 to 5. Rescale it.")
        rated.columns = row.cells
    return rated
