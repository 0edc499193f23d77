"""`preceptor review`: triage every session first, then let the LLM write, the urgent first."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import groupby, starmap
from pathlib import Path

from ..ingest.media.progress import reporting_to
from ..ingest.sessions_table import read_sessions_table
from ..ingest.sources import discover
from ..report.store import read_report
from ..schema.errors import InputError, PreceptorError, SettingsError, safe_cause
from ..schema.files import validate
from ..schema.report import Report
from ..schema.settings import ReviewSettings
from ..serving.models import choose_model
from .folder import ReportFolder, open_folder
from .manuals import read_manual
from .plan import Batch, Task, plan
from .reruns import with_earlier_flags
from .session import Reviewer

PathLike = str | os.PathLike[str]
Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the sessions done and the sessions in all."""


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
    _check_apart(inputs, out)
    has_writer = choose_model(settings) is not None
    if settings.manual:
        read_manual(settings.manual)
    table = read_sessions_table(Path(sessions)) if sessions else None
    reviewer = Reviewer(settings)
    named = (Path(file) for file in (sessions, settings.manual, settings.protocols) if file)
    sources = list(discover(inputs, exclude=out, besides=named))
    with open_folder(out) as folder:
        batch = Batch(index=out / "index.html", notices=folder.notices)
        tasks = plan(sources, table, folder, batch)
        due = [task for task in tasks if not _is_current(task, folder, reviewer)]
        batch.unchanged = len(tasks) - len(due)
        _review(due, reviewer, folder, ray, progress)
        stems = [task.stem for task in tasks]
        batch.reports = list(map(folder.file, stems))
        batch.failures = list(_failures(tasks, folder))
        if has_writer:
            try:
                _write(stems, folder, settings, ray, partial(progress, "Writing"))
            except Exception as error:  # the triage stands, and must still be told
                batch.failures.append(safe_cause(error))
        batch.queue = folder.queue()
    return batch


def _check_apart(inputs: Sequence[Path], out: Path) -> None:
    """`out` is never read, so any sessions in it would be passed over without a word."""
    if out.is_file():
        raise SettingsError(f"{out}: this is a file. Give --out a folder.")
    places, home = {path.resolve() for path in inputs}, out.resolve()
    if places == {home}:
        raise SettingsError(f"{out}: this is both an input and --out. Choose another --out.")
    is_inside = not places.isdisjoint({home, *home.parents})
    if is_inside and any(out.glob("[!.]*")) and not (out / "queue.csv").exists():
        raise SettingsError(
            f"{out}: --out is never read as input, and has files in it. Choose another --out."
        )


def _is_current(task: Task, folder: ReportFolder, reviewer: Reviewer) -> bool:
    saved = folder.find(task.stem)
    if saved is None or saved.entry.failure or task.fault:
        return False
    has_page = (folder.path / saved.entry.page).exists()
    return has_page and saved.analysis_digest == reviewer.digest(
        task.source, task.info, task.history
    )


def _review(
    due: Sequence[Task],
    reviewer: Reviewer,
    folder: ReportFolder,
    ray: str | None,
    progress: Progress,
) -> None:
    def meanwhile(stage: str, done: int, total: int) -> None:
        folder.show_urgent()
        progress(stage, done, total)

    def completed(stem: str, report: Report) -> tuple[str, Report]:
        if folder.find(stem):
            with suppress(InputError):
                report = with_earlier_flags(report, read_report(folder.file(stem)), reviewer)
        folder.unfinished -= 1
        return stem, report

    if not due:
        return
    # Written first, so that even a run that is killed leaves a queue that says it is incomplete.
    folder.unfinished = len(due)
    folder.write_queue()
    # A transcript takes seconds, and must not wait for a recording that takes minutes.
    due = sorted(due, key=lambda task: task.source.is_recording)
    with reporting_to(meanwhile):
        reports = starmap(completed, _triaged(due, reviewer, folder.path, ray))
        _save(reports, len(due), folder, partial(progress, "Reviewing"))
    folder.write_queue()


def _failures(tasks: Sequence[Task], folder: ReportFolder) -> Iterator[str]:
    """Each with the name of its session."""
    for task in tasks:
        if (saved := folder.find(task.stem)) and (cause := saved.entry.failure):
            name = task.source.path.name
            is_named = cause.startswith(name) and task.source.part is None
            yield cause if is_named else f"{saved.entry.session_id}: {cause}"


def _triaged(
    tasks: Sequence[Task], reviewer: Reviewer, out: Path, ray: str | None
) -> Iterable[tuple[str, Report]]:
    if ray is None:
        return _work(reviewer, out, tasks)
    from .cluster import on_cluster

    return on_cluster(ray, partial(_start_worker, reviewer.settings, out), tasks)


def _start_worker(
    settings: ReviewSettings, out: Path
) -> Callable[[list[Task]], Iterable[tuple[str, Report]]]:
    return partial(_work, Reviewer(settings), out)


def _work(reviewer: Reviewer, out: Path, tasks: Iterable[Task]) -> Iterator[tuple[str, Report]]:
    """In order. Transcripts overlap, so that the models work on one while another is laid out."""

    def done(task: Task) -> tuple[str, Report]:
        report = reviewer.review(task.source, task.info, task.history, out, fault=task.fault)
        return task.stem, report

    for is_light, alike in groupby(tasks, key=_is_words_alone):
        yield from (_two_at_a_time if is_light else map)(done, alike)


def _is_words_alone(task: Task) -> bool:
    return not (task.source.is_recording or task.source.companions)


def _two_at_a_time(
    work: Callable[[Task], tuple[str, Report]], tasks: Iterable[Task]
) -> Iterator[tuple[str, Report]]:
    """Not `Executor.map`, which takes every task at once and so outlives an interruption."""
    with ThreadPoolExecutor(2) as pool:
        running: deque[Future[tuple[str, Report]]] = deque()
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) == 2:
                yield running.popleft().result()
        yield from (future.result() for future in running)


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
            f"The writer did not finish {left} of {len(files)} reports. "
            "Their triage stands; run the command again."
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
