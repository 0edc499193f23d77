"""A recording's voice and face streams, measured once and kept."""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ...schema.streams import Floats, Stream
from ..files import File
from ..streams_face import face_stream
from ..streams_voice import opensmile_stream
from .face import has_picture, measure_faces
from .kept import kept
from .voice import measure_voice

_RECIPE = "1"


def voice_of(file: File, name: str, work_dir: Path | None) -> Stream:
    columns = _columns(file, "voice.npz", measure_voice, work_dir)
    return opensmile_stream(name, columns["time"], columns)


def face_of(file: File, name: str, work_dir: Path | None, client_face: str | None) -> Stream | None:
    """Every face is measured, so that another `client_face` costs no second run."""
    if not has_picture(file):
        return None
    columns = _columns(file, "faces.npz", measure_faces, work_dir)
    return face_stream(name, columns["time"], columns, client_face)


def _columns(
    file: File, name: str, measure: Callable[[File], dict[str, Floats]], work_dir: Path | None
) -> dict[str, Floats]:
    def packed() -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, **measure(file))
        return buffer.getvalue()

    return dict(np.load(io.BytesIO(kept(work_dir, name, [file], _RECIPE, packed))))
