"""The folder that a study writes: one page, and tidy tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..report.numbers import known
from ..report.results import Note, Section, render_results
from ..schema.errors import SettingsError
from ..schema.files import write_private
from ..schema.tables import write_csv
from .corpus import Corpus

Rows = list[dict[str, Any]]
"""A tidy table. NaN is written as an empty cell."""
PAGE = "index.html"


def check_out(reports: Path, out: Path) -> None:
    """The page would replace a queue, which has the same name."""
    if out.resolve() == reports.resolve() or (out / "queue.csv").exists():
        raise SettingsError(f"{out}: this folder holds reports. Choose another --out.")


def write_study(
    out: Path, corpus: Corpus, title: str, sections: Sequence[Section], tables: Mapping[str, Rows]
) -> None:
    ours = {(out / f"{name}.csv").resolve() for name in (*tables, "left_out")}
    if corpus.table_file and corpus.table_file.resolve() in ours:
        raise SettingsError(
            f"{corpus.table_file}: a result would replace it. Choose another --out."
        )
    for name, rows in tables.items():
        if rows:
            write_csv(out / f"{name}.csv", list(rows[0]), map(_without_nan, rows))
        else:
            (out / f"{name}.csv").unlink(missing_ok=True)  # an earlier run's would pass for ours
    gone = [
        {"session_id": one, "reason": why} for why, ids in corpus.left_out.items() for one in ids
    ]
    write_csv(out / "left_out.csv", ("session_id", "reason"), gone)
    files = ", ".join(f"{name}.csv" for name, rows in tables.items() if rows)
    closing = f"Beside this page: {files}. Whatever was left out is listed in left_out.csv."
    inputs = Section("About the data", [*map(Note, corpus.caveats), closing])
    write_private(out / PAGE, render_results(title, [sections[0], inputs, *sections[1:]]))


def _without_nan(row: Mapping[str, object]) -> dict[str, object]:
    return {name: known(cell) if isinstance(cell, float) else cell for name, cell in row.items()}
