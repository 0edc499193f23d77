"""The sound of any recording, as 16 kHz mono."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ...schema.errors import InputError, require
from ..files import File

if TYPE_CHECKING:
    from av.container import InputContainer

type Waveform = NDArray[np.float32]

RATE = 16_000
LONGEST_HOURS = 6
# A playlist under a recording's name would have FFmpeg open other files or addresses.
_CONTAINERS = "wav,w64,mp3,mov,flac,ogg,aac,asf,aiff,amr,matroska,avi"
_MICROSECONDS = 1e6
_DROPOUT_S = 0.25


@contextmanager
def open_media(file: File) -> Iterator[InputContainer]:
    av = require("av", "media")
    try:
        with (
            file.open("rb") as stream,
            av.open(stream, options={"format_whitelist": _CONTAINERS}) as container,
        ):
            _check_length(file, (container.duration or 0) / _MICROSECONDS)
            yield container
    except av.FFmpegError, EOFError, OSError:
        raise InputError(
            f"{file.name}: this is not a recording that can be played, or it is cut short. "
            "Copy it again, or save it as WAV or MP4."
        ) from None


def read_audio(file: File) -> Waveform:
    """Sample 0 is the recording's start, and a dropout is silence, so that times hold."""
    with open_media(file) as container:
        if not container.streams.audio:
            raise InputError(f"{file.name}: it has no sound. Put its transcript beside it.")
        resampler = require("av", "media").AudioResampler("s16", "mono", RATE)
        samples = bytearray()
        zero_s, heard_s = (container.start_time or 0) / _MICROSECONDS, 0.0
        for frame in container.decode(audio=0):
            late_s = (frame.time or 0) - zero_s - heard_s
            late_s = late_s if late_s > _DROPOUT_S else 0
            heard_s += late_s + frame.samples / frame.sample_rate
            _check_length(file, heard_s)
            samples += bytes(2 * round(late_s * RATE))
            frame.pts = None
            samples += b"".join(part.to_ndarray().tobytes() for part in resampler.resample(frame))
        samples += b"".join(part.to_ndarray().tobytes() for part in resampler.resample(None))
    return np.multiply(np.frombuffer(samples, np.int16), 2.0**-15, dtype=np.float32)


def _check_length(file: File, seconds: float) -> None:
    if seconds > 3600 * LONGEST_HOURS:
        raise InputError(
            f"{file.name}: over the limit of {LONGEST_HOURS} hours. Cut it into sessions."
        )
