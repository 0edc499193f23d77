"""Saving a result as JSON beside its page."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from pathlib import Path

from ..report.numbers import Estimate, known, number
from ..report.results import Section, render_results
from ..schema.files import write_private


def write_results(stem: Path, title: str, result: object, sections: Sequence[Section]) -> None:
    """Write `stem`.json and `stem`.html."""
    text = json.dumps(_plain(result), indent=1, ensure_ascii=False, allow_nan=False)
    write_private(stem.with_suffix(".json"), text + "\n")
    write_private(stem.with_suffix(".html"), render_results(title, sections))


def in_words(estimate: Estimate) -> str:
    """For a terminal: 0.812 (0.790 to 0.833)."""
    value, low, high = estimate
    return number(value) + ("" if low is None else f" ({number(low)} to {number(high)})")


def listed(heading: str, names: Sequence[str]) -> list[str]:
    """A note that names them, if there are any."""
    return [f"{heading}: {', '.join(names)}."] if names else []


def _plain(value: object) -> object:
    """An estimate `x` becomes the number `x` and the pair `x_interval`; NaN becomes null."""
    if is_dataclass(value):
        return _plain(vars(value))
    if isinstance(value, Mapping):
        fields = {}
        for name, one in value.items():
            if isinstance(one, Estimate):
                fields[name] = one.value
                fields[f"{name}_interval"] = None if one.low is None else [one.low, one.high]
            else:
                fields[name] = _plain(one)
        return fields
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    return known(value) if isinstance(value, float) else value
