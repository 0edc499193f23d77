"""Frames of voice and face measurements, before they are pooled to turns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from .session import FaceScale

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Mask = NDArray[np.bool_]

ACTION_UNITS = ("au01", "au04", "au12", "au15", "au26")


@dataclass
class Stream:
    """One file's frames."""

    name: str
    """What a notice calls it."""
    kind: Literal["voice", "face"]
    times_s: Floats
    """Ascending."""
    values: dict[str, Floats]
    """NaN where nothing was measured.

    Voice: `f0_hz` (voiced frames only), `voiced` (0 or 1) and `loudness`.
    Face: `ACTION_UNITS` and `gaze_away_rad`.
    """
    scale: FaceScale | None = None
    """Of the action units, if it has any."""
    speakers: frozenset[str] = frozenset()
    """The labels of those whose voice or face this is."""


@dataclass
class Streams:
    """Where two streams measure the same thing of one speaker, the first is used."""

    streams: list[Stream] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
