"""From sound to report: word error, speaker error and speed.

    python benchmarks/recordings.py [real|synthesised|alike ...] [--data FOLDER] [--work FOLDER]

The real recording is pyannote's 30-second telephone call. The synthesised one is the first 20
minutes of AnnoMI's longest transcript, in two of Piper's voices; it is made once, in `--work`.
`alike` tries the telling apart of voices alone, on harder pairs.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import wave
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import linear_sum_assignment
from synthesis import Spoken, converse, write_wav
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from preceptor.ingest.corpora import read_coded
from preceptor.ingest.media.activity import frames_between
from preceptor.ingest.media.audio import RATE, Waveform, read_audio
from preceptor.ingest.media.diarize import diarize
from preceptor.ingest.media.models import whisper, whisper_name
from preceptor.review import read_report
from preceptor.schema.report import Report

ROOT = Path(__file__).parents[1]
VOICES = {"therapist": "ljspeech", "client": "john"}
Words = list[tuple[str, str]]
"""Each word with its speaker."""


def spelled(turns: Sequence[tuple[str, str]]) -> Words:
    """Whisper's own normaliser: no case, punctuation or "um", and numbers as digits."""
    normalise = EnglishTextNormalizer({})
    return [(word, speaker) for speaker, text in turns for word in normalise(text).split()]


def align(said: Words, heard: Words) -> tuple[int, list[tuple[str, str]]]:
    """The edit distance, and the true and the given speaker of each word that was not dropped."""
    theirs, steps = np.array([word for word, _ in heard]), np.arange(len(heard) + 1)
    costs = [steps]
    for word, _ in said:
        row = costs[-1] + 1
        row[1:] = np.minimum(row[1:], costs[-1][:-1] + (theirs != word))
        costs.append(np.minimum.accumulate(row - steps) + steps)
    pairs, i, j = [], len(said), len(heard)
    while i and j:
        if costs[i][j] == costs[i - 1][j - 1] + (said[i - 1][0] != heard[j - 1][0]):
            pairs.append((said[i - 1][1], heard[j - 1][1]))
            i, j = i - 1, j - 1
        elif costs[i][j] == costs[i - 1][j] + 1:
            i -= 1
        else:
            j -= 1
    return int(costs[-1][-1]), pairs


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def reviewed(recording: Path, *options: str) -> Report:
    """The whole command, in its own process. Names stay, or their placeholders would be errors."""
    with wave.open(str(recording)) as file, TemporaryDirectory() as out:
        seconds = file.getnframes() / file.getframerate()
        command = [sys.executable, "-m", "preceptor.cli", "review", str(recording), "--out", out]
        command += ["--writer", "none", "--no-deidentify", *options]
        took = []
        for _ in range(2):
            start, used = time.perf_counter(), cpu_seconds()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            took.append((time.perf_counter() - start, cpu_seconds() - used))
            report = read_report(Path(out, f"{recording.stem}.json"))
            command += ["--phq8", "10"]  # so that the second run makes the report again
    (first, cpu), (second, _) = took
    print(f"  {seconds:.0f} s of sound in {first:.0f} s ({cpu:.0f} s of CPU): ", end="")
    print(f"{seconds / first:.1f} times real time")
    print(f"  Again, from the kept transcript and frames: {second:.1f} s")
    return report


def score(truth: Sequence[tuple[str, str]], report: Report) -> None:
    """`truth` is each turn's role and text."""
    said = spelled(truth)
    errors, pairs = align(said, spelled([(turn.role.value, turn.text) for turn in report.turns]))
    right = sum(true == given for true, given in pairs)
    commonest = max(Counter(role for _, role in said).values())
    print(f"  Word error: {errors / len(said):.1%} of {len(said)} words")
    print(f"  Speaker error: {1 - right / len(pairs):.1%} of the {len(pairs)} words not dropped")
    print(
        f"  Under the right role: {right / len(said):.1%} of all words, {right / commonest:.2f} "
        f"times the {commonest / len(said):.1%} of giving all to whoever talks most"
    )
    measured = sum(bool(turn.features and turn.features.f0_mean_hz) for turn in report.turns)
    speakers = len({turn.speaker for turn in report.turns})
    print(f"  {speakers} speakers found; {len(report.turns)} turns, {measured} with a pitch")


