"""What the model is taught, in words: before any tokenizer is involved."""

from typing import Literal

from ...schema.adapter import Question
from ...schema.base import Record
from ...schema.session import Turn

Origin = Literal[
    "coded sessions",
    "unlabelled sessions",
    "written dialogues",
    "written snippets",
    "written feedback",
    "teacher's reports",
    "composed reports",
    "Alpaca records",
]
PROVENANCE: dict[Origin, str] = {
    "coded sessions": "people's labels, and weak ones where they gave none",
    "unlabelled sessions": "weak labels, from rules and specialists",
    "written dialogues": "model-written and model-labelled",
    "written snippets": "model-written and model-labelled",
    "written feedback": "model-written",
    "teacher's reports": "model-written, checked by code",
    "composed reports": "weak targets, from templates",
    "Alpaca records": "as supplied",
}


class Line(Record):
    turn: Turn
    cue: str = ""
    labels: dict[Question, str] = {}
    weak: dict[Question, str] = {}
    """From rules and specialists. They count for less, and never over `labels`."""


class Dialogue(Record):
    """For the task "code"."""

    origin: Origin
    lines: list[Line]


class Exchange(Record):
    """For the task "report", or any other that the user's Alpaca records hold."""

    origin: Origin
    name: str
    """A session's id, or a file and line, for messages."""
    session_id: str | None = None
    client_id: str | None = None
    instruction: str
    input: str
    output: str


class Lessons(Record):
    dialogues: list[Dialogue] = []
    exchanges: list[Exchange] = []


class Material(Record):
    train: Lessons = Lessons()
    validation: Lessons = Lessons()
    notices: list[str] = []
