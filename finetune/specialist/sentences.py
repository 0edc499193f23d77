"""Training sets of model-written sentences."""

import csv
import zlib
from pathlib import Path

from ...schema.labels import Role, Skill, Stance
from ...schema.specialist import Head
from ...specialists.windows import Passage
from .recipe import Example, TrainingSet

WRITTEN = "Examples that are model-written and model-labelled; no clinician has checked them"
FOLDER = Path(__file__).parent.parent / "written"


def read_written(pattern: str, folder: Path = FOLDER) -> list[dict[str, str]]:
    """The rows of the tab-separated files that match, in which "-" is an empty field."""
    return [
        {column: "" if cell == "-" else cell for column, cell in row.items()}
        for path in sorted(folder.glob(pattern))
        for row in csv.DictReader(
            path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
        )
    ]


def several(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, cell.split(",")))


def therapist_sentences() -> list[Example]:
    examples = []
    for row in read_written("therapist_sentences.tsv"):
        labels = {"skills": several(row["skills"]), "behaviour": (row["behaviour"],)}
        if row["behaviour"] in ("open", "closed"):
            labels |= {"behaviour": ("question",), "question": (row["behaviour"],)}
        examples.append(Example(Passage("", row["text"]), labels))
    return examples


def client_sentences() -> list[Example]:
    return [
        Example(
            Passage("", row["text"]), {"stances": several(row["skills"]), "talk": (row["talk"],)}
        )
        for row in read_written("client_sentences.tsv")
    ]


def skills(_: Path) -> TrainingSet:
    parts: list[list[Example]] = [[] for _ in range(10)]
    for example in (*therapist_sentences(), *client_sentences()):
        parts[zlib.crc32(example.passage.text.encode()) % 10].append(example)
    validation, test, *rest = parts
    return TrainingSet(
        name="sentences",
        unit="sentence",
        heads=[
            Head(task="skills", labels=list(Skill), multi_label=True, role=Role.THERAPIST),
            Head(task="stances", labels=list(Stance), multi_label=True, role=Role.CLIENT),
        ],
        examples=[example for part in rest for example in part],
        validation=validation,
        tests={"Held-out tenth (model-labelled)": test},
        sources=[WRITTEN],
        limits=["Written examples flatter a model: expect more errors on real speech."],
    )
