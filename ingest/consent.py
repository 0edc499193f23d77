"""What counts as consent."""

import re

from ..schema.errors import InputError
from .tables import Aliases, Table

CONSENT_ALIASES: Aliases = {
    "consent": ("consented", "consent_given", "has_consent", "client_consent", "informed_consent")
}
_SECOND_ANSWER = re.compile(r"^consent_\d+$|withdr[ae]w|revo[kc]|refus|declin")
_YES = frozenset({"yes", "y", "true", "1", "1.0"})


def is_yes(cell: str) -> bool:
    """Only a plain yes: an empty cell, "pending" and "yes, but" are not."""
    return cell.strip().lower() in _YES


def check_consent_columns(table: Table) -> None:
    """Taking "Consent to record" for just another column would process those who refused."""
    others = [column for column in table.columns if "consent" in column and column != "consent"]
    if "consent" in table.headings:  # its date is harmless, but not a second answer
        others = [column for column in others if _SECOND_ANSWER.search(column)]
    if others:
        raise InputError(
            f"{table.name}: the column {others[0]} may record consent. "
            "Keep one such column, and name it consent."
        )


def consents(turns: Table) -> bool:
    """Whether one session's rows may be read: there is no consent column, or it says only yes."""
    check_consent_columns(turns)
    answers = [row["consent"] for row in turns.rows if row["consent"]]
    return "consent" not in turns.headings or (bool(answers) and all(map(is_yes, answers)))
