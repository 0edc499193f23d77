"""Speech from text with Piper's voices, for measuring recognition. Needs the `dev` extra."""

import json
import math
import wave
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from piper_tts import PiperConfig, PiperVoice, SynthesisConfig
from scipy.signal import resample_poly

from preceptor.ingest.media.audio import RATE, Waveform
from preceptor.ingest.media.models import hub_file

VOICES = {
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
_NOISE = 0.002  # about 35 dB under the speech


class Spoken(NamedTuple):
    voice: str
    text: str
    start: float
    end: float


@cache
def _voice(name: str) -> PiperVoice:
    model, config = (hub_file("rhasspy/piper-voices", VOICES[name] + end) for end in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(0)
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options),
        config=PiperConfig.from_dict(json.loads(Path(config).read_text())),
    )


def speak(text: str, voice: str = "ljspeech", stretch: float = 1.0) -> Waveform:
    """A `stretch` above 1 is slower."""
    speaker = _voice(voice)
    sentences = speaker.synthesize(text, SynthesisConfig(length_scale=stretch))
    pause = np.zeros(speaker.config.sample_rate // 5)
    parts = [part for one in sentences for part in (pause, one.audio_float_array)]
    sound = resample_poly(np.concatenate(parts[1:] or [pause]), RATE, speaker.config.sample_rate)
    return (0.6 * sound).astype(np.float32)


def converse(
    lines: Iterable[tuple[str, str]], until_s: float = math.inf
) -> tuple[Waveform, list[Spoken]]:
    """`(voice, text)` in turn, with gaps of 0.1 to 1 s, over a little noise."""
    random = np.random.default_rng(0)
    parts, script, now = [], [], 0
    for voice, text in lines:
        gap, sound = np.zeros(int(random.uniform(0.1, 1) * RATE)), speak(text, voice)
        parts += [gap, sound]
        now += len(gap) + len(sound)
        script.append(Spoken(voice, text, (now - len(sound)) / RATE, now / RATE))
        if now / RATE >= until_s:
            break
    return (np.concatenate(parts) + random.normal(0, _NOISE, now)).astype(np.float32), script


def write_wav(path: Path, waveform: Waveform) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(waveform, -1, 1) * 32767).astype("<i2").tobytes())
