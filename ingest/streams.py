"""A session's voice and face frames, from its feature files or else from its recordings."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..schema.errors import InputError, safe_cause
from ..schema.labels import Role
from ..schema.session import Session
from ..schema.streams import Stream, Streams
from .files import File
from .labels import stated_role
from .source import Source

_UNUSED = re.compile(
    r"formant|clnf_(?:features|pose|hog)|bo[av]w_|cnn_|densenet|vgg|mfcc|\.(?:rttm|mat|bin)$", re.I
)
_DAIC_MICROPHONE = re.compile(r"\d{3,4}_(?:covarep|opensmile2.*|audio)", re.I)
_VIDEO_SUFFIXES = frozenset(".mp4 .mov .mkv .webm .avi .m4v .wmv".split())
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\WA-Z\d_]*|\d+")


def read_streams(
    source: Source,
    session: Session,
    *,
    work_dir: Path | None = None,
    client_face: str | None = None,
) -> Streams:
    """Each stream with the speakers that it belongs to. One that cannot be read is a notice.

    `session` has its roles. What is measured from a recording is kept in `work_dir`.
    """
    found = _Found(session)
    for file in source.feature_files:
        if not _UNUSED.search(file.name.removeprefix(source.id)):
            found.add(file.name, file, partial(_read_table, file, client_face))
    if source.recordings:
        _add_recordings(found, source.recordings, work_dir, client_face)
    # A speaker's own microphone goes before the room's, and intensities before probabilities.
    found.streams.sort(key=lambda stream: (len(stream.speakers), stream.scale == "probability"))
    return Streams(found.streams, found.notices)


class _Found:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.streams: list[Stream] = []
        self.notices: list[str] = []

    def has(self, kind: str) -> bool:
        return any(stream.kind == kind for stream in self.streams)

    def add(
        self, name: str, file: File, read: Callable[[], Stream | None], is_track: bool = False
    ) -> None:
        try:
            if stream := read():
                stream.speakers = _owners(file, stream, self.session, is_track)
                self.streams.append(stream)
        except Exception as error:  # a side file must never cost the session its report
            cause = safe_cause(error).removeprefix(f"{file.name}: ").removeprefix(f"{name}: ")
            self.notices.append(f"{name} was left out: {cause}")


def _add_recordings(
    found: _Found, recordings: list[File], work_dir: Path | None, client_face: str | None
) -> None:
    """Measures what no feature file gave."""
    videos = [file for file in recordings if file.suffix.lower() in _VIDEO_SUFFIXES]
    if found.has("voice") and (found.has("face") or not videos):
        return
    if all(turn.start is None for turn in found.session.turns):
        found.notices.append("The recording was not used, since the transcript has no times.")
        return
    from .media.frames import face_of, voice_of
    from .media.tracks import speaker_tracks

    if not found.has("voice"):
        tracks = speaker_tracks(recordings)
        for number, file in enumerate(tracks or recordings[:1], 1):
            # Not the file's name: Zoom's hold people's names.
            name = f"Sound track {number}" if tracks else "The sound"
            found.add(name, file, partial(voice_of, file, name, work_dir), bool(tracks))
    for file in videos:
        if not found.has("face"):
            found.add("The video", file, partial(face_of, file, "The video", work_dir, client_face))


def _read_table(file: File, client_face: str | None) -> Stream:
    from .streams_face import is_face_table, read_face
    from .streams_table import open_table
    from .streams_voice import is_voice_table, read_voice

    table = open_table(file)
    if is_voice_table(table):
        return read_voice(table)
    if is_face_table(table):
        return read_face(table, client_face)
    raise InputError(
        f"{file.name}: it has no pitch, action units or gaze. Use the frames that COVAREP, "
        "openSMILE (eGeMAPS), OpenFace or py-feat write."
    )


def _owners(file: File, stream: Stream, session: Session, is_track: bool) -> frozenset[str]:
    """Those whom the file's name gives; otherwise a face is the client's, and a voice anyone's."""
    roles = {turn.speaker: turn.role for turn in session.turns}
    parts = _name_parts(re.sub(rf"^{re.escape(session.id)}", "", file.stem, flags=re.I))
    if named := _named_speaker(parts, list(roles)):
        return frozenset([named])
    role = stated_role(" ".join(parts))
    if role is Role.UNKNOWN:
        if is_track:
            raise InputError(f"{file.name}: its name matches no speaker of the transcript.")
        if stream.kind == "voice" and not _DAIC_MICROPHONE.fullmatch(file.stem):
            return frozenset(roles)
        role = Role.CLIENT
    owners = frozenset(speaker for speaker in roles if roles[speaker] is role)
    if len(owners) != 1:
        raise InputError(
            f"{file.name}: the session has {len(owners)} speakers in the role of {role.value}. "
            "End the file's name with its speaker's label."
        )
    return owners


def _named_speaker(parts: set[str], labels: list[str]) -> str | None:
    """The one label that shares most with a file's name, as `Dana Reyes` with `audioDanaReyes1`."""
    shared = {label: parts & _name_parts(label) for label in labels}
    counts = {label: len(words) for label, words in shared.items() if any(map(str.isalpha, words))}
    best = [label for label, count in counts.items() if count == max(counts.values())]
    return best[0] if len(best) == 1 else None


def _name_parts(name: str) -> set[str]:
    return {part.casefold() for part in _NAME_PART.findall(name)}
