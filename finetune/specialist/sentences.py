"""The training set of the sentence specialist."""

import zlib
from pathlib import Path

from ...schema.labels import Role, Skill, Stance
from ...schema.specialist import Head
from ...specialists.windows import Passage
from .emotions import goemotions
from .recipe import Example, TrainingSet
from .written import WRITTEN, read_written, several

_REPEATS = 2


def therapist_sentences() -> list[Example]:
    examples = []
    for row in (*read_written("therapist_sentences.tsv"), *read_written("helper_sentences.tsv")):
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


def sentences(corpora: Path) -> TrainingSet:
    """Emotions and skills in one model, so that a review reads each sentence once."""
    felt = goemotions(corpora)
    parts: list[list[Example]] = [[] for _ in range(10)]
    for example in (*therapist_sentences(), *client_sentences()):
        parts[zlib.crc32(example.passage.text.encode()) % 10].append(example)
    validation, test, *rest = parts
    return TrainingSet(
        name="sentences",
        unit="sentence",
        heads=[
            *felt.heads,
            Head(task="skills", labels=list(Skill), multi_label=True, role=Role.THERAPIST),
            Head(task="stances", labels=list(Stance), multi_label=True, role=Role.CLIENT),
        ],
        examples=[*felt.examples, *[example for part in rest for example in part] * _REPEATS],
        validation=[*felt.validation, *validation],
        tests=felt.tests | {"Held-out tenth (model-labelled)": test},
        sources=[*felt.sources, WRITTEN],
        limits=[
            "Its emotions come from Reddit comments, and have not been scored on therapy speech.",
            "Its skills come from written examples, which flatter a model.",
        ],
    )
