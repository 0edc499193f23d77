"""`preceptor outcomes` from a cold start, against its budget, on synthetic 50-minute sessions.

    python benchmarks/outcomes.py [SESSIONS]

The budget is two minutes for 100 sessions, and ten for 1,000.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from preceptor.schema.labels import Role, Tier
from preceptor.schema.report import Report
from preceptor.schema.session import Sentence, Turn
from preceptor.schema.tables import write_csv
from preceptor.schema.triage import Triage

EMOTIONS = [f"emotion_{number}" for number in range(28)]
TURNS, SENTENCES_A_TURN, SESSIONS_A_CLIENT = 200, 3, 4
TEXT = "This sentence stands in for about a dozen words of speech."


def session(name: str, levels: np.ndarray, chance: np.random.Generator) -> Report:
    def sentence(row: list[float]) -> Sentence:
        return Sentence(text=TEXT, emotions=dict(zip(EMOTIONS, row, strict=True)), sentiment=row[0])

    rows = (levels * chance.random((TURNS, SENTENCES_A_TURN, len(levels)))).round(3).tolist()
    roles = (Role.CLIENT, Role.THERAPIST)
    turns = [
        Turn(id=at, speaker="", role=roles[at % 2], text=name, sentences=list(map(sentence, said)))
        for at, said in enumerate(rows)
    ]
    return Report(session_id=name, turns=turns, triage=Triage(dcui=None, tier=Tier.ROUTINE))


def write_corpus(folder: Path, size: int) -> None:
    chance, rows = np.random.default_rng(0), []
    for at, levels in enumerate(chance.random((size, len(EMOTIONS)))):
        report = session(str(at), levels, chance)
        (folder / f"{at}.json").write_text(report.model_dump_json(), encoding="utf-8")
        # A curved signal, so that the learners that are slow to explain get chosen.
        score = levels[1] + 4 * levels[2] * (levels[3] - 0.5) + chance.normal(scale=0.3)
        rows.append({"session_id": at, "client_id": at // SESSIONS_A_CLIENT, "score": score})
    write_csv(folder / "table.csv", list(rows[0]), rows)


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_corpus(folder, size)
        options = ["--table", folder / "table.csv", "--target", "score", "--out", folder / "out"]
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "preceptor.cli", "outcomes", folder, *options],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        seconds, used = time.perf_counter() - started, os.times()
        summary = json.loads((folder / "out" / "summary.json").read_bytes())
    budget = np.interp(size, (100, 1000), (120, 600))
    print(
        f"{size} sessions: {seconds:.1f} s, {seconds / budget:.2f} of the {budget:.0f} s budget; "
        f"{used.children_user + used.children_system:.0f} s of CPU; "
        f"r {summary['r']:.2f}, from {summary['chosen']}"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
