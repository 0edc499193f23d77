"""Finding the sessions in files, folders, zips and uploads."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ..schema.errors import InputError, safe_cause
from .files import File, Packed, members, read_file
from .formats.detect import find_parts
from .grouping import SIDE_FOLDERS, Group, group_files, session_key
from .kinds import Kind, is_clutter, kind_of
from .sessions_table import SessionsTable, read_sessions_table
from .source import Source

__all__ = ["Source", "discover", "from_bytes"]

_OUTPUT_NAME = re.compile(r"queue\.csv|.*\.(?:json|html)")
_LABEL_FILE = re.compile(r"(?:train|dev|test|full_test)_split\w*\.csv", re.I)
_NOT_SESSIONS = {
    Kind.FEATURES: "these are voice or face features, and no transcript goes with them. "
    "Put a transcript of the same name beside them.",
    Kind.CHAT: "this is typed chat, not speech. Move it away, or into its meeting's folder.",
}
_NO_SESSION = "found no session there. Pass transcripts or recordings from outside --out."
_CHAT_NOTICE = "The meeting's typed chat was not read."


def discover(
    paths: Iterable[Path], exclude: Path | None = None, besides: Iterable[Path | None] = ()
) -> Iterator[Source]:
    """Each session once. What cannot be read is a source too, whose `read` gives the cause.

    `exclude` is never entered, and in any other folder of reports they are passed over.
    `besides` are files that the command reads for something else, such as the sessions table.
    """
    given, found = list(map(Path, paths)), False
    others = {file.resolve() for file in besides if file}
    for source in _Walker(exclude).walk(given):
        if not (isinstance(source.path, Path) and source.path.resolve() in others):
            found = True
            yield source
    if not found:
        yield from (_failed(path, f"{path.resolve().name}: {_NO_SESSION}") for path in given)


def from_bytes(name: str, data: bytes) -> list[Source]:
    """The sessions in an upload, which stays in memory."""
    file = Packed(PurePosixPath(name.replace("\\", "/")), len(data), data)
    sources = list(_Walker(None).sources("", [file], [], {file}))
    return sources or [_failed(file, f"{file.name}: found no session in it. Send a transcript.")]


class _Walker:
    def __init__(self, exclude: Path | None) -> None:
        self._seen: set[Path] = {exclude.resolve()} if exclude else set()
        self._listings: dict[Path, list[Path]] = {}
        self._label_listings: dict[Path, list[Path]] = {}
        self._labels: dict[File, SessionsTable | None] = {}

    def walk(self, paths: Sequence[Path]) -> Iterator[Source]:
        # A shell's wildcard names thousands of neighbours, whose folder is then sorted out once.
        for (folder, is_whole), run in itertools.groupby(paths, _place):
            named = list(run)
            try:
                yield from self._folder(folder) if is_whole else self._named(folder, named)
            except OSError as error:
                for path in named:
                    yield _failed(path, f"{path.name}: {error.strerror}. Check the path.")

    def sources(
        self, folder_name: str, files: Sequence[File], labels: Sequence[File], wanted: Set[File]
    ) -> Iterator[Source]:
        """Of the sessions among one folder's files, those with a file that is `wanted`."""
        kinds = {file: kind_of(file) for file in files}
        for group in group_files(folder_name, kinds):
            is_wanted = not wanted.isdisjoint([*group.files, *group.companions])
            if is_wanted and self._is_new(group.files[0]):
                yield from (self._labelled(source, labels) for source in _sources_of(group))
        for file in files:
            if kinds[file] is Kind.ARCHIVE and file in wanted and self._is_new(file):
                yield from self._archive(file, labels)

    def _folder(self, folder: Path) -> Iterator[Source]:
        if folder.resolve() in self._seen:
            return
        self._seen.add(folder.resolve())
        files = self._files(folder)
        if _is_output(self._list(folder)):  # it may still hold the transcripts of those reports
            yield from self._named(folder, files)
        else:
            labels = self._label_files(folder)
            yield from self.sources(folder.resolve().name, files, labels, set(files))
        children = (entry for entry in self._list(folder) if entry.is_dir())
        yield from self.walk([child for child in children if not self._is_side_folder(child)])

    def _named(self, folder: Path, named: Sequence[Path]) -> Iterator[Source]:
        """With the files beside them that belong to the same sessions."""
        if _is_output(self._list(folder)):
            named = [path for path in named if not _OUTPUT_NAME.fullmatch(path.name)]
        if len(named) > 1:  # a wildcard sweeps up the README too
            named = [path for path in named if not is_clutter(path.name)]
        prefixes = tuple(re.sub(r"[._ -][^\W\d_]+$", "", session_key(p.stem)) for p in named)
        kin = [file for file in self._files(folder) if file.name.casefold().startswith(prefixes)]
        files = sorted({*named, *kin})
        yield from self.sources(folder.resolve().name, files, self._label_files(folder), set(named))

    def _archive(self, archive: File, labels: Sequence[File]) -> Iterator[Source]:
        try:
            if isinstance(archive, Packed) and archive.member:
                raise InputError(f"{archive.name}: this zip is inside another. Unpack the outer.")
            files = [f for f in members(archive) if not any(map(is_clutter, f.place.parts[1:]))]
        except (InputError, OSError) as error:
            yield _failed(archive, safe_cause(error))
            return
        folders: dict[PurePosixPath, list[File]] = {}
        for file in sorted(files, key=lambda file: file.place):
            is_side = file.parent.name.casefold() in SIDE_FOLDERS
            folders.setdefault(file.parent.parent if is_side else file.parent, []).append(file)
        labels = [*(file for file in files if _LABEL_FILE.fullmatch(file.name)), *labels]
        for folder, own in folders.items():
            if not _is_output(own):
                yield from self.sources(folder.name, own, labels, set(own))

    def _is_new(self, file: File) -> bool:
        if isinstance(file, Packed):
            return True
        is_new = (place := file.parent.resolve() / file.name) not in self._seen
        self._seen.add(place)
        return is_new

    def _list(self, folder: Path) -> list[Path]:
        if folder not in self._listings:
            entries = (entry for entry in folder.iterdir() if not is_clutter(entry.name))
            self._listings[folder] = sorted(entries)
        return self._listings[folder]

    def _is_side_folder(self, folder: Path) -> bool:
        if folder.name.casefold() not in SIDE_FOLDERS or folder.resolve() in self._seen:
            return False
        return folder.is_dir() and not any(entry.is_dir() for entry in self._list(folder))

    def _files(self, folder: Path) -> list[Path]:
        own = self._list(folder)
        side = [file for entry in own if self._is_side_folder(entry) for file in self._list(entry)]
        # A pipe or a socket would block the read; a broken link should fail in plain sight.
        return [file for file in (*own, *side) if file.is_file() or not file.exists()]

    def _label_files(self, folder: Path) -> list[Path]:
        """DAIC's, which lie beside the participants' folders or in `labels` a level above."""
        places = (folder.resolve(), *folder.resolve().parents[:2])
        return [file for place in places for file in self._label_files_at(place)]

    def _label_files_at(self, place: Path) -> list[Path]:
        if place not in self._label_listings:  # each of thousands of folders asks of its parent
            found = self._label_listings[place] = []
            for candidate in (place, place / "labels"):
                with contextlib.suppress(OSError):
                    found += [f for f in self._list(candidate) if _LABEL_FILE.fullmatch(f.name)]
        return self._label_listings[place]

    def _labelled(self, source: Source, files: Sequence[File]) -> Source:
        if not re.match(r"\d+_(?:transcript|audio)", source.path.name, re.I):
            return source
        try:
            for file in files:
                table = self._labels.get(file) or read_sessions_table(file)
                self._labels[file] = table
                if (info := table.info(source.id)).phq8 is not None:
                    return replace(source, info=info)
        except InputError as error:
            return replace(source, fault=str(error))
        return source


