"""`preceptor review`: triage every session first, then let the LLM write, the urgent first."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..ingest.media.progress import reporting_to
from ..ingest.sessions_table import SessionsTable, read_sessions_table
from ..ingest.sources import Source, discover
from ..report.queue import QueueEntry
from ..report.store import read_report
from ..schema.errors import InputError, PreceptorError, SettingsError
from ..schema.files import validate
from ..schema.report import Report
from ..schema.session import SessionInfo
from ..schema.settings import ReviewSettings
from ..serving.models import choose_model
from .folder import ReportFolder, open_folder
from .manuals import read_manual
from .session import Reviewer

PathLike = str | os.PathLike[str]
Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the sessions done and the sessions in all."""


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


class _Task(NamedTuple):
    stem: str
    source: Source
    info: SessionInfo | None
    fault: str | None


def review(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    sessions: PathLike | None = None,
    *,
    ray: str | None = None,
    progress: Progress = lambda *_: None,
    **options: object,
) -> Batch:
    """Write a report for each session, and the queue. `options` are `ReviewSettings`' fields."""
    settings = validate(ReviewSettings, options, "Options")
    inputs = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    out = Path(out)
    if any(path.resolve() == out.resolve() for path in inputs):
        raise SettingsError(f"{out}: this is both an input and --out. Choose another --out.")
    has_writer = choose_model(settings) is not None
    if settings.manual:
        read_manual(settings.manual)
    table = read_sessions_table(Path(sessions)) if sessions else None
    reviewer = Reviewer(settings)
    is_table = partial(_same_file, sessions)
    sources = [source for source in discover(inputs, exclude=out) if not is_table(source)]
    with open_folder(out) as folder:
        batch = Batch(index=out / "index.html")
        tasks = _plan(sources, table, folder, batch)
        due = [task for task in tasks if not _is_current(task, folder, reviewer)]
        batch.unchanged = len(tasks) - len(due)
        with reporting_to(progress):
            reports = _triaged(due, reviewer, out, ray)
            _save(reports, len(due), folder, partial(progress, "Reviewing"))
        folder.write_queue()
        stems = [task.stem for task in tasks]
        batch.reports = list(map(folder.file, stems))
        batch.failures = [
            saved.entry.failure
            for saved in map(folder.find, stems)
            if saved and saved.entry.failure
        ]
        if has_writer:
            try:
                _write(stems, folder, settings, ray, partial(progress, "Writing"))
            except PreceptorError as error:
                batch.failures.append(str(error))
        batch.queue = folder.queue()
    return batch


def _same_file(table: PathLike | None, source: Source) -> bool:
    return (
        table is not None
        and isinstance(source.path, Path)
        and source.path.resolve() == Path(table).resolve()
    )


def _plan(
    sources: Sequence[Source], table: SessionsTable | None, folder: ReportFolder, batch: Batch
) -> list[_Task]:
    tasks: dict[str, _Task] = {}
    for source in sources:
        if not source.consents or (table and not table.consents(source.id)):
            batch.without_consent += 1
            continue
        info = fault = None
        try:
            info = table.info(source.id) if table else None
        except InputError as error:
            fault = str(error)
        stem = folder.claim(source.id, source.digest)
        tasks[stem] = _Task(stem, source, info, fault)
    if table:
        ids = [source.id for source in sources]
        batch.unmatched_ids = table.unmatched(ids)
        batch.unlisted_ids = [session_id for session_id in ids if session_id not in table]
    if batch.without_consent:
        folder.notices.append(
            f"Left out of the latest run for want of consent: {batch.without_consent}."
        )
    return list(tasks.values())


def _is_current(task: _Task, folder: ReportFolder, reviewer: Reviewer) -> bool:
    saved = folder.find(task.stem)
    if saved is None or saved.entry.failure or task.fault:
        return False
    return saved.analysis_digest == reviewer.digest(task.info)


def _triaged(
    tasks: Sequence[_Task], reviewer: Reviewer, out: Path, ray: str | None
) -> Iterable[tuple[str, Report]]:
    if ray is None:
        return _work(reviewer, out, tasks)
    from .cluster import on_cluster

    return on_cluster(ray, partial(_start_worker, reviewer.settings, out), tasks)


def _start_worker(
    settings: ReviewSettings, out: Path
) -> Callable[[list[_Task]], Iterable[tuple[str, Report]]]:
    return partial(_work, Reviewer(settings), out)


def _work(reviewer: Reviewer, out: Path, tasks: Iterable[_Task]) -> Iterator[tuple[str, Report]]:
    for task in tasks:
        yield task.stem, reviewer.review(task.source, task.info, work_dir=out, fault=task.fault)


def _write(
    stems: Sequence[str],
    folder: ReportFolder,
    settings: ReviewSettings,
    ray: str | None,
    progress: Callable[[int, int], None],
) -> None:
    from .cluster import refine_on_cluster
    from .writing import open_writer, writer_digest

    def unwritten() -> list[Path]:
        due = [
            s
            for s in map(folder.find, stems)
            if s and not s.entry.failure and s.writer_digest != wanted
        ]
        return [folder.file(saved.stem) for saved in sorted(due, key=lambda s: s.entry.sort_key)]

    def refined(files: list[Path]) -> Iterator[tuple[Path, Report]]:
        if ray:
            yield from refine_on_cluster(ray, settings, files)
            return
        with open_writer(settings) as writer:
            if writer:
                yield from zip(files, writer.refine(map(read_report, files)), strict=True)

    wanted = writer_digest(settings)
    if files := unwritten():
        _save(
            ((file.stem, report) for file, report in refined(files)), len(files), folder, progress
        )
    if left := len(unwritten()):
        raise PreceptorError(
            f"The writer did not finish {left} of {len(files)} reports. Their triage stands; run the command again."
        )


def _save(
    reports: Iterable[tuple[str, Report]],
    total: int,
    folder: ReportFolder,
    progress: Callable[[int, int], None],
) -> None:
    progress(0, total)
    for done, (stem, report) in enumerate(reports, 1):
        folder.save(stem, report)
        progress(done, total)
