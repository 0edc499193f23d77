"""The training set of the sentence specialist: written sentences, and real ones from AnnoMI."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from ...ingest.corpora import read_coded
from ...schema.labels import Role, Skill, Stance
from ...schema.session import CodedSession
from ...schema.specialist import Head
from ...schema.text import sentences
from ...specialists.windows import Passage
from .recipe import Example, TrainingSet
from .sentences import client_sentences, therapist_sentences
from .turns import ANNOMI, seen
from .written import WRITTEN, labelled, several

_TEST_FOLD = 1
_UNREMARKABLE_SHARE = 0.6


def skills(corpora: Path) -> TrainingSet:
    tenths: list[list[Example]] = [[] for _ in range(10)]
    for example in (*therapist_sentences(), *client_sentences()):
        tenths[zlib.crc32(example.passage.text.encode()) % 10].append(example)
    validation, test, *rest = tenths
    annomi = read_coded(corpora / "annomi")
    used = [coded for coded in annomi if coded.fold != _TEST_FOLD]
    trained_on = [coded for place, coded in enumerate(used) if place % 5]
    return TrainingSet(
        name="sentences",
        unit="sentence",
        heads=[
            Head(task="skills", labels=list(Skill), multi_label=True, role=Role.THERAPIST),
            Head(task="stances", labels=list(Stance), multi_label=True, role=Role.CLIENT),
        ],
        examples=[example for tenth in rest for example in tenth] + _spoken(trained_on),
        validation=validation + _spoken(used[::5]),
        tests={
            "Held-out tenth of the written sentences (model-labelled)": test,
            "Real speech: AnnoMI's fold 1 (model-labelled)": _spoken(
                [coded for coded in annomi if coded.fold == _TEST_FOLD]
            ),
        },
        sources=[WRITTEN, f"Sentences of {ANNOMI}. Their skills are model-labelled"],
        sessions=[seen(coded) for coded in used],
        limits=["Every label is a model's. CBT's skills come mostly from written sentences."],
    )


def _spoken(sessions: Sequence[CodedSession]) -> list[Example]:
    said = (
        Passage("", sentence)
        for coded in sessions
        for turn in coded.session.turns
        for sentence in sentences(turn.text)
    )
    return [
        Example(
            passage,
            {row["task"]: several(row["labels"])},
            share=1.0 if row["labels"] else _UNREMARKABLE_SHARE,
        )
        for passage, row in labelled(said, "annomi_sentence_labels.tsv").items()
    ]
