"""Report files in a folder."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from ..schema.errors import InputError
from ..schema.files import write_private
from ..schema.report import Report
from .pages import render_report


def report_paths(folder: Path) -> list[Path]:
    """The JSON files of `folder` in name order, without the hidden ones."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Give the --out of `preceptor review`.")
    return sorted(path for path in folder.glob("*.json") if not path.name.startswith("."))


def read_report(path: Path) -> Report:
    try:
        return Report.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(
            f"{path.name}: not a report that this version can read. "
            "Move it out of the folder, or review the session again."
        ) from None


def read_reports(folder: Path) -> Iterator[Report]:
    """One at a time, so that a folder of thousands needs the memory of one."""
    return map(read_report, report_paths(folder))


def write_report(folder: Path, report: Report, stem: str | None = None) -> None:
    """Write `<stem>.html`, then `<stem>.json`: a JSON file always has its page."""

    stem = stem or report.session_id
    write_private(folder / f"{stem}.html", render_report(report))
    write_private(folder / f"{stem}.json", report.model_dump_json())
