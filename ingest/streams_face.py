"""One person's action units and gaze, from the frames of OpenFace 1 and 2 and py-feat."""

import re

import numpy as np

from ..schema.errors import InputError
from ..schema.session import FaceScale
from ..schema.streams import ACTION_UNITS, Floats, Mask, Stream
from .streams_table import FrameTable

_LEAST_CONFIDENCE = 0.75
_STRAY_FACE_SHARE = 0.1
"""A second face in fewer of the frames is a passer-by or a false detection."""
_HIGHEST: dict[FaceScale, float] = {"intensity": 10, "probability": 1}  # OpenFace 1 overshoots 5
_INTENSITIES = tuple(f"{unit}_r" for unit in ACTION_UNITS)
_GAZE_ANGLES = (("gaze_angle_x", "gaze_angle_y"), ("gaze_yaw", "gaze_pitch"))
_GAZE_VECTORS = (
    ("gaze_0_x", "gaze_0_y", "gaze_0_z", "gaze_1_x", "gaze_1_y", "gaze_1_z"),
    ("x_0", "y_0", "z_0", "x_1", "y_1", "z_1"),
)
_QUALITY = ("success", "detection_success", "confidence")
_ACROSS = ("facerectx", "pose_tx", "x_30")
"""Columns that say how far to the right of the picture a face is."""
_RATE_IN_NAME = re.compile(r"(\d+(?:\.\d+)?)[ _-]?fps", re.I)


def is_face_table(table: FrameTable) -> bool:
    return bool(table.find(*_INTENSITIES, *ACTION_UNITS) or _gaze_columns(table))


def read_face(table: FrameTable, client_face: str | None) -> Stream:
    units = _INTENSITIES if table.find(*_INTENSITIES) else ACTION_UNITS
    clock = table.find("timestamp", "time")
    wanted = [*units, *_gaze_columns(table), *_QUALITY, "face_id", table.find(*_ACROSS)]
    columns = table.read([*wanted, *([clock] if clock else ["frame", "approx_time"])])
    times_s = columns[clock] if clock else _frame_times_s(table.file.name, columns)
    return face_stream(table.file.name, times_s, columns, client_face)


def face_stream(
    name: str, times_s: Floats, columns: dict[str, Floats], client_face: str | None
) -> Stream:
    """`columns` has a row for each face in each frame, under its tool's names in lower case."""
    scale: FaceScale = "intensity" if columns.keys() & _INTENSITIES else "probability"
    units = {
        unit: np.where((values > -1) & (values <= _HIGHEST[scale]), values, np.nan)
        for unit in ACTION_UNITS
        if (values := columns.get(f"{unit}_r" if scale == "intensity" else unit)) is not None
    }
    gaze = _gaze_angles(columns)
    seen = np.isfinite(times_s) & np.isfinite(np.array([*units.values(), *gaze])).any(axis=0)
    for column in columns.keys() & _QUALITY:
        seen &= columns[column] >= _LEAST_CONFIDENCE
    rows = np.flatnonzero(_one_face(name, times_s, columns, seen, client_face))
    values = {unit: levels[rows] for unit, levels in units.items()}
    if gaze and np.isfinite(np.array(gaze))[:, rows].all(axis=0).any():
        # The camera is seldom where the other person sits, so away is away from the usual.
        across, up = (angles[rows] - np.nanmedian(angles[rows]) for angles in gaze)
        values["gaze_away_rad"] = np.hypot(across, up)
    frames_s = np.unique(times_s[np.isfinite(times_s)])
    placed = np.full((len(values), len(frames_s)), np.nan)
    for row, levels in zip(placed, values.values(), strict=True):
        row[np.searchsorted(frames_s, times_s[rows])] = levels
    if not len(rows):
        raise InputError(f"{name}: no face was tracked in it. Check the video's light and framing.")
    by_name = dict(zip(values, placed, strict=True))
    return Stream(name, "face", frames_s, by_name, scale if units else None)


def _one_face(
    name: str, times_s: Floats, columns: dict[str, Floats], seen: Mask, choice: str | None
) -> Mask:
    """The rows of one person. Where others share the picture, the user has to say which."""
    _, frame, faces = np.unique(times_s[seen], return_inverse=True, return_counts=True)
    in_view = np.zeros(len(times_s), dtype=int)
    in_view[seen] = faces[frame]
    if (faces > 1).sum() <= _STRAY_FACE_SHARE * len(faces):
        return in_view == 1
    ids = np.unique(columns["face_id"][seen]) if "face_id" in columns else []
    across = next((columns[column] for column in _ACROSS if column in columns), None)
    options = [*(("left", "right") if across is not None else ()), *(f"{id_:g}" for id_ in ids)]
    choice = (choice or "").strip().lower()
    if choice not in options:
        fix = f"Pass --client-face {' or '.join(options[:6])}" if options else "Export one face"
        raise InputError(f"{name}: more than one face is in view. {fix}.")
    if across is None or choice not in ("left", "right"):
        return seen & (columns["face_id"] == float(choice))
    # Where each person usually sits, so that a face is still placed when it is alone in a frame.
    people = np.bincount(faces[faces > 1]).argmax()
    full = np.flatnonzero(in_view == people)
    full = full[np.argsort(times_s[full], kind="stable")]
    seats = np.nanmedian(np.sort(across[full].reshape(-1, people), axis=1), axis=0)
    nearest = abs(across[:, None] - seats).argmin(axis=1)
    chosen = seen & np.isfinite(across) & (nearest == (0 if choice == "left" else people - 1))
    return _one_face(name, times_s, {}, chosen, None)


def _frame_times_s(name: str, columns: dict[str, Floats]) -> Floats:
    """py-feat numbers its frames, and at best adds the time rounded down to a second."""
    frames, stated = columns.get("frame"), _RATE_IN_NAME.search(name)
    if frames is not None and stated and float(stated[1]):
        return frames / float(stated[1])
    if frames is not None and "approx_time" in columns:
        seconds = columns["approx_time"]
        if (later := (seconds >= 1) & (frames > 0)).any():
            # Each row bounds the rate from above, and one on a whole second meets the bound.
            return frames / np.min(frames[later] / seconds[later])
    raise InputError(
        f"{name}: it has no times. Add a timestamp column in seconds, or put the video's frame "
        "rate in the file's name, as in visit_pyfeat_30fps.csv."
    )


def _gaze_columns(table: FrameTable) -> tuple[str, ...]:
    # py-feat's landmarks are x_0 and y_0 too, but DAIC's gaze file alone has x_h0.
    known = (*_GAZE_ANGLES, *_GAZE_VECTORS[: 1 + table.has("x_h0")])
    return next((names for names in known if table.has(*names)), ())


def _gaze_angles(columns: dict[str, Floats]) -> list[Floats]:
    """Radians across and up, or nothing."""
    for names in _GAZE_ANGLES:
        if columns.keys() >= set(names):
            return [columns[name] for name in names]
    for names in _GAZE_VECTORS:
        if columns.keys() >= set(names):
            x, y, z = np.array([columns[name] for name in names]).reshape(2, 3, -1).sum(axis=0)
            return [np.arctan2(x, -z), np.arctan2(y, -z)]
    return []