def real(options: argparse.Namespace) -> None:
    """No therapy, so the first speaker is named as the therapist."""
    print("A real telephone call")
    folder = options.data / "media" / "pyannote_sample"
    lines = [line.split(maxsplit=5) for line in (folder / "sample.stm").read_text().splitlines()]
    truth = [("therapist" if line[2] == lines[0][2] else "client", line[5]) for line in lines]
    with TemporaryDirectory() as alone:  # away from its transcript
        recording = Path(alone, "call.wav")
        recording.write_bytes((folder / "sample.wav").read_bytes())
        score(truth, reviewed(recording, "--therapist", "Speaker 1"))


def synthesised(options: argparse.Namespace) -> None:
    print("A synthesised session, with roles inferred")
    recording, script = synthesise(options.data, options.work)
    roles = {voice: role for role, voice in VOICES.items()}
    score([(roles[line.voice], line.text) for line in script], reviewed(recording))


def synthesise(data: Path, work: Path) -> tuple[Path, list[Spoken]]:
    recording, script = work / "session.wav", work / "script.json"
    if not script.exists():
        sessions = [coded.session.turns for coded in read_coded(data / "annomi")]
        turns = max(sessions, key=lambda turns: sum(len(turn.text) for turn in turns))
        sound, lines = converse(((VOICES[t.role.value], t.text) for t in turns), until_s=20 * 60)
        work.mkdir(parents=True, exist_ok=True)
        write_wav(recording, sound)
        script.write_text(json.dumps(lines))
    return recording, [Spoken(*line) for line in json.loads(script.read_text())]


def alike(options: argparse.Namespace) -> None:
    print("Speech given to the right speaker, where a guess gets about 50%")
    turns = read_coded(options.data / "annomi")[0].session.turns
    voices = {"therapist": "ljspeech", "client": "cori"}
    women = converse(((voices[turn.role.value], turn.text) for turn in turns), until_s=120)
    print(f"  Two synthesised women, 2 minutes: {told_apart(*women):.0%}")
    # Odd actors are men.
    pairs = {"a man and a woman": (0, 1, 2, 3), "two of one sex": (0, 2, 1, 3)}
    for name, order in pairs.items():
        actors = (np.arange(1, 25, 4)[:, None] + order).reshape(-1, 2)
        shares = [told_apart(*taking_turns(options.data, pair)) for pair in actors]
        print(f"  RAVDESS, {name}, {len(shares)} pairs: {np.mean(shares):.0%}")


def taking_turns(data: Path, actors: Sequence[int]) -> tuple[Waveform, list[Spoken]]:
    """One sentence in eight emotions, equally loud and with most of its silence cut."""
    names = [
        (actor, f"03-01-0{e}-01-01-01-{actor:02}.ogg") for e in range(1, 9) for actor in actors
    ]
    clips = [read_audio(data / "media" / "ravdess" / name)[12_000:-10_000] for _, name in names]
    edges = np.cumsum([0, *map(len, clips)]) / RATE
    script = [Spoken(str(actor), "", *edges[at : at + 2]) for at, (actor, _) in enumerate(names)]
    return np.concatenate([clip / clip.std() / 20 for clip in clips]), script


def told_apart(sound: Waveform, script: Sequence[Spoken]) -> float:
    active, voices = diarize(sound), sorted({line.voice for line in script})
    frames = np.zeros((len(voices), active.shape[1]))
    for line in script:
        frames[voices.index(line.voice)] += active[frames_between(line.start, line.end)].sum(axis=0)
    return frames[linear_sum_assignment(-frames)].sum() / frames.sum()


def main() -> None:
    parts = {part.__name__: part for part in (real, synthesised, alike)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(parts)}; by default, all")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--work", type=Path, default=ROOT / "out" / "recordings")
    options = parser.parse_args()
    if not set(options.parts) <= parts.keys():
        parser.error(f"choose from {', '.join(parts)}")
    whisper(whisper_name())  # fetched and converted before the clock starts
    whisper.cache_clear()
    print(whisper_name())
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
