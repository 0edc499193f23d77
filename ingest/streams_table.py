"""Large tables of numbers, of which only a few columns are ever parsed."""

import codecs
import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..schema.errors import InputError
from ..schema.files import decode
from ..schema.streams import Floats
from . import limits
from .files import File, read_file, size_of

TABLE_BYTES = 4096 * limits.MEGABYTE
"""All of OpenFace's columns take about 500 MB an hour."""
TABLE_FRAMES = 5_000_000
"""About 14 hours at 100 frames a second."""

_HEAD_BYTES = 1 << 17
_NUMBER = re.compile(r"[-+]?(?:[\d.,]+(?:e[-+]?\d+)?|inf|nan)|", re.I)
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([\d.]+)$")
# A spreadsheet takes -Inf for a formula, and saves #NAME? in its place.
_BLANKS = ("", "NA", "N/A", "n/a", "null", "None", "#N/A", "#NAME?", "#VALUE!", "#DIV/0!")
_MISSING = [pad + word for pad in ("", " ") for word in _BLANKS]


@dataclass(frozen=True)
class FrameTable:
    file: File
    columns: list[str]
    """Stripped and in lower case; numbered from "0" where the file has no header."""
    first_row: list[str]
    delimiter: str
    decimal_point: str
    encoding: str
    rows_above: int

    def has(self, *names: str) -> bool:
        return set(names) <= set(self.columns)

    def find(self, *names: str) -> str | None:
        """The first of `names` that is a column."""
        return next((name for name in names if name in self.columns), None)

    def read(self, names: Iterable[str | None]) -> dict[str, Floats]:
        """Those of `names` that are there. Clock times become seconds, and blanks NaN."""
        places = {name: self.columns.index(name) for name in names if name in self.columns}
        clocks = {at for at in places.values() if ":" in "".join(self.first_row[at : at + 1])}
        types = {str(at): pa.string() if at in clocks else pa.float64() for at in places.values()}
        try:
            batches = self._batches(types)
            rows = np.concatenate(batches) if batches else np.empty((0, len(types)))
        except pa.ArrowInvalid, ValueError:
            raise InputError(
                f"{self.file.name}: some rows are cut short or hold text in place of numbers. "
                "Export it again."
            ) from None
        rows[np.isinf(rows)] = np.nan
        return dict(zip(places, rows.T, strict=True))

    def _batches(self, types: dict[str, pa.DataType]) -> list[Floats]:
        ragged: list[None] = []

        def on_ragged_row(row: pyarrow.csv.InvalidRow) -> str:
            """A tracker that was stopped leaves its last row unfinished."""
            if row.text.strip(f" {self.delimiter}"):
                ragged.append(None)
            return "skip" if len(ragged) <= 1 else "error"

        batches, frames = [], 0
        with self.file.open("rb") as stream:
            for batch in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    column_names=[str(at) for at in range(len(self.columns))],
                    skip_rows=self.rows_above,
                    encoding=self.encoding,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, invalid_row_handler=on_ragged_row
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=types,
                    include_columns=list(types),
                    null_values=_MISSING,
                    decimal_point=self.decimal_point,
                ),
            ):
                frames += batch.num_rows
                limits.check_count(self.file.name, frames, TABLE_FRAMES, "frames")
                batches.append(np.column_stack([_floats(column) for column in batch.columns]))
        return batches


def open_table(file: File) -> FrameTable:
    """Reads only the start of the file, to learn its layout."""
    limits.check_size(file.name, size_of(file), TABLE_BYTES)
    head = read_file(file, _HEAD_BYTES)
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = decode(head if is_wide else head[: head.rfind(b"\n") + 1 or None], file.name)
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))[:50]
    delimiter = next((mark for mark in "\t;" if any(line.count(mark) > 1 for line in lines)), ",")
    rows = [
        [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))] for line in lines
    ]
    counts = [sum(map(bool, row)) for row in rows]
    top_at = next((at for at, count in enumerate(counts) if count > max(counts) / 2), 0)
    filled = [at for at, count in enumerate(counts) if count > 1 and at >= top_at]  # past any title
    if len(filled) < 2:
        raise InputError(f"{file.name}: it has no rows of frames. Export it again.")
    top = rows[filled[0]]
    has_header = not all(_NUMBER.fullmatch(cell) for cell in top)
    first = filled[has_header]
    has_commas = any(re.fullmatch(r"-?\d+,\d+", cell) for row in rows for cell in row)
    return FrameTable(
        file,
        columns=[cell.lower() if has_header else str(at) for at, cell in enumerate(top)],
        first_row=rows[first],
        delimiter=delimiter,
        decimal_point="," if has_commas else ".",
        encoding="utf-16" if is_wide else "utf8",
        rows_above=first,
    )


def _floats(column: pa.Array) -> Floats:
    if column.type == pa.string():
        return np.array([_seconds(stamp) for stamp in column.to_pylist()], dtype=float)
    # `to_numpy` would import pandas.
    if column.null_count:
        return np.array(column.to_pylist(), dtype=float)
    return np.asarray(np.from_dlpack(column), dtype=float)


def _seconds(stamp: str) -> float:
    """From pandas' `0 days 00:01:07.010000` or py-feat's `01:07`."""
    if not (clock := _CLOCK.search(stamp)):
        return np.nan
    return round(3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3]), 6)
