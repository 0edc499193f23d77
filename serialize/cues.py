"""A turn's voice and face in a few words, against how that speaker usually is."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from ..schema.session import FaceScale, Turn
from ..schema.streams import ACTION_UNITS


class _Cue(NamedTuple):
    below: str
    above: str
    least: float
    """The smallest change worth a word."""
    relative: bool = False
    """Whether `least` is a share of the usual value."""


_VOICE = {
    "f0_mean_hz": _Cue("lower", "higher", 0.12, relative=True),
    "f0_sd_hz": _Cue("flatter", "livelier", 0.35, relative=True),
    "loudness": _Cue("quieter", "louder", 0.25, relative=True),
    "speech_rate_wpm": _Cue("slower", "faster", 0.25, relative=True),
    "pause_share": _Cue("", "more halting", 0.15),
}
_FACE = {
    "au04": _Cue("", "brow lowered", 0.5),
    "au01": _Cue("", "inner brow raised", 0.5),
    "au15": _Cue("", "mouth turned down", 0.5),
    "au12": _Cue("smile gone", "smiling", 0.5),
    "au26": _Cue("", "jaw dropped", 0.7),
    "gaze_away_rad": _Cue("", "looking away", 0.15),
}
_PROBABILITY_PER_INTENSITY = 0.4  # for the size of a change only: the scales do not convert
_ROBUST_DEVIATIONS = 2 * 1.4826
_FEWEST_TURNS = 3
_SHORTEST_TURN_S = 1.0
_FEWEST_FRAMES, _LEAST_COVERAGE = 3, 0.5
_MOST_CUES = 2


def describe(turns: Sequence[Turn], face_scale: FaceScale | None) -> list[str]:
    """For each turn, words such as "voice flatter than usual; brow lowered", or ""."""
    if not any(turn.features for turn in turns):
        return [""] * len(turns)
    voices = _departures(turns, _VOICE, face_scale)
    faces = _departures(turns, _FACE, face_scale)
    return [
        "; ".join([f"voice {' and '.join(voice)} than usual", *face] if voice else face)
        for voice, face in zip(voices, faces, strict=True)
    ]


def _departures(
    turns: Sequence[Turn], cues: dict[str, _Cue], scale: FaceScale | None
) -> list[list[str]]:
    """The words for what stands out most in each turn."""
    found: list[list[tuple[float, str]]] = [[] for _ in turns]
    for name, cue in cues.items():
        is_probability = scale == "probability" and name in ACTION_UNITS
        least = cue.least * (_PROBABILITY_PER_INTENSITY if is_probability else 1)
        for values in _by_speaker(turns, name):
            usual = median(values.values())
            spread = _ROBUST_DEVIATIONS * median(abs(value - usual) for value in values.values())
            needed = max(spread, least * (abs(usual) if cue.relative else 1))
            for at, value in values.items():
                word = cue.above if value > usual else cue.below
                if word and 0 < needed <= abs(value - usual):
                    found[at].append((abs(value - usual) / needed, word))
    return [[word for _, word in sorted(words, reverse=True)[:_MOST_CUES]] for words in found]


def _by_speaker(turns: Sequence[Turn], name: str) -> list[dict[int, float]]:
    """One feature by the turn's place, for each speaker with enough turns to have a baseline."""
    speakers: dict[str, dict[int, float]] = {}
    for at, turn in enumerate(turns):
        value = getattr(turn.features, name, None)
        if value is not None and _is_steady(turn, name):
            speakers.setdefault(turn.speaker, {})[at] = value
    return [values for values in speakers.values() if len(values) >= _FEWEST_TURNS]


def _is_steady(turn: Turn, name: str) -> bool:
    """Whether the mean rests on enough frames to be put in words."""
    if turn.start is not None and turn.end is not None and turn.end - turn.start < _SHORTEST_TURN_S:
        return False
    face = turn.features
    if name in _VOICE or face is None or face.face_frames is None:
        return True
    return face.face_frames >= _FEWEST_FRAMES and (face.face_coverage or 0) >= _LEAST_COVERAGE
