"""The tidy tables of emotions across a corpus. Every session counts once, however long it is."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..eval.intervals import bootstrap_totals, rows_by_group
from ..eval.metrics import ratio
from ..report.numbers import Estimate
from .corpus import Corpus, Studied
from .output import Rows
from .speech import Speech, mean

ROLES = ("client", "therapist")
PARTS = 5
FEWEST_CLIENTS = 5
"""For an interval: resampling two or three gives one that is far too narrow."""
VALENCE = "valence"


def average(values: np.ndarray, groups: np.ndarray, weights: np.ndarray | float = 1) -> Estimate:
    """The mean of the values that are there, with an interval from resampling their groups."""
    there = np.isfinite(values * weights)
    members = np.unique(groups[there], return_inverse=True)[1]
    tallies = [np.bincount(members, (one * weights)[there]) for one in (values, 1.0 * there)]
    found = bootstrap_totals(lambda sums: ratio(sums[..., 0], sums[..., 1]), np.transpose(tallies))
    return found if len(tallies[0]) >= FEWEST_CLIENTS else Estimate(found.value)


@dataclass(frozen=True)
class Patterns:
    corpus: Corpus
    groups: np.ndarray
    visits: np.ndarray

    def by_session(self) -> Rows:
        return [
            {"session_id": session.id, "role": role, "emotion": name, "mean": level, "share": share}
            for session in self.corpus.sessions
            for role, speech in _speakers(session)
            for name, level, share in zip(
                self.corpus.emotions, mean(speech.emotions), mean(speech.felt), strict=True
            )
        ]

    def frequencies(self) -> Rows:
        """The share of a speaker's sentences that show each emotion."""
        return [
            {"role": role, "emotion": name, **average(shares, self.groups)._asdict()}
            for role in ROLES
            for name, shares in zip(self.corpus.emotions, self.shares(role).T, strict=True)
        ]

    def correlations(self) -> Rows:
        """Between one speaker's emotions: over sentences, and over the sessions' means."""
        rows, names = [], self.corpus.emotions
        for role in ROLES:
            spoken = [speech.emotions for speech in self._speeches(role) if len(speech)]
            levels = {"sentence": spoken, "session": [mean(one)[None] for one in spoken]}
            for level, parts in levels.items():
                matrix = _correlations(np.concatenate([np.empty((0, len(names))), *parts])).tolist()
                rows += [
                    {
                        "role": role,
                        "level": level,
                        "emotion": one,
                        "other": other,
                        "r": matrix[i][j],
                    }
                    for (i, one), (j, other) in itertools.permutations(enumerate(names), 2)
                ]
        return rows

    def within_sessions(self) -> Rows:
        """Mean probabilities, and valence, in each fifth of a session's words."""
        return [
            {"role": role, "part": part + 1, **row}
            for role in ROLES
            for part in range(PARTS)
            for row in self._averaged([_in_part(speech, part) for speech in self._speeches(role)])
        ]

    def trajectories(self) -> Rows:
        """The same for each session, with a column for each emotion: for a mixed model."""
        return [
            {
                "session_id": session.id,
                "role": role,
                "part": part + 1,
                **dict(zip((*self.corpus.emotions, VALENCE), _in_part(speech, part), strict=True)),
            }
            for session in self.corpus.sessions
            for role, speech in _speakers(session)
            for part in range(PARTS)
        ]

    def across_sessions(self) -> Rows:
        """The change since each client's own first session, so that dropping out is no change."""
        rows = []
        for role in ROLES:
            change = np.array([mean(_levels(speech)) for speech in self._speeches(role)])
            for own in rows_by_group(self.groups.tolist()):
                change[own] -= change[own[self.visits[own].argmin()]]
            for visit in range(2, self.visits.max() + 1):
                averaged = self._averaged(list(change[self.visits == visit]))
                rows += [{"role": role, "visit": visit, **row} for row in averaged]
        return rows

    def shares(self, role: str) -> np.ndarray:
        """A row for each session, and a column for each emotion."""
        return np.array([mean(speech.felt) for speech in self._speeches(role)])

    def _speeches(self, role: str) -> list[Speech]:
        return [getattr(session, role) for session in self.corpus.sessions]

    def _averaged(self, levels: list[np.ndarray]) -> Rows:
        return [
            {"emotion": name, "value": mean(column), "sessions": int(np.isfinite(column).sum())}
            for name, column in zip(
                (*self.corpus.emotions, VALENCE), np.transpose(levels), strict=True
            )
        ]


def _speakers(session: Studied) -> Iterator[tuple[str, Speech]]:
    return ((role, getattr(session, role)) for role in ROLES)


def _levels(speech: Speech) -> np.ndarray:
    return np.column_stack([speech.emotions, speech.valence])


def _in_part(speech: Speech, part: int) -> np.ndarray:
    return mean(_levels(speech)[(speech.place * PARTS).astype(int) == part])


def _correlations(table: np.ndarray) -> np.ndarray:
    """NaN for a column that does not vary."""
    centred = (table - mean(table)).round(12)
    scaled = ratio(centred, np.linalg.norm(centred, axis=0))
    return scaled.T @ scaled if len(table) > 2 else np.full((table.shape[1],) * 2, np.nan)
