"""Reading `--data`: coded tables, unlabelled sessions and Alpaca records, and splitting them."""

import hashlib
import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...ingest.consent import is_yes
from ...ingest.corpora import read_coded
from ...ingest.files import File
from ...ingest.sessions_table import read_sessions_table
from ...ingest.sources import Source, discover
from ...ingest.tables import read_table
from ...schema.adapter import Question
from ...schema.errors import InputError, SettingsError, list_faults
from ...schema.files import decode
from ...schema.prompts import LABELS
from ...schema.session import CodedSession, Session
from ...schema.text import fingerprint
from ..splits import Member, Part, Split, assign_parts, identify
from .config import Config

TRANSCRIBED = "transcribed"
_TABLES = (".csv", ".tsv", ".xlsx")
_LABEL_COLUMNS = ("behavio", "talk", "alliance", "risk")


class AlpacaRecord(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True, coerce_numbers_to_str=True)

    instruction: str = Field(min_length=1)
    input: str | None = None
    output: str = Field(min_length=1)
    session_id: str | None = None
    client_id: str | None = None
    consent: str | bool | None = True


@dataclass
class Entry:
    """A session, or an Alpaca record."""

    name: str
    member: Member
    session: Session | None = None
    labels: list[dict[Question, str]] = field(default_factory=list)
    source: Source | None = None
    record: AlpacaRecord | None = None
    part: Part = "train"


@dataclass
class Corpus:
    entries: list[Entry]
    notices: list[str]
    work_dir: Path | None
    """Where the transcripts of recordings are kept."""

    def split(self, seed: int) -> Split:
        split = Split(seed=seed)
        for entry in self.entries:
            if entry.session:
                getattr(split, entry.part).append(identify(entry.session))
        return split

    @property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for entry in self.entries:
            turns = entry.session and [(turn.role, turn.text) for turn in entry.session.turns]
            streams = entry.source and entry.source.digest
            digest.update(repr((entry.part, turns, entry.labels, streams, entry.record)).encode())
        return digest.hexdigest()[:16]


def read_corpus(
    paths: Sequence[Path], config: Config, sessions: Path | None = None, out: Path | None = None
) -> Corpus:
    """`out` is never read as data."""
    reader = _Reader(config, sessions, out)
    if out and any(path.resolve() == out.resolve() for path in paths):
        raise SettingsError(f"{out}: this is both --data and --out. Change --out.")
    entries = [entry for path in paths for entry in reader.read(path)]
    if reader.without_consent:
        reader.notices.append(f"Left out for want of consent: {reader.without_consent}.")
    if reader.table and (unmatched := reader.table.unmatched(reader.ids)):
        reader.notices.append(f"In the sessions table, but not found: {', '.join(unmatched)}.")
    if not entries:
        raise InputError(" ".join(reader.notices[:1]) or "--data holds no session or record.")
    shares = config.validation_share, config.test_share, config.test_fold
    parts = assign_parts([entry.member for entry in entries], config.seed, *shares)
    for entry, part in zip(entries, parts, strict=True):
        entry.part = part
    return Corpus(entries, reader.notices, reader.work_dir)


