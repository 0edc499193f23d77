"""What counts as consent."""

from .tables import Aliases

CONSENT_ALIASES: Aliases = {
    "consent": ("consented", "consent_given", "has_consent", "client_consent", "informed_consent")
}
_YES = frozenset({"yes", "y", "true", "1", "1.0"})


def is_yes(cell: str) -> bool:
    """Only a plain yes: an empty cell, "pending" and "yes, but" are not."""
    return cell.strip().lower() in _YES
