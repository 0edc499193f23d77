"""What a file in a folder of sessions is, from its name and its first bytes."""

import contextlib
import re
from enum import Enum, auto

from ..schema.errors import InputError
from ..schema.labels import Role
from . import limits
from .files import File, read_file, size_of
from .formats.table import TABLE_SUFFIXES, TURN_COLUMNS
from .labels import label_roles
from .sessions_table import SESSION_COLUMNS
from .tables import MissingColumnsError, Table, parse_tables


class Kind(Enum):
    TRANSCRIPT = auto()
    """Or anything unknown, which then fails with its cause."""
    RECORDING = auto()
    FEATURES = auto()
    RECORDS = auto()
    """A table about sessions: the sessions table, labels, outcomes."""
    ARCHIVE = auto()
    CHAT = auto()


RECORDING_SUFFIXES = frozenset(
    ".wav .mp3 .m4a .flac .ogg .opus .aac .wma .aif .aiff .amr "
    ".mp4 .mov .mkv .webm .avi .m4v .wmv".split()
)
_CLUTTER = re.compile(
    r"[.~].*|__macosx|__pycache__|thumbs\.db|desktop\.ini|icon\r|recording\.conf|playback\.m3u"
    r"|(?:readme|licen[sc]e|copying|changelog)(?:\.\w+)?|.*\.(?:lock|partial|tmp|bak)|.*~"
    r"|.*_of_details\.txt|.*\.hog"
    r"|[\da-f]{16}\.(?:transcript\.json|voice\.npz|faces\.npz)(?:\.sealed)?",  # what we keep
    re.I,
)
_CHAT = re.compile(r"(?:meeting_saved_(?:new_)?|.*recordingnew)?chat\.txt", re.I)
_CHAT_LINE = re.compile(rb"\d\d:\d\d:\d\d(?:\s+From\b|\t)")
FEATURE_TOOLS = (
    r"covarep|formant|clnf|openface|opensmile|e?gemaps|py-?feat|boaw|bovw|cnn_|densenet|vgg"
)
_FEATURE_NAME = re.compile(
    rf"(?:^|[._ -])(?:{FEATURE_TOOLS}).*\.(?:csv|txt|bin|mat)$|\.rttm$", re.I
)
_FEATURE_HEADER = re.compile(rb"\bAU\d\d(?:_[rc])?\b|_sma3|frameTime|FaceRectX|gaze_0_x|\bx_h0\b")
_NUMBERS_ONLY = re.compile(rb"(?:[-+.\deE]+|-?Inf|NaN)(?:, ?(?:[-+.\deE]+|-?Inf|NaN)){4,}\s*")
_TEXT_HEADING = re.compile(rb"\b(?:text|utterance)\b", re.I)
_HEAD_BYTES = 1 << 16
_LARGEST_RECORDS_BYTES = 5 * limits.MEGABYTE


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.fullmatch(name))


def kind_of(file: File) -> Kind:
    suffix = file.suffix.lower()
    if suffix in RECORDING_SUFFIXES:
        return Kind.RECORDING
    if suffix == ".zip":
        return Kind.ARCHIVE
    try:
        if _CHAT.fullmatch(file.name) and _CHAT_LINE.search(read_file(file, _HEAD_BYTES)):
            return Kind.CHAT
        if _holds_features(file):
            return Kind.FEATURES
        is_table = suffix in TABLE_SUFFIXES
        return Kind.RECORDS if is_table and _holds_records(file) else Kind.TRANSCRIPT
    except InputError:
        return Kind.TRANSCRIPT


def _holds_features(file: File) -> bool:
    first = read_file(file, _HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe\r\n")
    first = first.split(b"\n", 1)[0]
    if limits.is_zip(first) or _TEXT_HEADING.search(first):
        return False
    has_columns = len(re.findall(rb"[,;\t]", first)) > 1 and _FEATURE_HEADER.search(first)
    return bool(has_columns or _FEATURE_NAME.search(file.name) or _NUMBERS_ONLY.fullmatch(first))


def _holds_records(file: File) -> bool:
    """A row for each session and no speech. In doubt it is a transcript, which cannot vanish."""
    if size_of(file) > _LARGEST_RECORDS_BYTES:
        return False
    data = read_file(file)
    with contextlib.suppress(MissingColumnsError):
        parse_tables(file.name, data, ("text",), TURN_COLUMNS)
        return False
    aliases = {**TURN_COLUMNS, **SESSION_COLUMNS, "speaker": ("interlocutor",)}
    tables = parse_tables(file.name, data, ("session_id",), aliases)
    # Under a wider row, "Participant" is a speaker, and not the heading of the ids.
    is_lower = any(
        all(cells) and len(cells) > 1 and len(cells) >= len(tables[0].headings)
        for _, cells in tables[0].above
    )
    if is_lower or any("speaker" in table.headings for table in tables):
        return False
    rows = tables[0].rows
    known = tables[0].headings.keys() & SESSION_COLUMNS.keys() - {"session_id"}
    has_prose = any(len(cell.split()) > 3 for row in rows for cell in row.cells.values())
    is_per_session = len({row["session_id"] for row in rows}) > len(rows) / 2
    is_about = is_per_session and bool(known - {"therapist_id", "client_id"})
    return not has_prose or (is_about and not _is_dialogue(tables[0]))


def _is_dialogue(table: Table) -> bool:
    """Whether a column names both roles, or the one for the client holds more than a name."""
    if any(row["client_id"].count(" ") > 5 for row in table.rows):
        return True
    columns = ({row[column] for row in table.rows} - {""} for column in table.columns)
    return any(
        {Role.THERAPIST, Role.CLIENT} <= set(label_roles(cells).values())
        for cells in columns
        if len(cells) < 6 and all(cell.count(" ") < 3 for cell in cells)
    )
