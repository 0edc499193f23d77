"""`preceptor review` with no language model: time and peak memory, from small inputs to large.

    python benchmarks/review.py [specialists|lengths|batches|archive ...] [--data FOLDER]

Sessions are cut from AnnoMI's real turns, so that no text repeats within one.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from preceptor.ingest.corpora import read_coded
from preceptor.schema.hub import locate
from preceptor.schema.session import Turn
from preceptor.schema.tables import write_csv
from preceptor.specialists import encoder
from preceptor.specialists.coding import Coder
from preceptor.specialists.large import LARGE_ENCODER, with_large
from preceptor.specialists.risk import read_risk
from preceptor.specialists.windows import Passage

DATA = Path(__file__).parents[2] / "shared" / "data"
WORDS_A_MINUTE = 160
Talk = Iterator[Turn]


def session(talk: Talk, minutes: int) -> list[Turn]:
    turns, words = [], 0
    while words < minutes * WORDS_A_MINUTE:
        turns.append(next(talk).model_copy(update={"id": len(turns)}))
        words += len(turns[-1].text.split())
    return turns


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def specialists(talk: Talk) -> None:
    """Beside the usual way: the same encoders and passages in float32, by sentence-transformers."""
    from sentence_transformers import SentenceTransformer

    coder, risk, turns = Coder(), with_large("risk"), session(talk, 50)
    passes: list[tuple[bool, Sequence[Passage]]] = []

    def analyse() -> None:
        read_risk(risk, turns)
        coder.code(turns)

    large = [one.large.preload().result() for one in (risk, *coder.specialists) if one.large]
    read = encoder.Encoder.read
    encoder.Encoder.read = lambda self, passages, readout: (
        passes.append((self in large, passages)) or read(self, passages, readout)
    )
    analyse()
    encoder.Encoder.read = read
    ours = min(seconds(analyse) for _ in range(2))
    depth = {"num_hidden_layers": risk.large.card.recipe["layers"]}
    models = {
        False: SentenceTransformer(encoder.BUNDLED_ENCODER, device="cpu"),
        True: SentenceTransformer(locate(LARGE_ENCODER), device="cpu", config_kwargs=depth),
    }
    for model in models.values():
        model.encode(["Warm up."])
    usual = seconds(lambda: [models[big].encode(list(map(" ".join, each))) for big, each in passes])
    print(f"All specialists, 50 minutes, warm: {ours:.2f} s; sentence-transformers {usual:.2f} s")
    print(f"speed-up {usual / ours:.1f}")


def command(talk: Talk, count: int, minutes: int) -> float:
    """From a cold start, through the command line."""
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            rows = ({"speaker": turn.role, "text": turn.text} for turn in session(talk, minutes))
            write_csv(Path(folder, "in", f"{number}.csv"), ("speaker", "text"), rows)
        arguments = ["review", "in", "--out", "out", "--writer", "none", "--manual", "mi"]
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "preceptor.cli", *arguments],
            cwd=folder,
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        took = time.perf_counter() - started
    if status:
        raise SystemExit("The review failed.")
    print(
        f"{count} of {minutes} minutes: {took:.1f} s, {usage.ru_maxrss / 1024:.0f} MB, "
        f"{3600 * count / took:.0f} an hour",
        flush=True,
    )
    return took


def lengths(talk: Talk) -> None:
    took = {minutes: command(talk, 1, minutes) for minutes in (2, 18, 50, 180)}
    print(f"Ten times the length costs {took[180] / took[18]:.1f} times as much")


def batches(talk: Talk) -> None:
    command(talk, 10, 50)


def archive(talk: Talk) -> None:
    took = {count: command(talk, count, 2) for count in (10, 200, 2000)}
    print(f"Ten times the sessions cost {took[2000] / took[200]:.1f} times as much")


def main() -> None:
    # The baseline comes last: a child's peak memory starts from its parent's.
    parts = {part.__name__: part for part in (lengths, batches, archive, specialists)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(parts)}; by default, all")
    parser.add_argument("--data", type=Path, default=DATA)
    options = parser.parse_args()
    turns = [turn for coded in read_coded(options.data / "annomi") for turn in coded.session.turns]
    for name in options.parts or parts:
        parts[name](itertools.cycle(turns))


if __name__ == "__main__":
    main()
