"""Pitch and loudness from a recording, with openSMILE."""

import numpy as np

from ...schema.errors import require
from ...schema.streams import Floats
from ..files import File
from ..streams_voice import LOUDNESS, SEMITONES
from .activity import FRAME_S, listen, voices_heard
from .audio import RATE, read_audio
from .progress import counted

_FRAME_HZ = 100
_CHUNK_S, _MARGIN_S = 60, 1


def measure_voice(file: File) -> dict[str, Floats]:
    """eGeMAPS frames under `time`, `SEMITONES` and `LOUDNESS`; NaN where two speak at once."""
    opensmile = require("opensmile", "media")
    smile = opensmile.Smile(
        opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.LowLevelDescriptors
    )
    wanted = [list(map(str.lower, smile.feature_names)).index(n) for n in (SEMITONES, LOUDNESS)]
    waveform = read_audio(file)
    chunks = [np.empty((2, 0))]
    # openSMILE smooths over neighbouring frames, so each chunk is measured with a margin.
    for start_s in counted("Measuring voices", range(0, round(len(waveform) / RATE), _CHUNK_S)):
        lead_s = min(start_s, _MARGIN_S)
        sound = waveform[(start_s - lead_s) * RATE : (start_s + _CHUNK_S + _MARGIN_S) * RATE]
        frames = smile(sound, RATE)[0][wanted]
        chunks.append(frames[:, lead_s * _FRAME_HZ :][:, : _CHUNK_S * _FRAME_HZ])
    measured = np.concatenate(chunks, axis=1)
    times_s = np.arange(measured.shape[1]) / _FRAME_HZ
    if len(times_s):
        voices = voices_heard(listen(waveform, passes=1))
        measured[:, voices.take((times_s / FRAME_S).astype(int), mode="clip") > 1] = np.nan
    return {"time": times_s, SEMITONES: measured[0], LOUDNESS: measured[1]}
