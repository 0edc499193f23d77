"""Writes the invented voice and face frames of `cbt_disclosure`. No person was measured.

python examples/synthetic_features.py
"""

import csv
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

SESSION = Path(__file__).parent / "sessions" / "cbt_disclosure.csv"
VOICE_HZ, FACE_HZ = 10, 5  # real tools give 100 and 30; these keep the files small
PITCH_SEMITONES = {"Therapist": 25.0, "Client": 34.5}
# How the client is, by words from her turn.
SUBDUED = ("Ashamed.", "Not great.", "A hundred, I suppose", "I just feel like")
SMILING = ("It felt rusty", "it was lovely", "Which is annoying", "it's nearly dry")
STRAINED = ("I was always the sensible one",)


def main() -> None:
    with SESSION.open(encoding="utf-8", newline="") as file:
        turns = list(csv.DictReader(file))
    random, end_s = np.random.default_rng(0), float(turns[-1]["end"]) + 1

    def during(times: np.ndarray, column: str, words: tuple[str, ...]) -> np.ndarray:
        spans = [turn for turn in turns if any(one in turn[column] for one in words)]
        return np.any([(times >= float(t["start"])) & (times < float(t["end"])) for t in spans], 0)

    def drift(times: np.ndarray, size: float) -> np.ndarray:
        noise = gaussian_filter1d(random.normal(size=len(times)), 3)
        return size * noise / noise.std()

    times = np.arange(int(end_s * VOICE_HZ)) / VOICE_HZ
    subdued, smiling = (during(times, "text", words) for words in (SUBDUED, SMILING))
    pitch = sum(level * during(times, "speaker", (who,)) for who, level in PITCH_SEMITONES.items())
    voiced = (pitch > 0) & (random.random(len(times)) < 0.72 - 0.2 * subdued)
    pitch = pitch + 1.5 * smiling - 2.5 * subdued + drift(times, 2) * (1 - 0.6 * subdued)
    loudness = 0.04 + voiced * (0.6 + drift(times, 0.08)) * (1 - 0.3 * subdued)
    voice = {"Loudness_sma3": loudness, "F0semitoneFrom27.5Hz_sma3nz": (pitch * voiced).round(1)}
    write("opensmile", {"frameTime": times, **voice}, ";")

    times = np.arange(int(end_s * FACE_HZ)) / FACE_HZ
    subdued, smiling, strained = (during(times, "text", w) for w in (SUBDUED, SMILING, STRAINED))
    seen = drift(times, 1) < 1.9
    levels = {
        "AU01_r": 0.2 + 1.1 * subdued + 0.6 * strained,
        "AU04_r": 0.3 + 0.9 * subdued + 1.6 * strained,
        "AU12_r": 0.1 + 1.9 * smiling,
        "AU15_r": 0.1 + 0.9 * subdued,
        "AU26_r": 0.2 + 0.4 * during(times, "speaker", ("Client",)),
    }
    face = {name: (level + drift(times, 0.15)).clip(0).round(1) for name, level in levels.items()}
    face |= {"gaze_angle_x": drift(times, 0.05), "gaze_angle_y": drift(times, 0.04) + 0.3 * subdued}
    face = {name: values * seen for name, values in face.items()}
    write("openface", {"timestamp": times, "success": seen, **face}, ",")


def write(tool: str, columns: dict[str, np.ndarray], delimiter: str) -> None:
    path = SESSION.with_name(f"{SESSION.stem}_{tool}_synthetic.csv")
    rows = np.column_stack(list(columns.values())).round(2) + 0  # adding 0 clears a negative zero
    np.savetxt(path, rows, "%g", delimiter, header=delimiter.join(columns), comments="")


if __name__ == "__main__":
    main()
