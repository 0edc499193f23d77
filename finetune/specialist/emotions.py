"""The training set of the emotion specialist."""

from pathlib import Path

from ...schema.specialist import Head
from ...specialists.windows import Passage
from .recipe import Example, TrainingSet


def goemotions(corpora: Path) -> TrainingSet:
    folder = corpora / "goemotions"
    labels = (folder / "emotions.txt").read_text(encoding="utf-8").split()

    def split(name: str) -> list[Example]:
        lines = (folder / f"{name}.tsv").read_text(encoding="utf-8").rstrip("\n").split("\n")
        return [
            Example(Passage("", text), {"emotions": tuple(labels[int(i)] for i in ids.split(","))})
            for text, ids, _ in (line.split("\t") for line in lines)
        ]

    return TrainingSet(
        name="emotions",
        unit="sentence",
        heads=[Head(task="emotions", labels=labels, multi_label=True)],
        examples=split("train"),
        validation=split("dev"),
        tests={"GoEmotions test (people's labels)": split("test")},
        sources=["GoEmotions (Demszky et al., ACL 2020; paid raters; CC BY 4.0), training split"],
        limits=["It learned from Reddit comments, and has not been scored on therapy speech."],
    )
