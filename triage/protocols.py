"""The steps that a report shows beside an alert."""

from functools import cache
from pathlib import Path

from pydantic import RootModel

from ..schema.files import load_yaml
from ..schema.labels import RiskKind
from ..schema.triage import Protocol

_DEFAULTS = Path(__file__).with_name("protocols.yaml")


class _Protocols(RootModel[dict[RiskKind, Protocol]]):
    pass


@cache
def _defaults() -> dict[RiskKind, Protocol]:
    return load_yaml(_Protocols, _DEFAULTS).root


def load_protocols(path: Path | None = None) -> dict[RiskKind, Protocol]:
    """The clinic's own protocols, and ours for the kinds that it leaves out."""
    return _defaults() | (load_yaml(_Protocols, path).root if path else {})
