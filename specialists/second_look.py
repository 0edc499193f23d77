"""A second look at each turn's code, in the light of the turns around it.

The encoder reads one turn. But an utterance that a "mm-hmm" cuts in two keeps its code, the reply
tells a reflection from a question, and a speaker who has been advising tends to go on.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..schema.session import Turn
from ..schema.specialist import Head
from ..schema.text import is_backchannel

_NEARBY_TURNS, _FARTHEST_TURNS = 8, 1000
_SHORT_WORDS, _LONG_WORDS, _LONGEST_WORDS = 3, 40, 200
_ASSENT = ("yeah", "yes", "right", "mm", "exactly")


def revised(head: Head, turns: Sequence[Turn], table: np.ndarray) -> np.ndarray:
    """`table`, a row of probabilities for each turn, with those of the head's role revised."""
    own = [at for at, turn in enumerate(turns) if turn.role is head.role]
    if head.second_look is None or not own:
        return table
    look = head.second_look
    # A clue that is absent, such as the reply to the last turn, counts as its average.
    logits = np.nan_to_num(clues(head, turns, table) - look.centre) @ np.array(look.weights).T
    logits += look.bias
    table = table.copy()
    table[own] = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    return table


def clues(head: Head, turns: Sequence[Turn], table: np.ndarray) -> np.ndarray:
    """A row for each turn of the head's role; NaN where a clue is absent."""
    own = [at for at, turn in enumerate(turns) if turn.role is head.role]
    spoken = np.array([at for at in own if not is_backchannel(turns[at].text)], dtype=int)
    punctuated = any(turn.text.endswith(("?", ".")) for turn in turns)
    rows = []
    for at in own:
        others = spoken[(spoken != at) & (abs(spoken - at) <= _FARTHEST_TURNS)]
        nearness = np.exp(-abs(others - at) / _NEARBY_TURNS)
        rows.append(
            [
                *np.log(table[at] + 1e-4),
                *_shape(turns[at].text, punctuated),
                *_neighbour(turns, table, at, -1),
                *_neighbour(turns, table, at, +1),
                *_usual(table[others], np.ones(len(others))),
                *_usual(table[others], nearness),
            ]
        )
    return np.array(rows, dtype=float)


def _length(text: str) -> float:
    return np.log1p(min(len(text.split()), _LONGEST_WORDS))


def _shape(text: str, punctuated: bool) -> Iterator[float]:
    yield from (_length(text), is_backchannel(text), len(text.split()) > _LONG_WORDS)
    for mark in (text.endswith("?"), "?" in text, text.endswith("-"), text.startswith("-")):
        yield mark if punctuated else np.nan


def _neighbour(turns: Sequence[Turn], table: np.ndarray, at: int, step: int) -> list[float]:
    """The other speaker's turn on one side, and this speaker's code beyond it."""
    between, beyond = at + step, at + 2 * step
    absent = np.full(table.shape[1], np.nan)
    if not 0 <= between < len(turns) or turns[between].role is turns[at].role:
        return [*absent, *absent, *[np.nan] * 4]
    text = turns[between].text.lower()
    is_short = len(text.split()) <= _SHORT_WORDS
    has_beyond = 0 <= beyond < len(turns) and turns[beyond].role is turns[at].role
    code = table[beyond] if has_beyond else absent
    reply = [is_short, _length(text), text.endswith("?"), text.startswith(_ASSENT)]
    return [*code * is_short, *code * (not is_short), *reply]


def _usual(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A few turns say little of a speaker's habits."""
    if len(rows) < 4:
        return np.full(rows.shape[1], np.nan)
    return weights @ rows / weights.sum()
