"""One speaker's sentences in a session, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..eval.metrics import ratio
from ..schema.labels import Role
from ..schema.session import Turn
from ..schema.text import words

FEWEST_WORDS = 3

# GoEmotions' own grouping, with the NRC's trust. The other emotions can go either way.
POSITIVE = frozenset(
    "admiration amusement approval caring desire excitement gratitude joy love optimism pride "
    "relief trust".split()
)
NEGATIVE = frozenset(
    "anger annoyance disappointment disapproval disgust embarrassment fear grief nervousness "
    "remorse sadness".split()
)


@dataclass(frozen=True)
class Speech:
    """A row for each sentence of three words or more, and a column for each emotion."""

    emotions: np.ndarray
    felt: np.ndarray
    """Whether each emotion passed its threshold."""
    valence: np.ndarray
    """The positive emotions' probabilities, less the negative ones'."""
    sentiment: np.ndarray
    """VADER's score; NaN outside English."""
    turn: np.ndarray
    place: np.ndarray
    """How much of the session's words came before the sentence's middle, from 0 to 1."""

    def __len__(self) -> int:
        return len(self.turn)


def emotion_names(turns: Sequence[Turn]) -> tuple[str, ...]:
    return tuple(sorted({name for turn in turns for s in turn.sentences for name in s.emotions}))


def speech_of(turns: Sequence[Turn], role: Role, names: Sequence[str]) -> Speech:
    everything = [(turn, sentence) for turn in turns for sentence in turn.sentences]
    lengths = np.array([len(words(sentence.text)) for _, sentence in everything])
    kept = [
        at
        for at, (turn, sentence) in enumerate(everything)
        if turn.role is role and sentence.emotions and lengths[at] >= FEWEST_WORDS
    ]
    said = [everything[at][1] for at in kept]
    shape = (len(kept), len(names))
    emotions = np.array([[s.emotions[name] for name in names] for s in said]).reshape(shape)
    return Speech(
        emotions=emotions,
        felt=np.array([[name in s.felt for name in names] for s in said], bool).reshape(shape),
        valence=emotions @ [(name in POSITIVE) - (name in NEGATIVE) for name in names],
        sentiment=np.array([sentence.sentiment for sentence in said], dtype=float),
        turn=np.array([everything[at][0].id for at in kept], dtype=int),
        place=ratio(lengths.cumsum() - lengths / 2, lengths.sum())[kept],
    )


def mean(rows: np.ndarray) -> np.ndarray:
    """Down the first axis, over the values that are there; NaN where there are none."""
    return ratio(np.nansum(rows, axis=0), np.isfinite(rows).sum(axis=0))


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Pearson's r over the pairs that are there; NaN if either side does not vary."""
    both = np.isfinite(first) & np.isfinite(second)
    first, second = first[both], second[both]
    if not both.any() or not np.ptp(first) or not np.ptp(second):
        return np.nan
    first, second = first - first.mean(), second - second.mean()
    return float(ratio(first @ second, np.sqrt((first @ first) * (second @ second))))