def _sources_of(group: Group) -> list[Source]:
    path, *others = group.files
    notices = [_CHAT_NOTICE] if group.has_chat else []
    source = Source(group.id, path, group.companions, others, notices=notices)
    if group.kind in _NOT_SESSIONS:
        return [replace(source, fault=f"{path.name}: {_NOT_SESSIONS[group.kind]}")]
    if group.kind is Kind.RECORDING:
        return [source]
    try:
        parts = find_parts(path.name, read_file(path))
        agreed = [part.consents for part in parts]
    except Exception as error:  # one file must never stop the others
        cause = safe_cause(error)
        return [replace(source, fault=cause if path.name in cause else f"{path.name}: {cause}")]
    if len(parts) == 1:  # parsed again when it is read, so that a long queue holds no text
        return [replace(source, id=parts[0].id or group.id, consents=agreed[0])]
    return [
        Source(part.id or group.id, path, part=part, consents=consents)
        for part, consents in zip(parts, agreed, strict=True)
    ]


def _failed(path: File, fault: str) -> Source:
    return Source(path.stem or "input", path, fault=fault)


def _place(path: Path) -> tuple[Path, bool]:
    """The folder to look in, and whether all of it is meant."""
    return (path, True) if path.is_dir() else (path.parent, False)


def _is_output(files: Iterable[File]) -> bool:
    return {"queue.csv", "index.html"} <= {file.name for file in files}
