"""What the sessions table adds to a report besides the session's own row, and what it must not."""

import re
from contextlib import suppress

from ..ingest.sessions_table import SessionsTable
from ..schema.errors import InputError
from ..schema.session import History, SessionInfo

_IDENTIFYING = re.compile(
    r"(?<!site_)(?<!clinic_)(?<!team_)(?<!group_)name|birth|phone|e_?mail|address|post_?code"
    r"|contact|comment|(?<![a-z])(?:dob|tel|mobile|zip|nhs|ssn|mrn|kin|notes?)(?![a-z])"
)
_LONGEST_CATEGORY_WORDS = 6


def without_identifiers(info: SessionInfo) -> SessionInfo:
    """Other columns are kept for breakdowns, but a clinic's table also has names and notes."""
    kept = {
        column: cell
        for column, cell in info.attributes.items()
        if not _IDENTIFYING.search(column)
        if "@" not in cell and len(cell.split()) <= _LONGEST_CATEGORY_WORDS
    }
    return info.model_copy(update={"attributes": kept})


class Questionnaires:
    """Each client's dated PHQ scores, so that a rise is seen."""

    def __init__(self, table: SessionsTable | None) -> None:
        self._by_client: dict[str | None, list[SessionInfo]] = {}
        for row in table.table.rows if table else ():
            if table and row["client_id"] and row["date"] and table.consents(row["session_id"]):
                with suppress(InputError):  # a faulty row fails its own session
                    info = table.info(row["session_id"])
                    self._by_client.setdefault(info.client_id, []).append(info)

    def history(self, info: SessionInfo | None) -> History | None:
        if not (info and info.client_id and info.date):
            return None
        scale = "phq8" if info.phq9 is None else "phq9"
        earlier = [
            (other.date, score)
            for other in self._by_client.get(info.client_id, ())
            if other.date and other.date < info.date
            if (score := getattr(other, scale)) is not None
        ]
        return History(previous_phq=max(earlier)[1]) if earlier else None
