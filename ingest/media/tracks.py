"""Recordings that hold one speaker each, as Zoom and clip-on microphones give."""

import re
from collections.abc import Sequence

import numpy as np

from ...schema.labels import Role
from ...schema.streams import Floats, Mask
from ..files import File
from ..labels import stated_role
from .activity import FRAME_SAMPLES, frame_count, listen, voices_heard
from .audio import Waveform

_ZOOM_TRACK = re.compile(r"(?:audio_only(?:_\d+)*_?|audio)?(.*?)[\d_]*$")
_LEAK_DB = 10
_SMOOTHING_FRAMES = 15


def speaker_tracks(recordings: Sequence[File]) -> dict[File, str]:
    """Each track with its speaker's label; nothing unless there are two speakers or more."""
    labels = {file: label for file in recordings if (label := _label(file))}
    return labels if len(set(labels.values())) > 1 else {}


def own_speech(tracks: Sequence[Waveform]) -> list[Mask]:
    """The frames in which each track's own speaker talks, and not one who leaks into it."""
    frames = max(map(frame_count, tracks))
    speech, levels = np.zeros((len(tracks), frames), dtype=bool), np.zeros((len(tracks), frames))
    for at, track in enumerate(tracks):
        own = slice(frame_count(track))
        speech[at, own] = voices_heard(listen(track, passes=2)) > 0
        if speech[at].any():
            power = _power(track)
            # Against the track's own loud speech, since microphones differ in gain.
            levels[at, own] = power / (np.percentile(power[speech[at, own]], 95) + 1e-12)
    loudest = (levels * speech).max(axis=0)
    return list(speech & (levels >= loudest * 10 ** (-_LEAK_DB / 10)))


def _label(file: File) -> str | None:
    if file.parent.name.casefold() == "audio record":
        name = _ZOOM_TRACK.sub(r"\1", file.stem, count=1)
        return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).strip() or file.stem
    ending = re.split(r"[._ -]", file.stem)[-1]
    return ending.capitalize() if stated_role(ending) is not Role.UNKNOWN else None


def _power(track: Waveform) -> Floats:
    frames = track[: frame_count(track) * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    smoothed = np.convolve(np.einsum("ij,ij->i", frames, frames), np.ones(_SMOOTHING_FRAMES))
    return smoothed[_SMOOTHING_FRAMES // 2 :][: len(frames)]
