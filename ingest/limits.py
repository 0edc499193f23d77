"""How large an input may be. Each limit is far above real use, and is checked before the work."""

import io
import zipfile
from pathlib import Path

from ..schema.errors import InputError

MEGABYTE = 1 << 20
FILE_BYTES = 200 * MEGABYTE
"""A transcript, a table of many sessions or a document; for DOCX and XLSX, once expanded."""
FILE_LINES = 2_000_000
ARCHIVE_BYTES = 8192 * MEGABYTE
"""A zip of sessions, once expanded."""
ARCHIVE_FILES = 20_000
ARCHIVE_RATIO = 200
"""Text compresses about 4 times, and tables of numbers up to 20."""
TABLE_ROWS = 1_000_000
PDF_PAGES = 2_000
SESSION_TURNS = 20_000
SESSION_LINES = 100_000
SESSION_CHARACTERS = 2_000_000
"""About 40 hours of talk."""
SALVAGED_CHARACTERS = 400_000
"""How much of a refused file is still screened for risk: about 6 hours of talk."""


def check_size(name: str, size: int, limit: int = FILE_BYTES) -> None:
    if size > limit:
        raise InputError(
            f"{name}: {size / MEGABYTE:,.0f} MB is over the limit of {limit // MEGABYTE:,} MB. "
            "Split it into smaller files."
        )


def check_count(name: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"{name}: over the limit of {limit:,} {unit}. Split it into parts.")


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def open_zip(name: str, content: bytes | Path, limit: int = FILE_BYTES) -> zipfile.ZipFile:
    """A zip that expands to `limit` at most. zipfile never reads past a member's declared size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    except zipfile.BadZipFile:
        raise InputError(f"{name}: the file is damaged or cut short. Copy it again.") from None
    members = archive.infolist()
    expanded = sum(member.file_size for member in members)
    packed = sum(member.compress_size for member in members)
    check_count(name, len(members), ARCHIVE_FILES, "files")
    check_size(f"{name}, expanded", expanded, min(limit, 10 * MEGABYTE + ARCHIVE_RATIO * packed))
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{name}: the zip has a password. Unpack it, and pass the folder.")
    return archive
