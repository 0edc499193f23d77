"""The column that `--by` names."""

from collections.abc import Callable

from ..ingest.sessions_table import SESSION_COLUMNS
from ..ingest.tables import column_name


def subgroup_column(typed: str, has_values: Callable[[str], bool]) -> str | None:
    """The sessions table renames some headings: its "Trainee" is kept as `therapist_id`."""
    name = column_name(typed)
    renamed = (column for column, headings in SESSION_COLUMNS.items() if name in headings)
    return next(filter(has_values, (name, *renamed)), None)
