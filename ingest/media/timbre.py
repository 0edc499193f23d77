"""How a stretch of speech sounds, compared with the rest of the same recording.

The vectors mean nothing outside that recording, so they are no voiceprint, and none is kept.
"""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.fft import dct, rfft
from sklearn.mixture import GaussianMixture

from ...schema.streams import Floats
from .activity import FRAME_SAMPLES, frame_count
from .audio import RATE, Waveform

_FFT, _BANDS, _CEPSTRA = 512, 64, 30
_BLOCK_FRAMES = 8192
_MOST_SOUNDS, _FRAMES_PER_SOUND, _MOST_FITTED_FRAMES = 32, 300, 30_000
_RELEVANCE = 8


def timbres(waveform: Waveform, stretches: Sequence[NDArray[np.intp]]) -> Floats:
    """A unit row for each stretch of frames: its supervector (Campbell et al., 2006).

    A mixture learns the recording's kinds of sound, and a stretch is described by how its own
    version of each differs. What was said then matters less than who said it.
    """
    cepstra = _cepstra(waveform)
    spoken = np.unique(np.concatenate(stretches))
    cepstra = (cepstra - cepstra[spoken].mean(axis=0)) / (cepstra[spoken].std(axis=0) + 1e-6)
    sounds = int(np.clip(len(spoken) // _FRAMES_PER_SOUND, 1, _MOST_SOUNDS))
    mixture = GaussianMixture(sounds, covariance_type="diag", max_iter=20, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # a rough fit is enough
        mixture.fit(cepstra[spoken[:: len(spoken) // _MOST_FITTED_FRAMES + 1]])
    means, spreads = np.asarray(mixture.means_), np.sqrt(np.asarray(mixture.covariances_))
    shares = np.zeros((len(cepstra), sounds))
    shares[spoken] = mixture.predict_proba(cepstra[spoken])
    rows = []
    for frames in stretches:
        counts = shares[frames].sum(axis=0)[:, None]
        shifts = (shares[frames].T @ cepstra[frames] - counts * means) / (counts + _RELEVANCE)
        rows.append((shifts / spreads).ravel())
    vectors = np.array(rows)
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def _cepstra(waveform: Waveform) -> Floats:
    """Mel cepstra on the segmentation's frames, without the first, which is loudness."""
    mels = np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), _BANDS + 2)
    corners_hz, bins_hz = 700 * np.expm1(mels), np.fft.rfftfreq(_FFT, 1 / RATE)
    bank = np.array(
        [np.interp(bins_hz, corners_hz[at : at + 3], (0, 1, 0)) for at in range(_BANDS)]
    )
    blocks = []
    for first in range(0, frame_count(waveform), _BLOCK_FRAMES):
        sound = waveform[first * FRAME_SAMPLES :][: _BLOCK_FRAMES * FRAME_SAMPLES]
        frames = sliding_window_view(np.pad(sound, _FFT // 2), _FFT)[
            FRAME_SAMPLES // 2 :: FRAME_SAMPLES
        ]
        power = np.abs(np.asarray(rfft(frames * np.hanning(_FFT)))) ** 2
        blocks.append(
            np.asarray(dct(np.log(power @ bank.T + 1e-8), norm="ortho"))[:, 1 : _CEPSTRA + 1]
        )
    return np.concatenate(blocks)
