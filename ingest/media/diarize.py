"""Who speaks when, in a recording with everyone on one track.

The segmentation model tells speakers apart within ten seconds. Its windows are then joined into
people, by the frames that they share and by timbre.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from ...schema.streams import Floats, Mask
from .activity import FRAME_S, Window, frame_count, listen, voices_heard
from .audio import Waveform
from .timbre import timbres

Labels = NDArray[np.intp]

_PASSES = 4
_MOST_SPEAKERS = 5
_CLEAR_S = 1.0
"""A voice that is alone for this long in a window is taken at the model's word."""
_TOLERATED_CLASHES = 0.15
_LINK_WEIGHT = 0.3
_ROUNDS = 20


class _Voice(NamedTuple):
    """One speaker of one window."""

    window: int
    frames: NDArray[np.intp]
    alone: NDArray[np.intp]


def diarize(waveform: Waveform) -> Mask:
    """Frames by speakers, in the order in which they first speak."""
    windows = listen(waveform, _PASSES)
    voices = [voice for at, window in enumerate(windows) for voice in _voices(at, window)]
    heard = voices_heard(windows)
    if not heard.any():
        return np.zeros((len(heard), 0), dtype=bool)
    labels = _people(waveform, voices)
    votes = np.zeros((len(heard), labels.max() + 1))
    for voice, label in zip(voices, labels, strict=True):
        votes[voice.frames, label] += len(voice.alone) + 1
    ranks = np.argsort(np.argsort(-votes, axis=1), axis=1)
    active = (ranks < heard[:, None]) & (votes > 0)
    active = active[:, active.any(axis=0)]
    return active[:, np.argsort(active.argmax(axis=0))]


def _voices(at: int, window: Window) -> list[_Voice]:
    is_alone = window.active.sum(axis=1) == 1
    return [
        _Voice(at, *(window.first + np.flatnonzero(mask) for mask in (active, active & is_alone)))
        for active in window.active.T
        if active.any()
    ]


def _people(waveform: Waveform, voices: list[_Voice]) -> Labels:
    """The fewest people with whom two voices of one window are seldom the same person."""
    pairs = [
        pair
        for at in range(len(voices))
        for pair in ((at, at + 1), (at, at + 2))
        if pair[1] < len(voices) and voices[at].window == voices[pair[1]].window
    ]
    seconds = np.array([len(voice.alone) * FRAME_S for voice in voices])
    clear = np.array([pair for pair in pairs if seconds[list(pair)].min() >= _CLEAR_S])
    if not len(clear):
        return np.zeros(len(voices), dtype=np.intp)
    vectors = timbres(waveform, [v.alone if len(v.alone) else v.frames for v in voices])
    links = _links(voices, pairs, frame_count(waveform))
    tried = []
    for count in range(2, min(_MOST_SPEAKERS, len(voices)) + 1):
        labels = _cluster(vectors, seconds, links, count)
        clashes = np.sum(labels[clear[:, 0]] == labels[clear[:, 1]])
        if clashes <= max(_TOLERATED_CLASHES * len(clear), 2 * _PASSES):
            return labels
        tried.append((clashes * count**2, labels))
    return min(tried, key=lambda one: one[0])[1]


def _links(voices: list[_Voice], pairs: list[tuple[int, int]], frames: int) -> csr_array:
    """Positive between voices that share frames, and negative between those of one window."""
    rows = np.repeat(np.arange(len(voices)), [len(voice.alone) for voice in voices])
    columns = np.concatenate([voice.alone for voice in voices])
    alone = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(voices), frames))
    shared = (alone @ alone.T).tolil()
    sizes = shared.diagonal()
    for one, other in pairs:
        shared[one, other] = shared[other, one] = -min(sizes[one], sizes[other])
    shared.setdiag(0)
    return csr_array(shared.multiply(1 / (abs(shared).sum(axis=1)[:, None] + 1)))


def _cluster(vectors: Floats, seconds: Floats, links: csr_array, count: int) -> Labels:
    weights = seconds + FRAME_S
    vectors = vectors - np.average(vectors, axis=0, weights=weights)
    linked = vectors + links @ (vectors + links @ vectors)
    axes = randomized_svd(linked * np.sqrt(weights)[:, None], count - 1, random_state=0)[2]
    means = KMeans(count, n_init=5, random_state=0)  # pyright: ignore[reportArgumentType]
    labels = means.fit_predict(linked @ axes.T, sample_weight=weights)
    members = np.eye(count)[labels]
    for _ in range(_ROUNDS):
        centres = (members.T * weights) @ vectors
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
        labels = (vectors @ centres.T + _LINK_WEIGHT * (links @ members)).argmax(axis=1)
        members = (members + np.eye(count)[labels]) / 2  # damped, or linked voices swap for ever
    return labels
