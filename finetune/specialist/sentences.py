"""Model-written sentences, with their codes and skills."""

from ...specialists.windows import Passage
from .recipe import Example
from .written import read_written, several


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
