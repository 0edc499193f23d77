"""What counts as consent."""

from .tables import Aliases, Table

CONSENT_ALIASES: Aliases = {
    "consent": ("consented", "consent_given", "has_consent", "client_consent", "informed_consent")
}
_YES = frozenset({"yes", "y", "true", "1", "1.0"})


def is_yes(cell: str) -> bool:
    """Only a plain yes: an empty cell, "pending" and "yes, but" are not."""
    return cell.strip().lower() in _YES


def consents(turns: Table) -> bool:
    """Whether one session's rows may be read: there is no consent column, or it says only yes."""
    answers = [row["consent"] for row in turns.rows if row["consent"]]
    return "consent" not in turns.headings or (bool(answers) and all(map(is_yes, answers)))
