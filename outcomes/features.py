"""What a session's behaviour, voice and face come to, as one number each."""

from collections.abc import Sequence

import numpy as np

from ..schema.labels import TASK_LABELS, Role
from ..schema.report import Report
from ..schema.session import Turn
from ..schema.text import is_backchannel, words
from .speech import mean

Measures = dict[str, float | None]

_VOICE = ("f0_mean_hz", "f0_sd_hz", "voiced", "loudness", "pause_share", "speech_rate_wpm")
_FACE = ("au01", "au04", "au12", "au15", "au26", "gaze_away_rad")
_COUNTS = {"reflections_per_question", "open_question_share", "talk_share"}


def measures_of(report: Report) -> dict[str, Measures]:
    """By kind of feature. Voice and face are the client's."""
    client = [turn for turn in report.turns if turn.role is Role.CLIENT]
    counts = report.fidelity.counts
    return {
        "behaviour": {
            **_label_shares(report.turns, "behaviour"),
            **_label_shares(report.turns, "talk"),
            **(counts.model_dump(include=_COUNTS) if counts else {}),
        },
        "voice": {name: _pooled(client, name) for name in _VOICE},
        "face": {name: _pooled(client, name) for name in _FACE},
    }


def _label_shares(turns: Sequence[Turn], task: str) -> Measures:
    labels = [t.codes[task].label for t in turns if task in t.codes and not is_backchannel(t.text)]
    return {
        f"{task}_{label}": float(mean(np.array(labels, dtype=str) == label))
        for label in TASK_LABELS[task]
    }


def _pooled(turns: Sequence[Turn], name: str) -> float | None:
    """The mean over the turns that have it, the longer ones counting for more."""
    pairs = [
        (value, len(words(turn.text)) or 1)
        for turn in turns
        if turn.features and (value := getattr(turn.features, name)) is not None
    ]
    if not pairs:
        return None
    values, lengths = zip(*pairs, strict=True)
    return float(np.average(values, weights=lengths))
