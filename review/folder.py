"""The output folder: its lock, the names of its reports, and the queue over all of them."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from ..report.queue import QueueEntry, write_queue
from ..report.store import read_report, report_paths, write_report
from ..schema.base import Record
from ..schema.errors import InputError, PreceptorError, SettingsError, safe_cause
from ..schema.files import private_folder, write_private
from ..schema.labels import Tier
from ..schema.report import Report

LOCK, _INDEX = ".lock", ".index"
_QUEUE_SHARE_OF_TIME = 0.05
_MARKS = {".html": "· preceptor</title>".encode(), ".csv": b"session_id,status,tier,"}
_LONGEST_STEM_BYTES = 120


class Saved(Record):
    """What a run needs of a report, so that thousands of them need not be opened again."""

    stem: str
    stamp: tuple[int, int]
    entry: QueueEntry
    content_digest: str | None
    analysis_digest: str | None
    writer_digest: str | None


_SAVED_LIST = TypeAdapter(list[Saved])


class ReportFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notices: list[str] = []
        self.unfinished = 0
        """Sessions of this run that are not saved yet."""
        self._saved: dict[str, Saved] = {}
        # Folded, because Windows and macOS take A.json and a.json for one file.
        self._taken = {"index"}
        self._namesakes: Counter[str] = Counter()
        self._owners: dict[tuple[str, str | None], str] = {}
        self._queue_due = 0.0
        self._has_news = False
        self._scan()

    def claim(self, session_id: str, content_digest: str) -> str:
        """The stem of this session's files. Other content under the same id gets another."""
        session_id = _encodable(session_id)
        if (session_id, content_digest) not in self._owners:
            base = re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.', "_", session_id)
            stem = base = base.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore") or "_"
            while stem.casefold() in self._taken or _is_foreign(self.path / f"{stem}.html"):
                self._namesakes[base] += 1
                stem = f"{base}-{self._namesakes[base] + 1}"
            self._taken.add(stem.casefold())
            self._owners[session_id, content_digest] = stem
        return self._owners[session_id, content_digest]

    def find(self, stem: str) -> Saved | None:
        return self._saved.get(stem)

    def file(self, stem: str) -> Path:
        return self.path / f"{stem}.json"

    def save(self, stem: str, report: Report) -> None:
        try:
            write_report(self.path, report, stem)
        except OSError:
            raise
        except Exception as error:  # one report must not stop the others, or lose its own alerts
            report = _writable(report, error)
            write_report(self.path, report, stem)
        self._saved[stem] = self._summarise(stem, report)
        self._has_news |= report.triage.tier is Tier.IMMEDIATE
        self.show_urgent()

    def show_urgent(self) -> None:
        """An urgent session reaches the queue while the batch is still running."""
        if self._has_news and time.monotonic() >= self._queue_due:
            self.write_queue()

    def queue(self) -> list[QueueEntry]:
        return sorted((saved.entry for saved in self._saved.values()), key=lambda e: e.sort_key)

    def write_queue(self) -> None:
        started = time.monotonic()
        incomplete = (
            "This queue is incomplete: the latest run is still going, or was stopped. "
            f"Sessions not yet reviewed: {self.unfinished}."
        )
        notices = [incomplete, *self.notices] if self.unfinished else self.notices
        write_queue(self.path, self.queue(), notices)
        write_private(self.path / _INDEX, _SAVED_LIST.dump_json(list(self._saved.values())))
        self._queue_due = started + (time.monotonic() - started) / _QUEUE_SHARE_OF_TIME
        self._has_news = False

    def _scan(self) -> None:
        known: Sequence[Saved] = []
        with suppress(FileNotFoundError, ValidationError):
            known = _SAVED_LIST.validate_json((self.path / _INDEX).read_bytes())
        index = {saved.stem: saved for saved in known}
        for file in report_paths(self.path):
            self._taken.add(file.stem.casefold())
            saved = index.get(file.stem)
            try:
                if saved is None or saved.stamp != _stamp(file):
                    saved = self._summarise(file.stem, read_report(file))
            except (InputError, OSError) as error:
                self.notices.append(_encodable(f"Not in this queue: {safe_cause(error)}"))
                continue
            self._saved[file.stem] = saved
            self._owners[saved.entry.session_id, saved.content_digest] = file.stem

    def _summarise(self, stem: str, report: Report) -> Saved:
        return Saved(
            stem=stem,
            stamp=_stamp(self.file(stem)),
            entry=QueueEntry.of(report, stem),
            **report.provenance.model_dump(
                include={"content_digest", "analysis_digest", "writer_digest"}
            ),
        )


def _encodable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="replace").decode()


def _writable(report: Report, error: Exception) -> Report:
    if isinstance(error, UnicodeError):
        return Report.model_validate_json(
            _encodable(json.dumps(report.model_dump(), ensure_ascii=False))
        )
    tier = max(report.triage.tier, Tier.ELEVATED, key=lambda tier: tier.rank)
    return Report(
        session_id=report.session_id,
        session=report.session,
        failure=f"The report could not be laid out. {safe_cause(error)}",
        triage=report.triage.model_copy(update={"tier": tier}),
        provenance=report.provenance,
    )


def _is_foreign(file: Path) -> bool:
    """Whether a page or a queue of this name would replace somebody else's file."""
    if not file.is_file():
        return file.exists()
    with file.open("rb") as stream:
        return _MARKS[file.suffix] not in stream.read(4096)


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_mtime_ns, status.st_size


@contextmanager
def open_folder(path: Path) -> Iterator[ReportFolder]:
    """Lock the folder, and leave its queue up to date however the run ends."""
    if not (path / _INDEX).exists():
        for file in filter(_is_foreign, (path / "index.html", path / "queue.csv")):
            raise SettingsError(f"{file}: the queue would replace this file. Choose another --out.")
    lock = FileLock(private_folder(path) / LOCK, timeout=0, mode=0o600)
    try:
        lock.acquire()
    except Timeout:
        raise PreceptorError(
            f"{path}: another run is writing here. Wait for it, or choose another --out."
        ) from None
    try:
        for leftover in path.glob(".*.partial"):
            leftover.unlink()
        folder = ReportFolder(path)
        try:
            yield folder
        finally:
            folder.write_queue()
    finally:
        lock.release()
