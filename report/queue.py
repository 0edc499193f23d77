"""The queue: every session in order of urgency, and a line on each trainee."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ..schema.base import Record
from ..schema.fidelity import Band
from ..schema.files import write_private
from ..schema.labels import Tier
from ..schema.narrative import Claim
from ..schema.report import QUEUE_ORDER, Report, Status
from ..schema.tables import write_csv
from .grouping import grouped
from .phrases import title_of
from .templating import environment


class QueueEntry(Record):
    """A row of queue.csv: all that the queue needs of a report, and none of a client's words."""

    session_id: str
    status: Status
    tier: Tier
    dcui: float | None = None
    alerts: int = 0
    unassessed_alert: bool = False
    reason: str | None = None
    failure: str | None = None
    therapist_id: str | None = None
    client_id: str | None = None
    date: str | None = None
    fidelity_score: float | None = None
    fidelity_band: Band | None = None
    unrepaired_ruptures: int = 0
    strength: str | None = None
    to_practise: str | None = None
    page: str

    @classmethod
    def of(cls, report: Report, stem: str | None = None) -> Self:
        """`stem` names the report's files, where that is not the session's id."""
        triage = report.triage
        return cls(
            session_id=report.session_id,
            status=report.status,
            tier=triage.tier,
            dcui=triage.dcui,
            alerts=len(triage.alerts),
            unassessed_alert=triage.has_unassessed_alert,
            reason=next(iter(triage.reasons), None),
            failure=report.failure,
            therapist_id=report.session.therapist_id,
            client_id=report.session.client_id,
            date=report.session.date,
            fidelity_score=report.fidelity.score,
            fidelity_band=report.fidelity.band,
            unrepaired_ruptures=sum(not one.repair for one in report.alliance.ruptures),
            strength=_headline(report, report.narrative.strengths),
            to_practise=_headline(report, report.narrative.growth),
            page=f"{stem or report.session_id}.html",
        )

    @property
    def sort_key(self) -> tuple[int, bool, bool, float, str]:
        """Within a status: unassessed alerts, other alerts, then by D-CUI, an unknown one first."""
        dcui = 2.0 if self.dcui is None else self.dcui
        section = QUEUE_ORDER.index(self.status)
        return section, not self.unassessed_alert, not self.alerts, -dcui, self.page


class Theme(NamedTuple):
    title: str
    sessions: int
    example: QueueEntry


class Trainee(NamedTuple):
    name: str | None
    entries: list[QueueEntry]
    strength: Theme | None
    to_practise: Theme | None


def write_queue(folder: Path, entries: Iterable[QueueEntry], notices: Sequence[str] = ()) -> None:
    """Write index.html and queue.csv. `notices` are shown above the queue."""
    queue = sorted(entries, key=lambda entry: entry.sort_key)
    write_csv(folder / "queue.csv", list(QueueEntry.model_fields), map(dict, queue))
    page = environment().get_template("queue.html")
    sections = {status: [one for one in queue if one.status == status] for status in QUEUE_ORDER}
    write_private(
        folder / "index.html",
        page.render(total=len(queue), sections=sections, trainees=trainees(queue), notices=notices),
    )


def trainees(queue: Sequence[QueueEntry]) -> list[Trainee]:
    """In the order of their most urgent sessions, given a sorted queue."""
    return [
        Trainee(
            name,
            entries,
            _theme(entries, "strength"),
            _theme([one for one in entries if one.unassessed_alert] or entries, "to_practise"),
        )
        for name, entries in grouped(queue, lambda entry: entry.therapist_id).items()
    ]


def _theme(entries: Sequence[QueueEntry], field: str) -> Theme | None:
    """The point that comes up most often, with the latest session that shows it."""
    titles = Counter(filter(None, (getattr(entry, field) for entry in entries)))
    if not titles:
        return None
    title, sessions = titles.most_common(1)[0]
    showing = (entry for entry in entries if getattr(entry, field) == title)
    return Theme(title, sessions, max(showing, key=lambda entry: entry.date or ""))


def _headline(report: Report, claims: Sequence[Claim]) -> str | None:
    evidence = {item.id: item for item in report.evidence}
    cited = (evidence[name] for claim in claims for name in claim.evidence if name in evidence)
    return next(map(title_of, cited), None)
