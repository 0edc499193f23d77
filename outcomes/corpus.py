"""A folder of reports, joined to a table, with an account of all that was left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..ingest.sessions_table import SessionsTable, read_sessions_table
from ..ingest.tables import Row, column_name
from ..report.store import read_report, report_paths
from ..schema.errors import InputError
from ..schema.fidelity import Coupling
from ..schema.labels import Role
from ..schema.report import Report
from ..schema.session import FaceScale, SessionInfo
from ..schema.text import fingerprint
from .columns import check_thousands, find_column
from .features import Measures, measures_of
from .speech import FEWEST_WORDS, Speech, emotion_names, speech_of

_MOST_NAMED = 12


@dataclass(frozen=True)
class Studied:
    """What a study needs of one report. It holds none of the words."""

    id: str
    info: SessionInfo
    fingerprint: str
    emotions: tuple[str, ...]
    client: Speech
    therapist: Speech
    measures: dict[str, Measures]
    face_scale: FaceScale | None
    coupling: Coupling | None
    screened: bool
    coders: frozenset[tuple[str, str]]
    """The name and digest of each specialist, but for the risk screen, which gives no feature."""

    @classmethod
    def of(cls, report: Report) -> Studied:
        names, coupling = emotion_names(report.turns), report.alliance.coupling
        return cls(
            id=report.session_id,
            info=report.session,
            fingerprint=fingerprint(turn.text for turn in report.turns),
            emotions=names,
            client=speech_of(report.turns, Role.CLIENT, names),
            therapist=speech_of(report.turns, Role.THERAPIST, names),
            measures=measures_of(report),
            face_scale=report.face_scale,
            coupling=coupling and coupling.model_copy(update={"missed": []}),
            screened=report.triage.screened,
            coders=frozenset(
                one for one in report.provenance.specialists.items() if one[0] != "risk"
            ),
        )


@dataclass
class Corpus:
    table_file: Path | None = None
    listed: SessionsTable | None = None
    sessions: list[Studied] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Ids, by the reason."""
    notices: list[str] = field(default_factory=list)

    @property
    def emotions(self) -> tuple[str, ...]:
        return self.sessions[0].emotions

    @property
    def caveats(self) -> list[str]:
        """All that a reader should know of the inputs, a line each."""
        gone = [f"Left out, {reason}: {named(ids)}." for reason, ids in self.left_out.items()]
        return gone + self.notices

    def leave_out(self, reason: str, *ids: str) -> None:
        if ids:
            self.left_out.setdefault(reason, []).extend(ids)

    def keep(self, wanted: Callable[[Studied], object], otherwise: str) -> None:
        self.leave_out(otherwise, *(one.id for one in self.sessions if not wanted(one)))
        self.sessions = [one for one in self.sessions if wanted(one)]

    def column(self, typed: str) -> str:
        """The column that a user means: the table's, or one that the reports were given."""
        table, name = self.listed and self.listed.table, column_name(typed)
        found = table and find_column(table, typed)
        if not found and any(name in _details(one) for one in self.sessions):
            return name
        if not table:
            raise InputError(
                f"The reports know nothing of '{typed}'. Give a table with --sessions."
            )
        check_thousands(table, column := found or table.column(typed))
        return column

    def row(self, session: Studied, column: str) -> Row | None:
        """The table's row with a value under `column`. A session may have many, if they agree."""
        if not self.listed:
            return None
        rows = [row for row in self.listed.rows(session.id) if row.value(column)]
        if other := next((row for row in rows if row[column] != rows[0][column]), None):
            raise InputError(
                f"{self.listed.table.name}:{other.line}: session {session.id} is also on line "
                f"{rows[0].line}, with another {column}. Keep one row."
            )
        return rows[0] if rows else None

    def cell(self, session: Studied, column: str) -> str | None:
        """The table's value, or else the report's."""
        row = self.row(session, column)
        return row[column] if row else _details(session).get(column)


def read_corpus(folder: Path, table: Path | None = None) -> Corpus:
    """The sessions that have consent and a client who spoke. Reports are read one at a time."""
    corpus = Corpus(table, read_sessions_table(table) if table else None)
    ids = [found for path in report_paths(folder) if (found := _add_report(corpus, path))]
    if corpus.listed:
        times = Counter(ids)
        corpus.keep(lambda one: times[one.id] == 1, "several reports have this id")
        corpus.leave_out("in the table but without a report", *corpus.listed.unmatched(ids))
    corpus.keep(lambda one: len(one.client), f"no client sentence of {FEWEST_WORDS} words")
    if not corpus.sessions:
        raise InputError(
            f"{folder}: no report to study. Give the --out of `preceptor review`. "
            + " ".join(corpus.caveats)
        )
    if others := [one.id for one in corpus.sessions if one.emotions != corpus.emotions]:
        raise InputError(
            f"{folder}: another emotion model coded {named(others)} than {corpus.sessions[0].id}. "
            "Review all the sessions with the same --specialist."
        )
    (usual, _), *_ = Counter(one.coders for one in corpus.sessions).most_common()
    if others := [one.id for one in corpus.sessions if one.coders != usual]:
        corpus.notices.append(
            f"Coded by other specialists than the rest, which can pass for an effect: "
            f"{named(others)}. Review them all alike."
        )
    if unscreened := [one.id for one in corpus.sessions if not one.screened]:
        corpus.notices.append(f"Not screened for risk: {named(unscreened)}.")
    return corpus


def named(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more


def _add_report(corpus: Corpus, path: Path) -> str | None:
    """Returns its session's id."""
    try:
        report = read_report(path)
    except InputError:
        corpus.leave_out("not a report that this version can read", path.name)
        return None
    if corpus.listed and not corpus.listed.consents(report.session_id):
        corpus.leave_out("no consent in the table", report.session_id)
    elif report.failure:
        corpus.leave_out("its review failed", report.session_id)
    else:
        corpus.sessions.append(Studied.of(report))
    return report.session_id


def _details(session: Studied) -> dict[str, str]:
    fields = session.info.model_dump(exclude={"attributes"}, exclude_none=True)
    return session.info.attributes | {name: str(value) for name, value in fields.items()}
