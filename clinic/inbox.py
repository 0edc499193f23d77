"""The watched folder. A file leaves it once every session in it is stored and fully reviewed."""

import time
from collections.abc import Iterable
from pathlib import Path

from ..ingest.sessions_table import read_sessions_table
from ..ingest.sources import Source, discover
from ..schema.errors import InputError, SettingsError
from ..schema.files import is_file
from .intake import Arrival, Intake, Receipt, accept, is_stored, listed, was_erased
from .sessions import REVIEWED
from .store import Store

TABLE_FILE = "sessions.csv"
ACTOR = "(watched folder)"
Stamp = tuple[int, int]
"""A file's size, and when it was last changed."""


class Inbox:
    """A file is read after `quiet_s` without change, and removed only after `keep_s`: a copy that
    had merely stalled then arrives whole, as another session."""

    def __init__(self, store: Store, folder: Path, quiet_s: float = 1, keep_s: float = 60) -> None:
        self.store, self.folder = store, folder.resolve()
        if not folder.is_dir() or store.folder.resolve().is_relative_to(self.folder):
            raise SettingsError(f"{folder}: give --watch a folder that exists, without the store.")
        self._table = self.folder / TABLE_FILE
        self._quiet_s, self._keep_s = quiet_s, keep_s
        self._since: dict[tuple[Path, Stamp], float] = {}
        self._read: dict[Path, Stamp] = {}
        self._awaited: set[Path] = set()
        self._taken = Intake()
        self._receipts: dict[str, Receipt] = {}

    @property
    def warning(self) -> str | None:
        store, taken = self.store, self._taken
        sources = [*taken.refused, *(source for source, _ in taken.receipts)]
        gone = (one for one in sources if was_erased(store, one) and not is_stored(store, one))
        erased = sum(any(file.exists() for file in _files([one])) for one in gone)
        if not erased:
            return None
        return (
            f"Sessions in the watched folder that were erased: {erased}. They are not added "
            "again. Delete their files, which are not encrypted."
        )

    def collect(self) -> int:
        """One look. Gives the number of new sessions."""
        now, stamps = time.monotonic(), self._stamps()
        self._since = {seen: self._since.get(seen, now) for seen in stamps.items()}
        age = {file: now - since for (file, _), since in self._since.items()}
        settled = {file: stamp for file, stamp in stamps.items() if age[file] >= self._quiet_s}
        # A file that goes while it is still being copied no longer holds back its session's others.
        if not (settled.items() <= self._read.items() and self._awaited <= stamps.keys()):
            added = self._accept(settled)
            self._awaited = stamps.keys() - settled.keys()
            return added
        # The files of a session go together, or what is left would be read as another.
        if all(seconds >= self._keep_s for seconds in age.values()):
            for file in self._replaceable() & settled.keys() - {self._table}:
                file.unlink()
                del self._read[file]
            self._taken.receipts = [
                (source, receipt)
                for source, receipt in self._taken.receipts
                if _files([source]) <= self._read.keys()
            ]
        return 0

    def _accept(self, settled: dict[Path, Stamp]) -> int:
        if not settled.keys() - {self._table}:
            return 0
        if not self._table.is_file():
            raise InputError(f"Files are waiting for a {TABLE_FILE} that records their consent.")
        if self._table not in settled:
            return 0
        table = read_sessions_table(self._table)
        if not table.has_consent_column:
            raise InputError(f"{TABLE_FILE} has no consent column, so nothing is read. Add one.")
        sources = discover([self.folder], exclude=self.store.folder, besides=[self._table])
        ready = (source for source in sources if _files([source]) <= settled.keys())
        intake = self._take((listed(source, table) for source in ready), settled)
        self._read, self._taken = settled, intake
        return sum(receipt.is_new for _, receipt in intake.receipts)

    def _take(self, arrivals: Iterable[Arrival], stamps: dict[Path, Stamp]) -> Intake:
        """A file that stays is not added again until it or its row changes. Otherwise each new
        file would repeat every failed review."""
        intake, receipts, now = Intake(), {}, time.time()
        for arrival in arrivals:
            source = arrival.source
            since = sorted(self._since[file, stamps[file]] for file in _files([source]))
            state = repr((source.id, source.path, source.digest, since, arrival[1:]))
            receipt = self._receipts.get(state) or accept(
                self.store, ACTOR, arrival, now, unless_erased=True
            )
            if receipt:
                intake.receipts.append((source, receipt))
                receipts[state] = receipt._replace(is_new=False)
            else:
                intake.refused.append(source)
        self._receipts = receipts
        return intake

    def _replaceable(self) -> set[Path]:
        """A failed session's file stays, to be put right. So does a zip, which can hold more."""
        done, kept = [], list(self._taken.refused)
        for source, receipt in self._taken.receipts:
            is_done = self.store.value(
                f"SELECT {REVIEWED} FROM sessions WHERE number = ?", receipt.number
            )
            (done if is_done and isinstance(source.path, Path) else kept).append(source)
        return _files(done) - _files(kept)

    def _stamps(self) -> dict[Path, Stamp]:
        if not self.folder.is_dir():
            raise InputError("The folder is gone. Put it back, or mount its disk.")
        found = {file: file.stat() for file in self.folder.rglob("*") if is_file(file)}
        return {file: (stat.st_size, stat.st_mtime_ns) for file, stat in found.items()}


def _files(sources: Iterable[Source]) -> set[Path]:
    files = (f for one in sources for f in (one.path, *one.companions, *one.other_speakers))
    places = (file if isinstance(file, Path) else file.content for file in files)
    return {place for place in places if isinstance(place, Path)}
