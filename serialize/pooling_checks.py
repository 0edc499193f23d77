"""Whether a stream is of the same recording as the transcript, and on the same clock."""

import numpy as np

from ..schema.streams import Stream
from .pooling_windows import Windows, frame_step_s, tracked

_HIGHEST_FRAME_RATE = {"face": 250, "voice": 2000}
_LEAST_SPANNED = 0.8
_LEAST_TRACKED, _LEAST_VOICED = 0.5, 0.03
_LONGER_BY, _LONGER_BY_S = 1.5, 120
_WORTH_SAYING_S = 5
_GRID_S, _MOST_GRID_POINTS = 0.1, 300_000
_TOLERATED_OFFSET_S, _LONGEST_OFFSET_S = 1.5, 600
_CLEAR_MATCH, _CLEARLY_BETTER = 0.3, 0.15


def misfit(stream: Stream, windows: Windows) -> str | None:
    """Why `stream` must not be averaged in, if there is a reason."""
    own, times = windows.of(stream.speakers), stream.times_s
    if not own.turns:
        return "its speaker's turns have no times. Use a transcript with start and end times"
    if len(times) < 2:
        return "it has no series of frames. Export a row for each frame, not a summary"
    if frame_step_s(times) * _HIGHEST_FRAME_RATE[stream.kind] < 1:
        return "its timestamps are too close together to be seconds. Export it again"
    spanned = np.clip(own.ends, times[0], times[-1]) - np.clip(own.starts, times[0], times[-1])
    last_s = windows.ends.max()
    if (
        spanned.sum() < _LEAST_SPANNED * (own.ends - own.starts).sum()
        or times[-1] > _LONGER_BY * last_s + _LONGER_BY_S
    ):
        return (
            f"it runs from {times[0]:.0f} to {times[-1]:.0f} s, and the transcript from "
            f"{windows.starts.min():.0f} to {last_s:.0f} s. Check that they are of one recording"
        )
    measured_s = own.totals(times, tracked(stream)).sum() * frame_step_s(times)
    if (share := measured_s / spanned.sum()) < _LEAST_TRACKED:
        return f"the {stream.kind} was tracked in only {share:.0%} of its speaker's turns"
    return _voice_misfit(stream, own) if stream.kind == "voice" else None


def shortfall(stream: Stream, windows: Windows) -> str | None:
    """What to say of a stream that fits, but misses the first or last turns."""
    own, times = windows.of(stream.speakers), stream.times_s
    if (missing_s := own.ends.max() - times[-1]) > _WORTH_SAYING_S:
        return f"stops {missing_s:.0f} s early, so the last turns were not measured"
    if (missing_s := times[0] - own.starts.min()) > _WORTH_SAYING_S:
        return f"starts {missing_s:.0f} s late, so the first turns were not measured"
    return None


def _voice_misfit(stream: Stream, own: Windows) -> str | None:
    if offset_s := _offset_s(stream, own):
        return (
            f"its speech comes {abs(offset_s):.1f} s {'later' if offset_s > 0 else 'earlier'} "
            "than the transcript's times. Shift those times by that much"
        )
    if (stream.values["voiced"][own.cover(stream.times_s)] == 1).mean() < _LEAST_VOICED:
        return "there is almost no voice in its speaker's turns. Check for a muted microphone"
    return None


def _offset_s(stream: Stream, own: Windows) -> float | None:
    """The shift at which the voicing matches the turns, if that is clearly not zero."""
    end_s = max(stream.times_s[-1], own.ends.max())
    step_s = max(_GRID_S, end_s / _MOST_GRID_POINTS)
    grid = np.arange(0, end_s, step_s)
    cells = Windows([], grid, grid + step_s)
    heard = np.nan_to_num(cells.means(stream.times_s, stream.values["voiced"]))
    said = own.cover(grid).astype(float)
    heard, said = heard - heard.mean(), said - said.mean()
    if not (norm := np.linalg.norm(heard) * np.linalg.norm(said)):
        return None
    size = 1 << (2 * len(grid)).bit_length()
    match = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(said, size).conj()) / norm
    lags_s = np.fft.fftfreq(size, 1 / size) * step_s
    best = np.where(abs(lags_s) <= _LONGEST_OFFSET_S, match, -1).argmax()
    in_place = match[abs(lags_s) <= _TOLERATED_OFFSET_S].max()
    # A few seconds of frames can match anywhere by chance.
    is_clear = match[best] >= max(_CLEAR_MATCH, 2 / np.sqrt(len(own.turns) + 4))
    is_better = match[best] - max(in_place, 0) >= _CLEARLY_BETTER * match[best]
    return float(lags_s[best]) if is_clear and is_better else None
