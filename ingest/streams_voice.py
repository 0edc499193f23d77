"""Pitch, voicing and loudness from the frames of COVAREP and openSMILE."""

import numpy as np

from ..schema.errors import InputError
from ..schema.streams import Floats, Stream
from .streams_table import FrameTable

SEMITONES, LOUDNESS = "f0semitonefrom27.5hz_sma3nz", "loudness_sma3"
_COVAREP_HZ = 100
# F0, VUV, peakSlope and MCEP_0. The last two are never both 0 where there was any sound.
_COVAREP_COLUMNS = (("0", "1", "7", "11"), ("f0", "vuv", "peakslope", "mcep_0"))


def is_voice_table(table: FrameTable) -> bool:
    is_covarep = table.has("f0", "vuv") or table.has("0", "1")
    return is_covarep or any(column.startswith(SEMITONES) for column in table.columns)


def read_voice(table: FrameTable) -> Stream:
    if table.has("f0", "vuv") or table.has("0", "1"):
        return _read_covarep(table)
    clock = table.find("frametime", "start", "timestamp", "time")
    if not (clock and table.has(SEMITONES)):
        raise InputError(
            f"{table.file.name}: it is a summary, or has no times. "
            "Export openSMILE's low-level descriptors."
        )
    columns = table.read([clock, SEMITONES, LOUDNESS])
    order = np.argsort(columns[clock], kind="stable")[: np.isfinite(columns[clock]).sum()]
    columns = {name: values[order] for name, values in columns.items()}
    return opensmile_stream(table.file.name, columns[clock], columns)


def opensmile_stream(name: str, times_s: Floats, columns: dict[str, Floats]) -> Stream:
    """openSMILE gives pitch in semitones above 27.5 Hz, and 0 for an unvoiced frame."""
    semitones = np.where(columns[SEMITONES] < 100, columns[SEMITONES], np.nan)
    values = {
        "f0_hz": np.where(semitones > 0, 27.5 * 2 ** (semitones / 12), np.nan),
        "voiced": np.where(np.isnan(semitones), np.nan, semitones > 0),
    }
    if LOUDNESS in columns:
        values["loudness"] = columns[LOUDNESS]
    return Stream(name, "voice", times_s, values)


def _read_covarep(table: FrameTable) -> Stream:
    columns = table.read(_COVAREP_COLUMNS[table.has("f0")])
    pitch, voiced, *_ = columns.values()
    if not np.isin(voiced[~np.isnan(voiced)], (0, 1)).all():
        raise InputError(
            f"{table.file.name}: it has no header, and its second column is not COVAREP's VUV. "
            "Export it with its header."
        )
    is_scrubbed = np.all([values == 0 for values in columns.values()], axis=0)
    values = {
        "f0_hz": np.where((voiced == 1) & (pitch > 0), pitch, np.nan),
        "voiced": np.where(is_scrubbed, np.nan, voiced),
    }
    return Stream(table.file.name, "voice", np.arange(len(pitch)) / _COVAREP_HZ, values)
