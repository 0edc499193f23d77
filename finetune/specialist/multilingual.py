"""GoEmotions on a multilingual encoder, so that sessions in other languages can be studied."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...schema.specialist import Head
from .emotions import goemotions
from .nrc import read_xed
from .recipe import Example, TrainingSet

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The encoder's languages that put spaces between words, since sentences are measured in words.
LANGUAGES = (
    "en de ar bg ca cs da el es et fa fi fr gl gu he hi hr hu hy id it ka ko ku lt lv mk mn mr ms "
    "nb nl no pl pt ro ru sk sl sq sr sv tr uk ur vi"
).split()


def multilingual(corpora: Path) -> TrainingSet:
    """XED is only scored: its German lines translate its English ones, so neither is trained on.

    The two corpora meet in Ekman's six emotions. A second head learns those, from GoEmotions' own
    grouping, and the first is scored on its six labels of the same names.
    """
    data = goemotions(corpora)
    ekman = json.loads((corpora / "goemotions" / "ekman_mapping.json").read_bytes())

    def with_ekman(examples: Sequence[Example]) -> list[Example]:
        grouped = []
        for example in examples:
            fine = example.labels["emotions"]
            broad = tuple(name for name, members in ekman.items() if set(members) & set(fine))
            grouped.append(replace(example, labels={"emotions": fine, "ekman": broad}))
        return grouped

    tests = data.tests | {
        "German XED (people's labels of the English lines, carried over)": read_xed(
            corpora / "xed" / "de-projections.tsv"
        ),
        "English XED (people's labels)": read_xed(corpora / "xed" / "en-annotated.tsv"),
    }
    return replace(
        data,
        name="multilingual",
        heads=[*data.heads, Head(task="ekman", labels=list(ekman), multi_label=True)],
        examples=with_ekman(data.examples),
        validation=with_ekman(data.validation),
        tests={name: with_ekman(examples) for name, examples in tests.items()},
        languages=LANGUAGES,
        limits=[*data.limits, "It trained on English, and German is the only other one scored."],
    )
