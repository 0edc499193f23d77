"""How client and therapist move together: a row for each session, and the means over any part."""

import numpy as np

from ..report.numbers import Estimate
from ..schema.fidelity import Coupling
from .alignment import profile_alignment, turn_alignment
from .corpus import Studied
from .output import Rows
from .patterns import Patterns, average
from .speech import mean

# Each of these has a column for its baseline and one for the difference.
PAIRED = ("profile_alignment", "turn_alignment", "distress_met")
MEASURES = (
    *("client_valence", "therapist_valence", "valence_change", "distress_empathy_r"),
    *(f"{name}{ending}" for name in PAIRED for ending in ("", "_chance", "_excess")),
)


def session_rows(patterns: Patterns) -> Rows:
    sessions = patterns.corpus.sessions
    profiles = profile_alignment(sessions, patterns.groups)
    return [
        {"session_id": session.id, "client": group + 1, "visit": visit, **_measures(session, pair)}
        for session, group, visit, pair in zip(
            sessions, patterns.groups, patterns.visits, profiles, strict=True
        )
    ]


def estimate(sessions: Rows, measure: str) -> Estimate:
    """A mean over sessions; but a share of distressed turns counts every such turn once."""

    def column(name: str) -> np.ndarray:
        return np.array([row[name] for row in sessions], dtype=float)

    weights = column("distressed_turns") if measure.startswith("distress_met") else 1
    return average(column(measure), column("client"), weights)


def _measures(session: Studied, profile: np.ndarray) -> dict[str, float | None]:
    client, coupling = session.client, session.coupling
    early, late = client.valence[client.place < 1 / 3], client.valence[client.place > 2 / 3]
    row = {
        "client_sentences": len(client),
        "therapist_sentences": len(session.therapist),
        "client_valence": float(mean(client.valence)),
        "therapist_valence": float(mean(session.therapist.valence)),
        "valence_change": float(mean(late) - mean(early)),
        "distressed_turns": len(coupling.distressed) if coupling else None,
        "distress_empathy_r": coupling.correlation if coupling else None,
    }
    pairs = (profile, turn_alignment(session), _met(coupling))
    for name, (true, chance) in zip(PAIRED, pairs, strict=True):
        row |= {name: true, f"{name}_chance": chance, f"{name}_excess": true - chance}
    return row


def _met(coupling: Coupling | None) -> np.ndarray:
    return np.array([coupling.met_share, coupling.chance_share] if coupling else [None] * 2, float)
