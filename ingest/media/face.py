"""Action units from a video, with py-feat. No identity or emotion model is loaded."""

import contextlib
import io
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...schema.errors import PreceptorError, require
from ...schema.streams import ACTION_UNITS, Floats
from ..files import File
from .audio import open_media
from .progress import announce

FRAMES_PER_SECOND = 4
_TALLEST_PIXELS = 540
COLUMNS = (*ACTION_UNITS, "facerectx", "gaze_yaw", "gaze_pitch")


def has_picture(file: File) -> bool:
    """An album's cover does not count."""
    with open_media(file) as container:
        still = require("av", "media").stream.Disposition.attached_pic
        return any(not stream.disposition & still for stream in container.streams.video)


def measure_faces(file: File) -> dict[str, Floats]:
    """A row for each face in each sampled frame: `time`, and py-feat's columns in lower case."""
    detector = load_detector()
    import torch

    rows = []
    for time_s, picture in pictures(file):
        batch = torch.from_numpy(picture).permute(2, 0, 1)[None]
        with contextlib.redirect_stderr(io.StringIO()):  # it draws a bar even when told not to
            rows.append(face_rows(detector.detect(batch, "tensor", progress_bar=False), time_s))
    table = np.concatenate([np.empty((0, 1 + len(COLUMNS))), *rows])
    return dict(zip(("time", *COLUMNS), table.T, strict=True))


def face_rows(fex: Any, time_s: float) -> Floats:
    """The time and `COLUMNS` of each row of py-feat's table, and nothing else of it."""
    columns = {str(name).lower(): name for name in fex.columns}
    absent = np.full(len(fex), np.nan)
    values = [np.asarray(fex[columns[n]], float) if n in columns else absent for n in COLUMNS]
    return np.column_stack([np.full(len(fex), time_s), *values])


def pictures(file: File) -> Iterator[tuple[float, NDArray[np.uint8]]]:
    """Upright RGB frames by their own timestamps, since a call's frame rate varies."""
    with open_media(file) as container:
        zero_s, seconds = (
            (micro or 0) / 1e6 for micro in (container.start_time, container.duration)
        )
        container.streams.video[0].cctx.thread_type = "AUTO"
        last_slot = -1
        for frame in container.decode(video=0):
            time_s = (frame.time or 0) - zero_s
            if (slot := int(time_s * FRAMES_PER_SECOND)) > last_slot:
                last_slot = slot
                announce("Measuring faces", int(time_s), int(seconds))
                scale = min(_TALLEST_PIXELS / min(frame.width, frame.height), 1)
                small = frame.reformat(int(frame.width * scale), int(frame.height * scale), "rgb24")
                upright = np.rot90(small.to_ndarray(), round(frame.rotation / 90))
                yield time_s, np.ascontiguousarray(upright, dtype=np.uint8)


@cache
def load_detector() -> Any:
    feat = require("feat", "face")
    try:
        return feat.Detectorv1(identity_model=None, emotion_model=None, device="auto")
    except OSError:
        raise PreceptorError(
            "py-feat's models could not be fetched. Run this once with access to huggingface.co."
        ) from None
