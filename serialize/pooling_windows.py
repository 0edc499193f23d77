"""The arithmetic of pooling: every turn's frames at once, found by their timestamps."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..schema.session import Turn
from ..schema.streams import ACTION_UNITS, Floats, Mask, Stream
from ..schema.text import words

SHORTEST_PAUSE_S = 0.3
"""A shorter unvoiced run is a consonant."""


@dataclass(frozen=True)
class Windows:
    """The turns that have times, each with its `[start, end)`."""

    turns: list[Turn]
    starts: Floats
    ends: Floats

    def of(self, speakers: Collection[str]) -> Windows:
        own = np.array([turn.speaker in speakers for turn in self.turns], dtype=bool)
        return Windows(list(compress(self.turns, own)), self.starts[own], self.ends[own])

    def cover(self, times_s: Floats) -> Mask:
        """Which of `times_s` lie in some window."""
        begun = np.bincount(np.searchsorted(times_s, self.starts), minlength=len(times_s) + 1)
        ended = np.bincount(np.searchsorted(times_s, self.ends), minlength=len(times_s) + 1)
        return np.cumsum(begun - ended)[:-1] > 0

    def totals(self, times_s: Floats, values: Floats | Mask) -> Floats:
        edges = np.searchsorted(times_s, np.column_stack([self.starts, self.ends]).ravel())
        sums = np.add.reduceat(np.append(values, 0.0), edges)[::2]
        return np.where(edges[::2] < edges[1::2], sums, 0.0)

    def means(self, times_s: Floats, values: Floats) -> Floats:
        """Over the frames that are not NaN; NaN where there are none."""
        known = ~np.isnan(values)
        counts = self.totals(times_s, known)
        return self.totals(times_s, np.where(known, values, 0.0)) / np.where(counts, counts, np.nan)


def windows_of(turns: Sequence[Turn]) -> Windows:
    """A turn with no end lasts until the next one starts."""
    following = [turn.start for turn in turns[1:]]
    timed = [
        (turn, turn.start, end)
        for turn, next_start in zip(turns, [*following, None], strict=False)
        if (end := next_start if turn.end is None else turn.end) is not None
        if turn.start is not None and end > turn.start
    ]
    starts, ends = np.array([row[1:] for row in timed], dtype=float).reshape(-1, 2).T
    return Windows([row[0] for row in timed], starts, ends)


def frame_step_s(times_s: Floats) -> float:
    """The time from one frame to the next, whatever the gaps and the rounding of the stamps."""
    steps = np.diff(times_s)
    return float(steps[steps <= 1.5 * np.median(steps)].mean())


def tracked(stream: Stream) -> Mask:
    """The frames in which anything was measured."""
    return ~np.all([np.isnan(values) for values in stream.values.values()], axis=0)


def pool_stream(stream: Stream, windows: Windows) -> dict[int, dict[str, float]]:
    """The fields of `Features` that were measured, by turn id."""
    own = windows.of(stream.speakers)
    columns = _voice(stream, own, windows) if stream.kind == "voice" else _face(stream, own)
    rows = np.round(np.column_stack(list(columns.values())), 4).tolist()
    return {
        turn.id: {
            name: value for name, value in zip(columns, row, strict=True) if math.isfinite(value)
        }
        for turn, row in zip(own.turns, rows, strict=True)
    }


def _voice(stream: Stream, own: Windows, everyone: Windows) -> dict[str, Floats]:
    times = stream.times_s
    speakers = {turn.speaker for turn in everyone.turns}
    talking = sum(everyone.of({speaker}).cover(times).astype(np.int32) for speaker in speakers)

    def mean(values: Floats) -> Floats:
        return own.means(times, np.where(talking > 1, np.nan, values))

    pitch, voiced = stream.values["f0_hz"], stream.values["voiced"]
    mean_pitch, voiced_share = mean(pitch), mean(voiced)
    rates = np.array([_speech_rate_wpm(turn) for turn in own.turns])
    columns = {
        "f0_mean_hz": mean_pitch,
        "f0_sd_hz": np.sqrt(np.maximum(mean(pitch**2) - mean_pitch**2, 0)),
        "voiced": voiced_share,
        "pause_share": mean(_paused(voiced, frame_step_s(times))),
        "speech_rate_wpm": np.where(np.isnan(voiced_share), np.nan, rates),
    }
    if "loudness" in stream.values:
        columns["loudness"] = mean(stream.values["loudness"])
    return columns


def _paused(voiced: Floats, step_s: float) -> Floats:
    """1 in a long unvoiced run, 0 in other frames that were measured."""
    unvoiced = voiced == 0
    run = np.cumsum(~unvoiced)
    lengths = np.bincount(run, weights=unvoiced)
    is_pause = unvoiced & (lengths[run] >= round(SHORTEST_PAUSE_S / step_s))
    return np.where(np.isnan(voiced), np.nan, is_pause)


def _speech_rate_wpm(turn: Turn) -> float:
    if turn.start is None or turn.end is None:
        return math.nan
    return 60 * len(words(turn.text)) / (turn.end - turn.start)


def _face(stream: Stream, own: Windows) -> dict[str, Floats]:
    times = stream.times_s
    columns = {name: own.means(times, values) for name, values in stream.values.items()}
    if columns.keys() & ACTION_UNITS:
        frames = own.totals(times, tracked(stream))
        # Some trackers write no row at all for a frame without a face.
        due = np.floor((own.ends - own.starts) / frame_step_s(times) + 1e-6)
        due = np.maximum(due, own.totals(times, np.ones_like(times)))
        columns["face_frames"] = frames
        columns["face_coverage"] = frames / np.where(due, due, np.nan)
    return columns
