"""Reading every word of a session for risk."""

from collections.abc import Mapping, Sequence

import numpy as np
from safetensors.numpy import load_file

from ..schema.labels import Act, RiskKind
from ..schema.session import Turn
from ..schema.triage import RiskReading
from .model import Specialist
from .passages import risk_passages
from .plain_words import least_chance, tempered
from .witnesses import LEVELS, WITNESSES, verdict

# To call a disclosure assessed when it was not is the costlier mistake.
_ACT_FROM = 0.7


def first_chances(specialist: Specialist, tables: Mapping[str, np.ndarray]) -> np.ndarray:
    """Of an alert and of a concern, before the witnesses are heard."""
    return tables["level"][:, [specialist.heads["level"].labels.index(level) for level in LEVELS]]


def read_risk(specialist: Specialist, turns: Sequence[Turn]) -> list[RiskReading]:
    """A reading for each passage of each turn, whoever is said to be speaking."""
    places = list(risk_passages(turns))
    passages = [passage for _, _, passage in places]
    tables = specialist.probabilities(passages)
    weights = load_file(specialist.folder / WITNESSES)
    verdicts = verdict(weights, passages, first_chances(specialist, tables)).tolist()
    levels, kinds, acts = (
        [
            dict(zip(specialist.heads[task].labels, row, strict=True))
            for row in tables[task].tolist()
        ]
        for task in ("level", "kind", "act")
    )
    readings = [
        RiskReading(
            turn=turn.id,
            span=span,
            alert=tempered(alert, passage),
            concern=concern,
            note=min(level["note"], max(1 - alert - concern, 0)),
            kinds={RiskKind(name): chance for name, chance in kind.items()},
            acts=[Act(name) for name, chance in act.items() if chance >= _ACT_FROM],
        )
        for (turn, span, passage), (alert, concern), level, kind, act in zip(
            places, verdicts, levels, kinds, acts, strict=True
        )
    ]
    for reading, passage in zip(readings, passages, strict=True):
        if (least := least_chance(passage.text)) > reading.alert and reading.note < least:
            reading.alert, reading.kinds[RiskKind.SUICIDE] = least, 1.0
    return readings
