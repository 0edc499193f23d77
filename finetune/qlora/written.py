"""Model-written lessons on what AnnoMI lacks: risk, ruptures, CBT, and voice and face cues."""

import itertools
import json
import random
from collections.abc import Iterator, Mapping
from typing import Any

from ...schema.adapter import Question
from ...schema.labels import Behaviour, Level, RiskKind, Role, Skill, Stance
from ...schema.session import Turn
from ...serialize.cues import describe
from ..specialist.written import FOLDER, read_written, several
from .lessons import Dialogue, Line

Snippet = list[Line]
_ALLIANCE = {
    Skill.REPAIR: "repair",
    Stance.COMPLAINT: "rupture",
    Stance.WITHDRAWAL: "rupture",
    Skill.EMPATHETIC: "empathy",
    Skill.VALIDATING: "empathy",
    Skill.COLLABORATION: "collaboration",
    Skill.GOAL: "collaboration",
    Stance.AGREEMENT: "collaboration",
}


def read_records(name: str) -> list[dict[str, Any]]:
    paths = sorted(FOLDER.glob(f"{name}*.jsonl"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def dialogues() -> list[Dialogue]:
    return [_dialogue(record) for record in read_records("windows")]


def _dialogue(record: Mapping[str, Any]) -> Dialogue:
    turns = [
        Turn(
            id=at,
            speaker=one["role"],
            role=one["role"],
            text=one["text"],
            features=one.get("features"),
        )
        for at, one in enumerate(record["turns"])
    ]
    cues = describe(turns, record.get("face_scale"))
    lines = [
        Line(turn=turn, cue=cue, labels=one["labels"])
        for turn, cue, one in zip(turns, cues, record["turns"], strict=True)
    ]
    return Dialogue(origin="written dialogues", lines=lines)


def snippets(count: int, seed: int) -> Iterator[Dialogue]:
    """For each epoch, `count` sentences and exchanges in a row. None recurs until all were used."""
    pool = (
        [
            *map(_risk, read_written("risk_*.tsv")),
            *map(_therapist, read_written("therapist_sentences.tsv")),
            *map(_client, read_written("client_sentences.tsv")),
        ]
        if count
        else []
    )
    random.Random(seed).shuffle(pool)
    endless = itertools.cycle(pool)
    while True:
        lines = [line for snippet in itertools.islice(endless, count) for line in snippet]
        yield Dialogue(origin="written snippets", lines=lines)


def _risk(row: Mapping[str, str]) -> Snippet:
    """The rows name no speaker. Risk is asked of every turn, so a wrong guess does no harm."""
    roles = [Role.THERAPIST, Role.CLIENT]
    if row["act"] or row["kind"] == RiskKind.CONDUCT:
        roles.reverse()
    level = row["level"] if row["level"] in (Level.ALERT, Level.CONCERN) else "none"
    before = [_line(roles[0], row["before"], {})] if row["before"] else []
    return [*before, _line(roles[1], row["text"], {"risk": level})]


def _therapist(row: Mapping[str, str]) -> Snippet:
    behaviour = Behaviour.QUESTION if row["behaviour"] in ("open", "closed") else row["behaviour"]
    labels: dict[Question, str] = {"behaviour": behaviour, "alliance": _alliance(row)}
    return [_line(Role.THERAPIST, row["text"], labels, weak={"risk": "none"})]


def _client(row: Mapping[str, str]) -> Snippet:
    labels: dict[Question, str] = {"talk": row["talk"], "alliance": _alliance(row)}
    return [_line(Role.CLIENT, row["text"], labels, weak={"risk": "none"})]


def _alliance(row: Mapping[str, str]) -> str:
    skills = several(row["skills"])
    return next((label for skill, label in _ALLIANCE.items() if skill in skills), "neutral")


def _line(
    role: Role, text: str, labels: dict[Question, str], weak: dict[Question, str] | None = None
) -> Line:
    turn = Turn(id=0, speaker=role, role=role, text=text)
    return Line(turn=turn, labels=labels, weak=weak or {})
