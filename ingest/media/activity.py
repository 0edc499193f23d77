"""When people speak, and when two speak at once, from pyannote's segmentation model."""

from typing import NamedTuple

import numpy as np

from ...schema.streams import Floats, Mask
from .audio import RATE, Waveform
from .models import segmenter
from .progress import counted

FRAME_SAMPLES = 270
FRAME_S = FRAME_SAMPLES / RATE
WINDOW_FRAMES = 589
_WINDOW_SAMPLES = 10 * RATE
_LEAD_SAMPLES = 360  # centres the model's first frame on the first 270 samples
_BATCH = 8
# The model's classes: nobody, each of three people, each pair of them.
_SPEAKERS_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], dtype=bool
)


class Window(NamedTuple):
    """Ten seconds, whose speakers are numbered without regard to any other window's."""

    first: int
    active: Mask
    """Frames by three speakers."""

    @property
    def frames(self) -> slice:
        return slice(self.first, self.first + len(self.active))


def frame_count(waveform: Waveform) -> int:
    return len(waveform) // FRAME_SAMPLES


def listen(waveform: Waveform, passes: int) -> list[Window]:
    """Windows that overlap so that each frame is heard `passes` times."""
    total = frame_count(waveform)
    last = max(total - WINDOW_FRAMES, 0)
    firsts = [*range(0, last, WINDOW_FRAMES // passes), last]
    windows = []
    for at in counted("Finding speech", range(0, len(firsts), _BATCH)):
        batch = firsts[at : at + _BATCH]
        sound = np.stack([_window_sound(waveform, first) for first in batch])[:, None]
        classes = np.argmax(np.asarray(segmenter().run(None, {"input_values": sound})[0]), axis=-1)
        windows += [
            Window(first, _SPEAKERS_OF_CLASS[labels[: total - first]])
            for first, labels in zip(batch, classes, strict=True)
        ]
    return windows


def voices_heard(windows: list[Window]) -> Floats:
    """How many people speak in each frame: 0, 1 or 2."""
    voices, passes = np.zeros((2, windows[-1].frames.stop))
    for window in windows:
        voices[window.frames] += window.active.sum(axis=1)
        passes[window.frames] += 1
    return np.floor(voices / passes + 0.5)


def spans(active: Mask, bridge_s: float = 0) -> list[tuple[float, float]]:
    """The runs of frames in seconds, joined over gaps of up to `bridge_s`."""
    edges = np.flatnonzero(np.diff(active, prepend=False, append=False)) * FRAME_S
    found: list[tuple[float, float]] = []
    for start, end in edges.reshape(-1, 2).tolist():
        if found and start - found[-1][1] <= bridge_s:
            start = found.pop()[0]
        found.append((start, end))
    return found


def frames_between(start_s: float, end_s: float) -> slice:
    return slice(max(int(start_s / FRAME_S), 0), int(end_s / FRAME_S) + 1)


def _window_sound(waveform: Waveform, first: int) -> Waveform:
    start = first * FRAME_SAMPLES - _LEAD_SAMPLES
    sound = np.pad(waveform[max(start, 0) : start + _WINDOW_SAMPLES], (max(-start, 0), 0))
    return np.pad(sound, (0, _WINDOW_SAMPLES - len(sound)))
