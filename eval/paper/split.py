"""The paper's split: a fifth held out with seed 42, which for 106 sessions is 84 and 22."""

import re
from collections.abc import Collection
from pathlib import Path

from sklearn.model_selection import train_test_split

from ...ingest.tables import MissingColumnsError, read_table
from ...schema.errors import InputError
from ...schema.files import decode

SEED = 42
_TEST_SHARE = 0.2


def paper_split(ids: Collection[str]) -> tuple[list[str], list[str]]:
    """Training and test ids. The order in which they were listed or found makes no difference."""
    if len(ids) < 2:
        raise InputError("A split needs at least two sessions. Check the folder and --ids.")
    train, test = train_test_split(sorted(ids), test_size=_TEST_SHARE, random_state=SEED)
    return sorted(train), sorted(test)


def read_ids(path: Path) -> set[str]:
    """A table with a column of ids, such as DAIC's own split files, or a bare list."""
    try:
        cells = [row["session_id"] for row in read_table(path, ("session_id",)).rows]
    except MissingColumnsError:
        cells = re.findall(r"[^\s,;\"']+", decode(path.read_bytes(), path.name))
    return {re.sub(r"(?<=\d)(?:_P|\.0)$", "", cell, flags=re.I) for cell in cells if cell}
