"""Reading every word of a session for risk: a small model skims, and a large one rereads."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ..schema.labels import Act, RiskKind
from ..schema.session import Turn
from ..schema.text import Span
from ..schema.triage import RiskReading
from .large import pooled
from .model import ByTask, Specialist
from .passages import risk_passages
from .plain_words import floor, is_grave, plain_concerns, tempered
from .windows import Passage
from .witnesses import LEVELS, WITNESSES, Weights, verdict

# To call a disclosure assessed when it was not is the costlier mistake.
_ACT_FROM = 0.7
_REREAD_FROM, _REREAD_GRAVE_FROM = 0.02, 0.002
_TRUST = 0.6
_LEAST_QUIET = 0.02


def read_risk(specialist: Specialist, turns: Sequence[Turn]) -> list[RiskReading]:
    """A reading for each passage of each turn, whoever is said to be speaking."""
    *_, last = risk_passes(specialist, turns)
    return last


def risk_passes(specialist: Specialist, turns: Sequence[Turn]) -> Iterator[list[RiskReading]]:
    """The small model's readings, which stand if the large one fails; then those of both."""
    places = list(risk_passages(turns))
    passages = [passage for _, _, passage in places]
    tables = _skim(specialist, passages)
    readings = [_reading(specialist, tables, *each, doubt=True) for each in enumerate(places)]
    yield readings
    if large := specialist.large:
        (chances,) = 1 - tables["level"][:, _columns(specialist, ["quiet"])].T
        suspects = [at for at, chance in enumerate(chances) if _is_suspect(passages[at], chance)]
        second = large.probabilities([passages[at] for at in suspects])
        for task in ("level", "kind"):  # questions are seldom suspects, so the small one finds acts
            tables[task][suspects] = pooled(tables[task][suspects], second[task], _TRUST)
        reread = {at: _reading(specialist, tables, at, places[at]) for at in suspects}
        yield [reread.get(at, reading) for at, reading in enumerate(readings)]


def _is_suspect(passage: Passage, chance: float) -> bool:
    return chance >= _REREAD_FROM or (chance >= _REREAD_GRAVE_FROM and is_grave(passage))


def grave_chances(specialist: Specialist, tables: ByTask) -> np.ndarray:
    """Of an alert and of a concern."""
    return tables["level"][:, _columns(specialist, LEVELS)]


def _columns(specialist: Specialist, levels: Sequence[str]) -> list[int]:
    return [specialist.heads["level"].labels.index(level) for level in levels]


@cache
def _witnesses(folder: Path, digest: str) -> Weights:
    return load_file(folder / WITNESSES)


def _skim(specialist: Specialist, passages: Sequence[Passage]) -> ByTask:
    """The small model's probabilities, with its witnesses heard."""
    tables = specialist.probabilities(passages)
    weights = _witnesses(specialist.folder, specialist.card.digest)
    grave = verdict(weights, passages, grave_chances(specialist, tables))
    (quiet, note), level = _columns(specialist, ("quiet", "note")), tables["level"]
    level[:, _columns(specialist, LEVELS)] = grave
    rest = (1 - grave.sum(axis=1)).clip(0)
    level[:, note] = np.minimum(level[:, note], rest)
    # The witnesses judge each level apart. Nothing left for quiet would overrule the large model.
    level[:, quiet] = (rest - level[:, note]).clip(_LEAST_QUIET)
    return tables


def _reading(
    specialist: Specialist,
    tables: ByTask,
    row: int,
    place: tuple[Turn, Span, Passage],
    *,
    doubt: bool = False,
) -> RiskReading:
    turn, span, passage = place
    level, kinds, acts = (
        dict(zip(specialist.heads[task].labels, tables[task][row].tolist(), strict=True))
        for task in ("level", "kind", "act")
    )
    alert = tempered(level["alert"], passage) if doubt else level["alert"]
    least, kind = floor(passage.text, level["note"])
    if least > alert:
        alert, kinds[kind] = least, 1.0
    return RiskReading(
        turn=turn.id,
        span=span,
        alert=alert,
        concern=level["concern"],
        note=level["note"],
        kinds={RiskKind(name): chance for name, chance in kinds.items()},
        acts=[Act(name) for name, chance in acts.items() if chance >= _ACT_FROM],
        plain_concerns=plain_concerns(passage.text, level["note"]),
    )
