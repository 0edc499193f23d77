"""Words and their times, from Whisper. It hears speech only, for it invents text over silence."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...schema.errors import require
from ...schema.streams import Mask
from .activity import spans
from .audio import RATE, Waveform
from .models import whisper, whisper_name
from .progress import counted

_MARGIN_S = 0.25
_SHORTEST_CLIP_S, _LONGEST_CLIP_S = 20, 29
_QUIET_SAMPLES = RATE // 4
_BATCH = 4
_TOKENS_PER_CLIP = 224
# Whisper's own marks of a loop and of a guess.
_LOOPING_RATIO, _GUESS_LOG_PROBABILITY, _NO_SPEECH = 2.4, -1.0, 0.6


class Word(NamedTuple):
    text: str
    """With its leading space and its punctuation."""
    start: float
    end: float


class Recogniser:
    """For one session, whose language it learns from the first speech that it hears."""

    def __init__(self, language: str | None = None) -> None:
        self.language = language
        self._pipeline = require("faster_whisper", "media").BatchedInferencePipeline

    def words(self, waveform: Waveform, speech: Mask, *, retry: bool = False) -> list[Word]:
        """`retry` is for speech that gave no words before: a slower search, and no guesses."""
        pieces = [
            (max(round((start - _MARGIN_S) * RATE), 0), round((end + _MARGIN_S) * RATE))
            for start, end in spans(speech, bridge_s=2 * _MARGIN_S)
        ]
        if not pieces:
            return []
        sounds = [waveform[start:end] for start, end in pieces]
        joined = np.concatenate(sounds)
        cuts = _cuts(joined)
        words = [
            word
            for at in counted("Transcribing", range(0, len(cuts) - 1, _BATCH))
            for word in self._decode(joined, cuts[at : at + _BATCH + 1], retry)
        ]
        edges_s = np.cumsum([0, *map(len, sounds)]) / RATE
        placed = []
        for word in words:
            starts, ends = (np.clip(time, edges_s[:-1], edges_s[1:]) for time in word[1:])
            # A word's time can take in the pause beside it; one of no length goes by its place.
            at = int(np.argmax(ends - starts - abs(ends - word.end) / 1000))
            shift_s = pieces[at][0] / RATE - edges_s[at]
            placed.append(Word(word.text, float(starts[at] + shift_s), float(ends[at] + shift_s)))
        return placed

    def _decode(self, joined: Waveform, cuts: Sequence[int], retry: bool) -> list[Word]:
        times_s = [(cut - cuts[0]) / RATE for cut in cuts]
        segments, info = self._pipeline(whisper(whisper_name())).transcribe(
            joined[cuts[0] : cuts[-1]],
            clip_timestamps=[{"start": start, "end": end} for start, end in pairwise(times_s)],
            language=self.language,
            language_detection_segments=_BATCH,
            language_detection_threshold=0.8,
            beam_size=3 if retry else 1,
            repetition_penalty=1.2 if retry else 1,
            max_new_tokens=_TOKENS_PER_CLIP,
            word_timestamps=True,
            batch_size=_BATCH,
        )
        self.language = info.language
        return [
            Word(word.word, word.start + cuts[0] / RATE, word.end + cuts[0] / RATE)
            for segment in segments
            if segment.compression_ratio <= _LOOPING_RATIO or retry
            if segment.avg_logprob >= _GUESS_LOG_PROBABILITY
            or (segment.no_speech_prob < _NO_SPEECH and not retry)
            for word in segment.words
        ]


def _cuts(sound: Waveform) -> list[int]:
    """Clips that fit Whisper's 30 seconds, each ending at its quietest moment."""
    cuts = [0]
    while len(sound) - cuts[-1] > _LONGEST_CLIP_S * RATE:
        earliest = cuts[-1] + _SHORTEST_CLIP_S * RATE
        energy = np.cumsum(sound[earliest : cuts[-1] + _LONGEST_CLIP_S * RATE] ** 2, dtype=float)
        quietest = int(np.argmin(energy[_QUIET_SAMPLES:] - energy[:-_QUIET_SAMPLES]))
        cuts.append(earliest + quietest + _QUIET_SAMPLES // 2)
    return [*cuts, len(sound)]
