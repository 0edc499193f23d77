"""The model-written examples that ship, and model-made labels for public text that does not."""

import csv
import hashlib
from collections.abc import Iterable
from pathlib import Path

from ...specialists.windows import Passage

WRITTEN = "Examples that are model-written and model-labelled; no clinician has checked them"
FOLDER = Path(__file__).parent.parent / "written"
Row = dict[str, str]


def read_written(pattern: str) -> list[Row]:
    """The rows of the tab-separated files that match, in which "-" is an empty field."""
    return [
        {column: "" if cell == "-" else cell for column, cell in row.items()}
        for path in sorted(FOLDER.glob(pattern))
        for row in csv.DictReader(
            path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
        )
    ]


def several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split(",")))


def digest(passage: Passage) -> str:
    return hashlib.sha256(passage.text.encode()).hexdigest()[:12]


def labelled(passages: Iterable[Passage], file: str) -> dict[Passage, Row]:
    """Those of `passages` whose digest has a row in `file`, each with that row."""
    rows = {row["digest"]: row for row in read_written(file)}
    return {passage: row for passage in passages if (row := rows.get(digest(passage)))}
