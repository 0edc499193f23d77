"""Which of a folder's files belong to one session."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..schema.labels import Role
from .files import File
from .formats.daic import participant
from .kinds import FEATURE_TOOLS, Kind
from .labels import stated_role

SIDE_FOLDERS = frozenset({"features", "audio record", "labels"})
"""Sub-folders whose files belong with those of the folder above."""

_EXPORT_ENDING = re.compile(
    r"(?:[._ -](?:transcript|cc|words|audio|video|gvo|gallery|avo|as|\d+x\d+|mp[34]|wav|m4a))+$"
)
_ZOOM_RECORDING = re.compile(r"(?:audio|video)\d{6,}|audio_only(?:_\d+)?|zoom_\d+")
_LAST_WORD = re.compile(r"(.+)[._ -]([^\W\d_]+\d?)")


@dataclass
class Group:
    id: str
    kind: Kind
    files: list[File]
    """The transcript, its parts if each speaker has a file, or the main recording."""
    companions: list[File] = field(default_factory=list)
    has_chat: bool = False


def group_files(folder_name: str, kinds: Mapping[File, Kind]) -> list[Group]:
    """Every transcript, recording and feature file is in a group."""

    def of_kind(kind: Kind) -> list[File]:
        return [file for file in kinds if kinds[file] is kind]

    owners: dict[str, list[Group]] = {}
    _add_transcripts(owners, of_kind(Kind.TRANSCRIPT))
    _add_recordings(owners, of_kind(Kind.RECORDING), folder_name)
    _add_features(owners, of_kind(Kind.FEATURES))
    groups = [group for same_name in owners.values() for group in same_name]
    if len(owners) == 1:
        for group in groups:
            group.has_chat = bool(of_kind(Kind.CHAT))
        return groups
    return groups + [Group(file.stem, Kind.CHAT, [file]) for file in of_kind(Kind.CHAT)]


def session_key(stem: str) -> str:
    """What `Visit.transcript`, `visit_audio` and `visit_640x360` have in common."""
    return _EXPORT_ENDING.sub("", stem.casefold())


def _shared_stems(files: Sequence[File]) -> dict[File, str]:
    """`visit` for each of `visit_therapist` and `visit_client`."""
    by_stem: dict[str, dict[File, str]] = {}
    for file in files:
        match = _LAST_WORD.fullmatch(file.stem)
        if match and stated_role(match[2]) is not Role.UNKNOWN:
            by_stem.setdefault(match[1], {})[file] = re.sub(r"\d", "", match[2].casefold())
    # visit_client1 and visit_client2 are two people's sessions, not two sides of one.
    return {
        file: stem
        for stem, sides in by_stem.items()
        if len(set(sides.values())) > 1
        for file in sides
    }


def _add_transcripts(owners: dict[str, list[Group]], files: Sequence[File]) -> None:
    shared = _shared_stems([file for file in files if file.suffix.lower() == ".textgrid"])
    for file in files:
        session_id = shared.get(file) or participant(file.stem) or file.stem
        groups = owners.setdefault(session_key(session_id), [])
        if joined := [group for group in groups if file in shared and group.files[0] in shared]:
            joined[0].files.append(file)
        else:
            groups.append(Group(session_id, Kind.TRANSCRIPT, [file]))


def _add_recordings(owners: dict[str, list[Group]], files: Sequence[File], folder: str) -> None:
    shared = _shared_stems(files)
    tracks = [file for file in files if file.parent.name.casefold() == "audio record"]
    # Zoom names the folder after the meeting, and its files after nothing.
    zoom = {*tracks, *(file for file in files if _ZOOM_RECORDING.fullmatch(file.stem))}
    meeting = next(iter(owners)) if len(owners) == 1 else folder
    for file in sorted(files, key=lambda file: file in tracks):
        session_id = shared.get(file) or re.sub(r"(?<=^\d{3})_AUDIO$", "", file.stem)
        if file in zoom and session_key(session_id) not in owners:
            session_id = meeting
        _attach(owners, file, session_id, Kind.RECORDING)


def _add_features(owners: dict[str, list[Group]], files: Sequence[File]) -> None:
    """A feature file belongs to the session with the longest name that its own starts with."""
    only = next(iter(owners)) if len(owners) == 1 else None
    for file in files:
        stem = file.stem.casefold()
        cuts = [len(stem), *(cut.start() for cut in re.finditer(r"[._ -](?!\d)", stem))]
        keys = [session_key(stem[:cut]) for cut in sorted(cuts, reverse=True)]
        key = next((key for key in keys if key in owners), None)
        if key is None and re.match(FEATURE_TOOLS, stem, re.I):
            key = only
        orphan = re.split(rf"[._ -](?:{FEATURE_TOOLS})", file.stem, flags=re.I)[0]
        _attach(owners, file, key or orphan, Kind.FEATURES)


def _attach(owners: dict[str, list[Group]], file: File, session_id: str, kind: Kind) -> None:
    groups = owners.setdefault(session_key(session_id), [])
    for group in groups:
        group.companions.append(file)
    if not groups:
        groups.append(Group(session_id, kind, [file]))
