"""Which sessions a run reviews, under which names, and with what is known of each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..ingest.sessions_table import SessionsTable
from ..ingest.sources import Source
from ..report.queue import QueueEntry
from ..schema.errors import InputError
from ..schema.session import History, SessionInfo
from .details import Questionnaires
from .folder import ReportFolder


@dataclass
class Batch:
    """What a run did."""

    index: Path
    queue: list[QueueEntry] = field(default_factory=list)
    """Everything in the output folder, the most urgent first."""
    reports: list[Path] = field(default_factory=list)
    """The report files of this run's sessions, in the order given."""
    unchanged: int = 0
    without_consent: int = 0
    unmatched_ids: list[str] = field(default_factory=list)
    """In the sessions table, but not among the sessions."""
    unlisted_ids: list[str] = field(default_factory=list)
    """Among the sessions, but not in the sessions table."""
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """As they stand above the queue."""


class Task(NamedTuple):
    stem: str
    source: Source
    info: SessionInfo | None
    history: History | None
    fault: str | None


def plan(
    sources: Sequence[Source], table: SessionsTable | None, folder: ReportFolder, batch: Batch
) -> list[Task]:
    agreed = [s for s in sources if s.consents and (table is None or table.consents(s.id))]
    by_stem = {folder.claim(source.id, source.digest): source for source in agreed}
    sharing = Counter(source.id for source in by_stem.values())
    questionnaires = Questionnaires(table)
    tasks = []
    for stem, source in by_stem.items():
        info = fault = None
        if table and source.id in table and sharing[source.id] > 1:
            fault = (
                f"{source.path.name}: {sharing[source.id]} sessions have the id {source.id}, so "
                "the sessions table cannot tell them apart. Give each its own name and row."
            )
        elif table:
            try:
                info = table.info(source.id)
            except InputError as error:
                info, fault = table.people(source.id), str(error)
        tasks.append(Task(stem, source, info, questionnaires.history(info), fault))
    if table:
        ids = [source.id for source in sources]
        batch.unmatched_ids = table.unmatched(ids)
        batch.unlisted_ids = [session_id for session_id in ids if session_id not in table]
    batch.without_consent = len(sources) - len(agreed)
    if batch.without_consent:
        folder.notices.append(
            f"Left out of the latest run for want of consent: {batch.without_consent}."
        )
    refused = {source.id for source in sources if not source.consents}
    if withdrawn := [
        entry.page.removesuffix(".html")
        for entry in folder.queue()
        if entry.session_id in refused
        or (table and entry.session_id in table and not table.consents(entry.session_id))
    ]:
        folder.notices.append(
            f"Reviewed earlier, and now without consent: {', '.join(withdrawn)}. To remove them, "
            "delete their .json and .html files, and recordings/*.sealed, and run again."
        )
    return tasks