class _Reader:
    def __init__(self, config: Config, sessions: Path | None, out: Path | None) -> None:
        self.config, self.out, self.work_dir = config, out, out and out / TRANSCRIBED
        self.table = read_sessions_table(sessions) if sessions else None
        self._not_data = [path.resolve() for path in (sessions, out) if path]
        self.notices: list[str] = []
        self.ids: list[str] = []
        self.without_consent = 0

    def read(self, path: Path) -> Iterator[Entry]:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check --data.")
        if path.is_dir() and any(path.glob("AnnoMI-*.csv")):
            yield from self._coded(path)
            return
        files = sorted(path.rglob("*.json*")) if path.is_dir() else [path]
        alpaca = [file for file in files if not self._is_ours(file) and _is_alpaca(file)]
        for file in alpaca:
            yield from self._alpaca(file)
        sources = discover([path], exclude=self.out)
        for file, held in itertools.groupby(sources, lambda source: source.path):
            if isinstance(file, Path) and _is_coded(file) and not self._is_ours(file):
                yield from self._coded(file)
            elif not (file in alpaca or (alpaca and file == path) or self._is_ours(file)):
                yield from (entry for source in held for entry in self._unlabelled(source))

    def _is_ours(self, file: File) -> bool:
        """Whether it is the sessions table, or lies in `--out`."""
        return isinstance(file, Path) and any(map(file.resolve().is_relative_to, self._not_data))

    def _coded(self, path: Path) -> Iterator[Entry]:
        for coded in read_coded(path, self.config.label_map):
            if self._consents(coded.session.id):
                labels = _taught_labels(coded, path)
                member = Member(self._ties(coded.session, coded.group), coded.fold, any(labels))
                yield Entry(coded.session.id, member, coded.session, labels)

    def _unlabelled(self, source: Source) -> Iterator[Entry]:
        if not self._consents(source.id, source.consents):
            return
        try:
            session = source.read(self.work_dir)
        except InputError as error:
            self.notices.append(f"Left out {error}")
            return
        member = Member(self._ties(session), testable=False)
        yield Entry(source.id, member, session, source=source)

    def _alpaca(self, path: Path) -> Iterator[Entry]:
        for place, record in _records(path):
            if self._consents(record.session_id or "", is_yes(str(record.consent))):
                words = fingerprint([record.instruction, record.input or ""])
                known = self.table and record.session_id and self.table.info(record.session_id)
                client = record.client_id or (known.client_id if known else None)
                ties = _ties(words, record.session_id, client)
                yield Entry(place, Member(ties, testable=False), record=record)

    def _ties(self, session: Session, group: str | None = None) -> tuple[str, ...]:
        if self.table:
            given = self.table.info(session.id).model_dump(exclude_defaults=True)
            session.info = session.info.model_copy(update=given)
        return _ties(identify(session).fingerprint, session.id, session.info.client_id, group)

    def _consents(self, session_id: str, own: bool = True) -> bool:
        self.ids.append(session_id)
        consents = own and (self.table is None or self.table.consents(session_id))
        self.without_consent += not consents
        return consents


def _ties(words: str, session_id: str | None, *groups: str | None) -> tuple[str, ...]:
    named = [f"session {session_id}"] if session_id else []
    return (f"words {words}", *named, *(f"group {group}" for group in groups if group))


def _is_coded(file: Path) -> bool:
    if file.suffix.lower() not in _TABLES:
        return False
    try:
        columns = read_table(file, ()).columns
    except InputError:
        return False  # Reading it as a transcript will give the cause.
    is_label = (word in column for column in columns for word in _LABEL_COLUMNS)
    return any(is_label)


def _is_alpaca(file: Path) -> bool:
    if file.suffix.lower() not in (".jsonl", ".json") or not file.is_file():
        return False
    return '"instruction"' in decode(file.read_bytes(), file.name)


def _records(path: Path) -> Iterator[tuple[str, AlpacaRecord]]:
    """One record a line, or the single list that Alpaca itself was published as."""
    text = decode(path.read_bytes(), path.name)
    place = path.name
    try:
        is_list = text.lstrip().startswith("[")
        lines = map(json.dumps, json.loads(text)) if is_list else text.split("\n")
        for number, line in enumerate(lines, 1):
            place = f"{path.name}:{number}"
            if line.strip():
                yield place, AlpacaRecord.model_validate_json(line)
    except ValidationError as error:
        raise InputError(f"{place}: {list_faults(error)}. Correct the record.") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{place}:{error.lineno}: not valid JSON. Correct it.") from None


def _taught_labels(coded: CodedSession, path: Path) -> list[dict[Question, str]]:
    taught = []
    for turn, cells in zip(coded.session.turns, coded.labels, strict=True):
        labels: dict[Question, str] = {q: cells[q].lower() for q in LABELS if q in cells}
        for question, label in labels.items():
            if label not in LABELS[question]:
                raise InputError(
                    f"{path.name}:{turn.line}: the {question} label is not one of "
                    f"{', '.join(LABELS[question])}. Correct it, or map it under label_map."
                )
        taught.append(labels)
    return taught
