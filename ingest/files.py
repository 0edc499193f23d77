"""A file on disk, inside a zip or in memory. Nothing is ever unpacked to disk."""

import hashlib
import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from ..schema.errors import InputError
from . import limits

_SAMPLE_BYTES = 1 << 18


@dataclass(frozen=True)
class Packed:
    """Stands in for a `Path`: a member of the zip `content`, or else `content` itself."""

    place: PurePosixPath
    size: int
    content: Path | bytes = field(repr=False, compare=False)
    member: str | None = None

    @property
    def name(self) -> str:
        return self.place.name

    @property
    def stem(self) -> str:
        return self.place.stem

    @property
    def suffix(self) -> str:
        return self.place.suffix

    @property
    def parent(self) -> PurePosixPath:
        return self.place.parent

    def open(self, mode: Literal["rb"] = "rb") -> IO[bytes]:
        stream = io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content
        if self.member is None:
            return stream.open(mode) if isinstance(stream, Path) else stream
        with zipfile.ZipFile(stream) as archive:
            return archive.open(self.member)  # keeps the file open until it is closed itself

    def read_bytes(self, count: int = -1) -> bytes:
        try:
            with self.open() as stream:
                return stream.read(count)
        except Exception:  # each of a zip's decompressors has an error of its own
            message = f"{self.name}: cannot be read from its zip. Unpack it first."
            raise InputError(message) from None


File = Path | Packed


def size_of(file: File) -> int:
    return file.size if isinstance(file, Packed) else file.stat().st_size


def read_file(file: File, count: int = -1) -> bytes:
    """The first `count` bytes, or all of a file that is within the limit."""
    try:
        if count < 0:
            limits.check_size(file.name, size_of(file))
        if isinstance(file, Packed):
            return file.read_bytes(count)
        with file.open("rb") as stream:
            return stream.read(count)
    except OSError as error:
        raise InputError(f"{file.name}: {error.strerror}. Check the path.") from None


def members(archive: File) -> list[Packed]:
    """The files of a zip, as if it were a folder named by its stem."""
    content = archive if isinstance(archive, Path) else read_file(archive)
    with limits.open_zip(archive.name, content, limits.ARCHIVE_BYTES) as opened:
        return [
            Packed(
                PurePosixPath(archive.stem, info.filename.replace("\\", "/").lstrip("/")),
                info.file_size,
                content,
                info.filename,
            )
            for info in opened.infolist()
            if not info.is_dir()
        ]


def sample_digest(file: File) -> str:
    """Tells large files apart by their size, start and middle, without reading them through."""
    try:
        digest, size = hashlib.sha256(read_file(file, _SAMPLE_BYTES)), size_of(file)
    except InputError:
        return file.name
    if not (isinstance(file, Packed) and file.member):  # seeking in a zip means expanding it
        with file.open("rb") as stream:
            stream.seek(size // 2)
            digest.update(stream.read(_SAMPLE_BYTES))
    return f"{digest.hexdigest()}{size}"
