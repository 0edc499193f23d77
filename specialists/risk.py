"""Reading every word of a session for risk."""

from collections.abc import Sequence

from ..schema.labels import Act, RiskKind
from ..schema.session import Turn
from ..schema.triage import RiskReading
from .model import Specialist
from .passages import risk_passages

# To call a disclosure assessed when it was not is the costlier mistake.
_ACT_FROM = 0.7


def read_risk(specialist: Specialist, turns: Sequence[Turn]) -> list[RiskReading]:
    """A reading for each passage of each turn, whoever is said to be speaking."""
    places = list(risk_passages(turns))
    tables = specialist.probabilities([passage for _, _, passage in places])
    levels, kinds, acts = (
        [
            dict(zip(specialist.heads[task].labels, row, strict=True))
            for row in tables[task].tolist()
        ]
        for task in ("level", "kind", "act")
    )
    return [
        RiskReading(
            turn=turn.id,
            span=span,
            alert=level["alert"],
            concern=level["concern"],
            note=level["note"],
            kinds={RiskKind(name): chance for name, chance in kind.items()},
            acts=[Act(name) for name, chance in act.items() if chance >= _ACT_FROM],
        )
        for (turn, span, _), level, kind, act in zip(places, levels, kinds, acts, strict=True)
    ]
