"""The table of turns with their codes and their voice and face features, for analysis elsewhere."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from ..schema.errors import SettingsError
from ..schema.files import write_private
from ..schema.labels import TASK_LABELS
from ..schema.report import Report
from ..schema.session import Features
from ..schema.settings import ReviewSettings
from ..schema.tables import write_csv
from ..serialize.cues import describe
from .preview import analysed

# Stated, so that a column with no measurements is still numbers, and every export can be stacked.
_SCHEMA = pa.schema(
    {
        "session_id": pa.string(),
        "turn": pa.int64(),
        **dict.fromkeys(("speaker", "role"), pa.string()),
        **dict.fromkeys(("start", "end"), pa.float64()),
        **dict.fromkeys(("text", *TASK_LABELS), pa.string()),
        **dict.fromkeys(Features.model_fields, pa.float64()),
        "face_frames": pa.int64(),
        **dict.fromkeys(("face_scale", "cues"), pa.string()),
    }
)


@dataclass
class Export:
    files: list[Path] = field(default_factory=list)
    turns: int = 0
    measured: int = 0
    """The turns that have any voice or face feature."""
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def export_features(
    paths: Sequence[Path], out: Path, sessions: Path | None, settings: ReviewSettings
) -> Export:
    """Write `features.csv` and `features.parquet` in `out`, unless no session could be read."""
    files = csv_file, parquet_file = [out / "features.csv", out / "features.parquet"]
    if out.suffix.lower() in (".csv", ".parquet"):
        raise SettingsError(f"{out}: --out is the folder for {csv_file.name}. Name a folder.")
    if {out.resolve(), csv_file.resolve()} & {path.resolve() for path in paths}:
        raise SettingsError(f"{out}: this is both an input and --out. Choose another --out.")
    export, rows, seen = Export(), [], set()
    for report in analysed(paths, sessions, settings, out):
        if report.failure:
            export.failures.append(report.failure)
        elif report.session_id in seen:
            export.failures.append(
                f"{report.session.source}: another session has the id {report.session_id}. "
                "Rename one of them."
            )
        else:
            seen.add(report.session_id)
            rows += _rows(report)
            export.measured += sum(turn.features is not None for turn in report.turns)
            export.notices += [f"{report.session_id}: {notice}" for notice in report.notices]
    if rows:
        buffer = io.BytesIO()
        pyarrow.parquet.write_table(pa.Table.from_pylist(rows, _SCHEMA), buffer)
        write_private(parquet_file, buffer.getvalue())
        write_csv(csv_file, _SCHEMA.names, rows)
        export.files, export.turns = files, len(rows)
    return export


def _rows(report: Report) -> Iterator[dict[str, object]]:
    for turn, cues in zip(report.turns, describe(report.turns, report.face_scale), strict=True):
        yield {
            "session_id": report.session_id,
            "turn": turn.id,
            **turn.model_dump(mode="json", include={"speaker", "role", "start", "end", "text"}),
            **{task: code.label for task, code in turn.codes.items() if task in TASK_LABELS},
            **(turn.features.model_dump() if turn.features else {}),
            "face_scale": report.face_scale,
            "cues": cues or None,
        }
