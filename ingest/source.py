"""One session's files, found but not yet read."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..schema.errors import InputError
from ..schema.session import Session, SessionInfo, Turn
from .files import File, read_file, sample_digest
from .formats import annotations
from .formats.detect import Part, find_parts
from .grids import read_text
from .kinds import RECORDING_SUFFIXES, Kind, kind_of
from .salvage import salvage_file, salvage_table, within_limits
from .speech import Transcript, to_session


@dataclass
class Source:
    """Small enough to hold by the thousand, and to send to another process."""

    id: str
    path: File
    """The transcript, or the main recording."""
    companions: list[File] = field(default_factory=list)
    """The feature files and other recordings that belong to the session."""
    other_speakers: list[File] = field(default_factory=list)
    """The rest of a transcript that has a file for each speaker."""
    part: Part | None = field(default=None, repr=False)
    """This session's share of a file that holds several."""
    info: SessionInfo = field(default_factory=SessionInfo)
    """What the corpus's own label files say."""
    notices: list[str] = field(default_factory=list)
    fault: str | None = None
    """Why `read` will fail, if that is already known."""
    consents: bool = True
    """False if the transcript's own consent column does not say yes. Nothing is then read."""

    @property
    def is_recording(self) -> bool:
        return self.path.suffix.lower() in RECORDING_SUFFIXES

    @property
    def recordings(self) -> list[File]:
        files = [self.path, *self.companions]
        return [file for file in files if file.suffix.lower() in RECORDING_SUFFIXES]

    @property
    def feature_files(self) -> list[File]:
        return [file for file in self.companions if file not in self.recordings]

    @cached_property
    def digest(self) -> str:
        """Changes with the session's content, its companions' included, and not with its name."""
        digest = hashlib.sha256(self._own_content())
        for file in (*self.other_speakers, *self.companions):
            digest.update(sample_digest(file).encode())
        return digest.hexdigest()[:16]

    def read(self, work_dir: Path | None = None) -> Session:
        """The words as they stand, with roles only where the labels give them.

        A recording is transcribed, and the transcript kept in `work_dir`. Raises `InputError`.
        """
        if not self.consents:
            raise InputError(f"{self.path.name}: the consent column does not say yes.")
        if self.fault:
            raise InputError(self.fault)
        transcript = None if self.is_recording else self._parse()
        if transcript and (_has_speakers(transcript) or not self.recordings):
            session = to_session(self.id, self._name, transcript)
        else:
            from .media.transcribe import transcribe

            session = transcribe(self, work_dir)
        if not session.turns:
            raise InputError(f"{self.path.name}: there is no speech in it. Export it again.")
        known = session.info.model_dump(exclude_defaults=True) | {"source": self._name}
        info = self.info.model_copy(update=known)
        return session.model_copy(update={"info": info, "notices": session.notices + self.notices})

    def salvage(self) -> list[Turn]:
        """Whatever words can be had from a file that `read` refused, for risk screening."""
        if not self.consents or kind_of(self.path) in (Kind.RECORDING, Kind.FEATURES):
            return []
        try:
            data = read_file(self.path)
        except InputError:
            return []
        part = None
        try:
            part = self.part or find_parts(self.path.name, data)[0]
            return within_limits(part.parse().utterances) if part.consents else []
        except InputError:
            if part and part.table:
                return salvage_table(part.table)
            return salvage_file(self.path.name, data)

    @property
    def _name(self) -> str:
        folder = self.path.parent.name
        return folder if folder in (self.id, f"{self.id}_P") else self.path.name

    def _own_content(self) -> bytes:
        if self.part and self.part.table:
            return repr([row.cells for row in self.part.table.rows]).encode()
        if self.is_recording or self.fault:
            return sample_digest(self.path).encode()
        try:
            return read_file(self.path) + (self.id if self.part else "").encode()
        except InputError:
            return self.path.name.encode()

    def _parse(self) -> Transcript:
        files = [] if self.part else [self.path, *self.other_speakers]
        parts = [find_parts(file.name, read_file(file))[0] for file in files]
        transcripts = [part.parse() for part in ([self.part] if self.part else parts)]
        transcript = annotations.interleave(transcripts) if self.other_speakers else transcripts[0]
        for file in self.companions:
            if file.suffix.lower() == ".rttm" and not _has_speakers(transcript):
                annotations.name_speakers(transcript, read_text(file.name, read_file(file)))
        return transcript


def _has_speakers(transcript: Transcript) -> bool:
    return any(utterance.speaker for utterance in transcript.utterances)
