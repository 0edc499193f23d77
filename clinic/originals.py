"""A session as it arrived, kept apart from the others that shared its file or its zip."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..ingest import limits
from ..ingest.files import Packed, size_of
from ..ingest.kinds import RECORDING_SUFFIXES
from ..ingest.roles import assign_roles
from ..ingest.sources import Source
from ..schema.base import Record
from ..schema.errors import InputError, PreceptorError, safe_cause
from ..schema.session import Session, SessionInfo, Turn
from .errors import NotFoundError
from .sessions import StoredSession, read_document
from .store import Store

LARGEST_SESSION_BYTES = 900 * limits.MEGABYTE  # SQLite holds no value over a gigabyte
StoredFile = tuple[str, str, bytes]
"""Its part in the session, its folder and name, and its content."""


class Original(Record):
    """The words with their names still in. Only `reveal` shows them."""

    file_name: str
    session: Session | None = None
    """None for a recording that has yet to be transcribed."""
    unreadable: str | None = None
    """Why the file was refused; `session` then has the words that could be saved."""
    fault: str | None = None
    """What else is known to be wrong, such as its row of the sessions table."""
    therapist_label: str | None = None


def capture(source: Source) -> tuple[Original, list[StoredFile]]:
    """Read a transcript now; keep recordings and feature files for the review."""
    original = Original(file_name=source.path.name)
    parts = {"companion": source.companions}
    try:
        if source.recordings and not source.fault:
            parts |= {"main": [source.path], "speaker": source.other_speakers}
        else:
            original.session = source.read()
        files = [(part, file) for part, group in parts.items() for file in group]
        size = sum(size_of(file) for _, file in files)
        limits.check_size(source.path.name, size, LARGEST_SESSION_BYTES)
        return original, [(part, f"{f.parent.name}/{f.name}", f.read_bytes()) for part, f in files]
    except Exception as error:  # It becomes a failed session, whose words are still screened.
        original.unreadable = safe_cause(error)
        original.session = Session(id=source.id, turns=source.salvage())
        return original, []


def stated_info(source: Source, original: Original) -> SessionInfo:
    """What a transcript says of its session, even one that `capture` kept with its recording."""
    if original.session:
        return original.session.info
    if not source.is_recording:
        with suppress(Exception):  # The review will tell of it.
            return replace(source, companions=[]).read().info
    return source.info


@dataclass
class StoredSource(Source):
    original: Original = field(kw_only=True)

    def read(self, work_dir: Path | None = None) -> Session:
        """A recording's transcript goes into `original`, and never into a folder."""
        original = self.original
        if original.unreadable:
            raise InputError(original.unreadable)
        original.session = original.session or super().read()
        session = original.session.model_copy()
        label = original.therapist_label
        return assign_roles(session, label) if label else session

    def salvage(self) -> list[Turn]:
        return self.original.session.turns if self.original.session else super().salvage()


def load_original(store: Store, session: StoredSession) -> Original:
    if original := read_document(store, session.number, Original):
        return original
    raise NotFoundError("The session has been erased.")


def load_turns(store: Store, session: StoredSession) -> list[Turn]:
    """The words that there are so far, without hearing a recording."""
    source = load_source(store, session, words_only=True)
    with suppress(PreceptorError):
        return source.read().turns
    return source.salvage()


def load_source(store: Store, session: StoredSession, *, words_only: bool = False) -> StoredSource:
    """`words_only` leaves out recordings and feature files, which are large and slow."""
    original = load_original(store, session)
    files: dict[str, list] = {"main": [], "speaker": [], "companion": []}
    query = "FROM files WHERE session = ?"
    for part, name in store.run(f"SELECT part, place {query} ORDER BY rowid", session.number):
        place = PurePosixPath(name)
        if not words_only or _is_transcript(part, place.suffix.lower()):
            content = store.value(f"SELECT content {query} AND place = ?", session.number, name)
            files[part].append(Packed(place, len(content), content))
    main = files["main"] or [Packed(PurePosixPath(original.file_name).with_suffix(""), 0, b"")]
    source = StoredSource(
        session.session_id, main[0], files["companion"], files["speaker"], original=original
    )
    source.digest = session.digest
    return source


def _is_transcript(part: str, suffix: str) -> bool:
    """An RTTM file names a transcript's speakers."""
    return suffix == ".rttm" if part == "companion" else suffix not in RECORDING_SUFFIXES
