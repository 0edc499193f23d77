"""How a page writes a number."""

import math
from typing import NamedTuple

MISSING = "–"


class Estimate(NamedTuple):
    """A value with its interval."""

    value: float | None
    low: float | None = None
    high: float | None = None


def known(value: float | None) -> float | None:
    """`value`, unless it is NaN or infinite."""
    return value if value is not None and math.isfinite(value) else None


def number(value: float | None, digits: int = 3) -> str:
    if value is None or known(value) is None:
        return MISSING
    if isinstance(value, int) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:z.{digits if abs(value) < 10 else 1}f}"


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.0%}"


def clock(seconds: float) -> str:
    """As a player shows it: 7:05, or 1:07:05."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"
