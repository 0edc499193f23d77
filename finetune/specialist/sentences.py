"""Training sets of model-written sentences."""

import zlib
from pathlib import Path

from ...schema.labels import Role, Skill, Stance
from ...schema.specialist import Head
from ...specialists.windows import Passage
from .recipe import Example, TrainingSet
from .written import WRITTEN, read_written, several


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
