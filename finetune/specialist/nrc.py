"""The NRC's eight emotions, as people labelled them in XED."""

import csv
from collections.abc import Sequence
from pathlib import Path

from ...schema.specialist import Head
from ...schema.text import unpunctuated
from ...specialists.windows import Passage
from ..splits import Member, assign_parts
from .recipe import Example, TrainingSet

# In the order of XED's label numbers, from 1.
NRC_EMOTIONS = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust")
XED = "XED (Öhman et al., COLING 2020; human annotators; CC BY 4.0)"


def read_xed(path: Path) -> list[Example]:
    """Lines with a break in them are debris of the subtitles' alignment, and are left out."""
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Example(
                Passage("", text),
                {"emotions": tuple(NRC_EMOTIONS[int(i) - 1] for i in numbers.split(","))},
            )
            for text, numbers in csv.reader(file, delimiter="\t")
            if "\n" not in text
        ]


def nrc_training_set(
    examples: Sequence[Example], members: Sequence[Member], test_name: str
) -> TrainingSet:
    """A seeded split, in about nBERT's shares: 70% to train on, 10% to calibrate, 20% to test."""
    parts: dict[str, list[Example]] = {"train": [], "validation": [], "test": []}
    places = assign_parts(members, seed=0, validation_share=0.125)
    for example, part in zip(examples, places, strict=True):
        parts[part].append(example)
    return TrainingSet(
        name="nrc",
        unit="sentence",
        heads=[Head(task="emotions", labels=list(NRC_EMOTIONS), multi_label=True)],
        examples=parts["train"],
        validation=parts["validation"],
        tests={test_name: parts["test"]},
    )


def xed(corpora: Path) -> TrainingSet:
    examples = read_xed(corpora / "xed" / "en-annotated.tsv")
    same_words = [Member((unpunctuated(example.passage.text),)) for example in examples]
    data = nrc_training_set(examples, same_words, "XED test (people's labels)")
    data.sources = [XED]
    data.limits = [
        "It learned from film subtitles, and has not been scored on therapy speech.",
        "XED has no neutral lines, so it finds some emotion in most sentences.",
    ]
    return data
