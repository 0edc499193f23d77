"""Whether a therapist's emotions resemble their own client's more than a shuffled partner's."""

from collections.abc import Sequence

import numpy as np

from ..eval.metrics import ratio
from .corpus import Studied
from .speech import Speech, mean

_FEWEST_EXCHANGES = 3


def profile_alignment(sessions: Sequence[Studied], groups: np.ndarray) -> np.ndarray:
    """For each session: how alike the two speakers' mean emotions are, and the same for this client
    with the therapists of other clients' sessions.
    """
    client = np.array([mean(one.client.emotions) for one in sessions])
    therapist = np.array([mean(one.therapist.emotions) for one in sessions])
    return _true_and_shuffled(client, therapist, groups)


def turn_alignment(session: Studied) -> np.ndarray:
    """How alike a client's turn is to the reply, and to the session's other replies, on average."""
    said, replies = np.unique(session.client.turn), np.unique(session.therapist.turn)
    # The client's last turn before each reply, and each such turn only once.
    before, first = np.unique(np.searchsorted(said, replies) - 1, return_index=True)
    said, replies = said[before[before >= 0]], replies[first[before >= 0]]
    if len(said) < _FEWEST_EXCHANGES:
        return np.full(2, np.nan)
    client, therapist = _by_turn(session.client, said), _by_turn(session.therapist, replies)
    return mean(_true_and_shuffled(client, therapist, np.arange(len(said))))


def _by_turn(speech: Speech, turns: np.ndarray) -> np.ndarray:
    return np.array([speech.emotions[speech.turn == turn].mean(axis=0) for turn in turns])


def _true_and_shuffled(first: np.ndarray, second: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Cosines: of each row with its partner, and on average with the rows of other groups.

    The average is exact, so no shuffle need be drawn.
    """
    cosines = _directions(first) @ _directions(second).T
    true = cosines.diagonal()
    shuffled = mean(np.where(groups[:, None] == groups, np.nan, cosines).T)
    pairs = np.column_stack([true, shuffled])
    return np.where(np.isfinite(pairs).all(axis=1, keepdims=True), pairs, np.nan)


def _directions(profiles: np.ndarray) -> np.ndarray:
    """Departures from the usual profile, at unit length: raw ones agree, being mostly neutral.

    Square roots keep the commonest emotions from drowning the others.
    """
    departures = (np.sqrt(profiles) - mean(np.sqrt(profiles))).round(9)
    return ratio(departures, np.linalg.norm(departures, axis=1, keepdims=True))
