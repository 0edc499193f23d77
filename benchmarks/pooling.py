"""Reading and pooling a 50-minute folder in DAIC-WOZ's layout, beside pandas with a mask a turn.

    python benchmarks/pooling.py

The frames are random numbers. Each run has its own process, for its peak memory.
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

SECONDS, RUNS = 3000, 3
UNITS = "01 02 04 05 06 09 10 12 14 15 17 20 25 26".split()
COMPARED = ("f0_mean_hz", "f0_sd_hz", "voiced", "au01", "au04", "au12", "au15", "au26")
Pooled = list[list[float]]


def write_folder(folder: Path) -> None:
    random = np.random.default_rng(0)
    edges = np.cumsum(random.uniform(1.5, 10.5, 600)).round(3)
    edges = edges[edges < SECONDS]
    rows = [
        f"{start}\t{end - 0.3:.3f}\t{'Participant' if at % 2 else 'Ellie'}\tso that was how it went"
        for at, (start, end) in enumerate(pairwise(edges))
    ]
    header = "start_time\tstop_time\tspeaker\tvalue"
    (folder / "300_TRANSCRIPT.csv").write_text("\n".join([header, *rows]))

    times = np.arange(100 * SECONDS) / 100
    voiced = (np.searchsorted(edges, times) % 2 == 0) & (random.random(len(times)) < 0.6)
    rests = [",".join(f"{value:.5g}" for value in row) for row in random.normal(size=(997, 72))]
    pitches = random.normal(190, 25, len(times))
    with (folder / "300_COVAREP.csv").open("w") as file:
        for at, (pitch, is_voiced) in enumerate(zip(pitches, voiced, strict=True)):
            file.write(f"{pitch:.1f},{int(is_voiced)},{rests[at % len(rests)]}\n")

    frames = np.arange(30 * SECONDS)
    success = random.random(len(frames)) < 0.97
    gaze = [f"{axis}_{eye}" for eye in ("0", "1", "h0", "h1") for axis in "xyz"]
    flags = [f"AU{unit}_c" for unit in "04 12 15 23 28 45".split()]
    for name, columns in (("AUs", [f"AU{unit}_r" for unit in UNITS] + flags), ("gaze", gaze)):
        values = random.random((len(frames), len(columns)))
        table = np.column_stack([frames + 1, frames / 30, 0.97 * success, success, values])
        header = ", ".join(["frame", "timestamp", "confidence", "success", *columns])
        np.savetxt(folder / f"300_CLNF_{name}.txt", table, "%g", ", ", header=header, comments="")


def ours() -> Callable[[Path], Pooled]:
    import preceptor.ingest.streams_face
    import preceptor.ingest.streams_voice
    import preceptor.serialize.pooling_checks  # noqa: F401
    from preceptor.ingest.roles import assign_roles
    from preceptor.ingest.sources import discover
    from preceptor.ingest.streams import read_streams
    from preceptor.serialize.pooling import pool

    def run(folder: Path) -> Pooled:
        (source,) = discover([folder])
        session = assign_roles(source.read())
        turns = pool(session, read_streams(source, session)).turns
        return [[getattr(t.features, name) for name in COMPARED] for t in turns if t.features]

    return run


def pandas() -> Callable[[Path], Pooled]:
    import pandas as pd

    def run(folder: Path) -> Pooled:
        turns = pd.read_csv(folder / "300_TRANSCRIPT.csv", sep="\t")
        voice = pd.read_csv(folder / "300_COVAREP.csv", header=None)
        units, gaze = (
            pd.read_csv(folder / f"300_CLNF_{name}.txt", skipinitialspace=True).query(
                "success == 1"
            )
            for name in ("AUs", "gaze")
        )
        times, rows = voice.index / 100, []
        for turn in turns[turns.speaker == "Participant"].itertuples():
            heard = voice[(times >= turn.start_time) & (times < turn.stop_time)]
            seen, looks = (
                frames[(frames.timestamp >= turn.start_time) & (frames.timestamp < turn.stop_time)]
                for frames in (units, gaze)
            )
            looks.mean()
            pitch, means = heard[0][heard[1] == 1], seen.mean()
            levels = [means[f"{name.upper()}_r"] for name in COMPARED[3:]]
            rows.append([pitch.mean(), pitch.std(ddof=0), heard[1].mean(), *levels])
        return rows

    return run


def measure(
    load: Callable[[], Callable[[Path], Pooled]], folder: Path
) -> tuple[float, float, Pooled]:
    """Seconds after the imports, the process's peak in MB, and the result."""
    run = load()
    start = time.perf_counter()
    pooled = run(folder)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), pooled


def main() -> None:
    workers = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with workers, TemporaryDirectory() as scratch:
        folder = Path(scratch)
        workers.apply(write_folder, (folder,))
        print(f"{sum(file.stat().st_size for file in folder.iterdir()) / 1e6:.0f} MB of files")
        runs = [
            [workers.apply(measure, (way, folder)) for way in (ours, pandas)] for _ in range(RUNS)
        ]
    np.testing.assert_allclose(runs[0][0][2], runs[0][1][2], atol=1e-3)
    seconds = []
    for name, own in zip(("preceptor", "pandas"), zip(*runs, strict=True), strict=True):
        seconds.append(median(run[0] for run in own))
        print(f"{name}: {seconds[-1]:.2f} s, {max(run[1] for run in own):.0f} MB at its peak")
    print(
        f"The same {len(runs[0][0][2])} turns' means, {seconds[1] / seconds[0]:.1f} times as fast"
    )


if __name__ == "__main__":
    main()
