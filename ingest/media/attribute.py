"""Giving each recognised word to the person who was speaking."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from ...schema.streams import Mask
from ..speech import Utterance
from .activity import FRAME_S, frames_between, spans
from .recognise import Word

_SENTENCE_END = re.compile(r"[.?!…。？！][\"”']?$")
_LONG_PAUSE_S = 1.5
_NEAR_S = 1.0
_SWITCH_COST_S = 0.3
"""Within a sentence, the speaker changes only where that explains this much more of the sound."""
_PAUSE_S, _SHORTEST_REPLY_S, _LONGEST_WORDLESS_S = 0.3, 0.25, 1.5


def attribute(words: Sequence[Word], active: Mask, labels: Sequence[str]) -> list[Utterance]:
    """Each utterance is a sentence or one speaker's part of it. `active` is frames by speakers."""
    utterances = []
    for sentence in _sentences(words):
        speakers = _best_path(np.array([_evidence(word, active) for word in sentence]))
        for speaker, run in groupby(zip(speakers, sentence, strict=True), key=lambda one: one[0]):
            said = [word for _, word in run]
            start, end = _trimmed(said[0].start, said[-1].end, active[:, speaker])
            text = "".join(word.text for word in said).strip()
            utterances.append(Utterance(labels[speaker], text, round(start, 2), round(end, 2)))
    return utterances


def wordless(words: Sequence[Word], active: Mask) -> Mask:
    """Speech that the recogniser passed over. It tends to drop a short reply, such as "Yeah"."""
    worded, missed = np.zeros((2, len(active)), dtype=bool)
    for word in words:
        worded[frames_between(word.start, word.end)] = True
    alone = active & (active.sum(axis=1, keepdims=True) == 1)
    for own in alone.T:
        for start, end in spans(own, bridge_s=_PAUSE_S):
            frames = frames_between(start, end)
            missed[frames] |= end - start >= _SHORTEST_REPLY_S and worded[frames].mean() < 0.1
    for start, end in spans(active.any(axis=1) & ~worded):
        missed[frames_between(start, end)] |= end - start >= _LONGEST_WORDLESS_S
    return missed


def _sentences(words: Sequence[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        sentence.append(word)
        is_last = following is None or following.start - word.end > _LONG_PAUSE_S
        if is_last or _SENTENCE_END.search(word.text):
            yield sentence
            sentence = []


def _evidence(word: Word, active: Mask) -> list[float]:
    """Each speaker's seconds of speech during `word`; speech near it breaks a tie."""
    during = active[frames_between(word.start, word.end)].sum(axis=0)
    near = active[frames_between(word.start - _NEAR_S, word.end + _NEAR_S)].sum(axis=0)
    return (FRAME_S * (during + near / 100)).tolist()


def _best_path(evidence: np.ndarray) -> list[int]:
    """Viterbi over words by speakers: word times are too rough to be believed one at a time."""
    costs = _SWITCH_COST_S * (1 - np.eye(evidence.shape[1]))
    scores, came_from = evidence[0], []
    for row in evidence[1:]:
        came_from.append((scores - costs).argmax(axis=1))
        scores = (scores - costs).max(axis=1) + row
    path = [int(scores.argmax())]
    for previous in reversed(came_from):
        path.append(int(previous[path[-1]]))
    return path[::-1]


def _trimmed(start_s: float, end_s: float, own: Mask) -> tuple[float, float]:
    """Without the silence that Whisper counts into a first or last word."""
    frames = frames_between(start_s, end_s)
    heard = (frames.start + np.flatnonzero(own[frames])) * FRAME_S
    return (float(heard[0]), float(heard[-1]) + FRAME_S) if len(heard) else (start_s, end_s)
