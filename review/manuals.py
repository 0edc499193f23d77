"""The manuals that a run's sessions name, each read and embedded once."""

import hashlib
from contextlib import suppress
from pathlib import Path

from ..fidelity.assess import FidelityScorer
from ..fidelity.manuals import BUNDLED, Manual, bundled_manual, parse_manual
from ..ingest.documents import read_document
from ..schema.errors import SettingsError
from ..schema.settings import Rules
from ..specialists.embedder import embed


def read_manual(name: str) -> Manual:
    if name.lower() in BUNDLED:
        return bundled_manual(name.lower())
    path = Path(name)
    if not path.is_file():
        raise SettingsError(f"{name}: no such manual. Give {', '.join(BUNDLED)} or a file.")
    return parse_manual(path.stem, read_document(path))


class Manuals:
    def __init__(self, rules: Rules) -> None:
        self._rules: Rules = rules
        self._scorers: dict[str | None, FidelityScorer] = {}

    def scorer(self, name: str | None) -> FidelityScorer:
        if name not in self._scorers:
            self._scorers[name] = FidelityScorer(
                embed, read_manual(name) if name else None, self._rules
            )
        return self._scorers[name]

    def digest(self, name: str | None) -> str | None:
        """Changes when a manual's file is edited."""
        with suppress(OSError):  # `scorer` gives the cause, and fails only that session
            if name and name.lower() not in BUNDLED and Path(name).is_file():
                return hashlib.sha256(Path(name).read_bytes()).hexdigest()
        return name
