"""The sessions that nobody has signed off, the most urgent first."""

from ..schema.report import Status
from .sessions import EVERY, URGENT, Condition, QueueRow, both
from .store import Store

OPEN: Condition = ("signed_at IS NULL",)
SIGNED_OFF: Condition = ("signed_at IS NOT NULL",)
# Within a status, what nobody has acknowledged comes first.
BY_URGENCY = "substr(priority, 1, 1), acknowledged_at IS NOT NULL, priority, number"
ALERTS_FIRST = (
    f"signed_at IS NULL AND (status IN {URGENT} OR alerts) IS TRUE DESC, held_on DESC, number DESC"
)
"""For a trainee, to whom the order must not tell a tier that is not yet released."""
LATEST_FIRST = "signed_at DESC, number"


def queue_rows(
    store: Store, where: Condition = OPEN, order: str = BY_URGENCY, limit: int = -1, skip: int = 0
) -> list[QueueRow]:
    # The inner query reads only an index, so only the rows that are shown are decrypted.
    rows = store.run(
        f"SELECT {', '.join(QueueRow.model_fields)} FROM sessions WHERE number IN ("
        f"SELECT number FROM sessions WHERE {where[0]} ORDER BY {order} LIMIT ? OFFSET ?"
        f") ORDER BY {order}",
        *(*where[1:], limit, skip),
    )
    return [QueueRow(**row) for row in rows]


def open_counts(store: Store, where: Condition = EVERY) -> dict[Status | None, int]:
    condition, *values = both(where, OPEN)
    query = f"SELECT status, count(*) FROM sessions WHERE {condition} GROUP BY status"
    return {row[0]: row[1] for row in store.run(query, *values)}


def duration(seconds: float) -> str:
    """Roughly, as a queue shows time waiting: 5 min, 3 h, 4 days."""
    minutes = int(max(seconds, 0) // 60)
    if minutes < 120:
        return f"{minutes} min" if minutes else "< 1 min"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // 1440} days"
