"""Sentiment, its volatility, and a face that contradicts the words."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from ..schema.labels import Role
from ..schema.session import FaceScale, Features, Turn
from ..schema.settings import Rules

DPHI_CAP = 0.4
_FEWEST_SENTENCES = 10
_WORDS_PER_SECOND = 2.5
_POSITIVE = 0.3
_FEWEST_FRAMES, _LEAST_COVERAGE, _FEWEST_OTHER_TURNS = 10, 0.5, 2
_VADER_CHARACTERS = 3000  # its cost grows with the square of the length


class _Cuts(NamedTuple):
    brow: float
    rise: float
    """Above the client's own median."""
    smile: float


_CUTS: dict[FaceScale, _Cuts] = {
    "intensity": _Cuts(brow=0.5, rise=0.7, smile=0.3),
    "probability": _Cuts(brow=0.5, rise=0.25, smile=0.3),
}


@cache
def _vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def sentiment(text: str) -> float:
    """VADER's compound score, from -1 to 1."""
    return _vader().polarity_scores(text[:_VADER_CHARACTERS])["compound"]


def volatility(turns: Sequence[Turn]) -> float | None:
    """The client's total change in sentiment per second of the session."""
    scores = [
        sentence.sentiment
        for turn in turns
        if turn.role is Role.CLIENT
        for sentence in turn.sentences
        if sentence.sentiment is not None
    ]
    if len(scores) < _FEWEST_SENTENCES:
        return None
    return min(sum(abs(b - a) for a, b in pairwise(scores)) / _seconds(turns), DPHI_CAP)


def _seconds(turns: Sequence[Turn]) -> float:
    times = [time for turn in turns for time in (turn.start, turn.end) if time is not None]
    spoken = sum(len(turn.text.split()) for turn in turns) / _WORDS_PER_SECOND
    # A few stray times, such as those of the opening lines, do not span the session.
    timed = [at for at, turn in enumerate(turns) if turn.start is not None or turn.end is not None]
    spans_it = bool(timed) and timed[-1] - timed[0] + 1 > len(turns) / 2
    return (max(times) - min(times) if spans_it else 0) or spoken


def incongruent_turns(
    turns: Sequence[Turn], scale: FaceScale | None, rules: Rules = "default"
) -> list[int] | None:
    """The client's turns with positive words, a distressed brow and no smile; None with no face."""
    faces = [
        (turn, turn.features)
        for turn in turns
        if turn.role is Role.CLIENT and turn.features and turn.features.au12 is not None
        if rules == "paper" or _is_tracked(turn.features)
    ]
    if scale is None or not faces:
        return None
    cuts = _CUTS[scale]

    @cache
    def least_standing_out(speaker: str, unit: str) -> float:
        levels = (getattr(face, unit) for turn, face in faces if turn.speaker == speaker)
        # Without the highest, so that an episode does not raise the baseline of a few turns.
        others = sorted(level for level in levels if level is not None)[:-1]
        return median(others) + _rise(others, cuts) if len(others) >= _FEWEST_OTHER_TURNS else inf

    def stands_out(turn: Turn, unit: str) -> bool:
        level = getattr(turn.features, unit)
        if level is None or level <= cuts.brow:
            return False
        return rules == "paper" or level >= least_standing_out(turn.speaker, unit)

    return [
        turn.id
        for turn, face in faces
        if face.au12 is not None and face.au12 < cuts.smile
        if (stands_out(turn, "au01") or stands_out(turn, "au04"))
        and sentiment(turn.text) > _POSITIVE
    ]


def _is_tracked(face: Features) -> bool:
    return (face.face_frames or 0) >= _FEWEST_FRAMES and (
        face.face_coverage or 0
    ) >= _LEAST_COVERAGE


def _rise(levels: Sequence[float], cuts: _Cuts) -> float:
    """A mobile face must move further: three robust standard deviations, within reason."""
    middle = median(levels)
    spread = 1.4826 * median(abs(level - middle) for level in levels)
    return min(max(cuts.rise, 3 * spread), 2 * cuts.rise)
