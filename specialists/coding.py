"""Coding a session's turns and sentences with the bundled specialists and the user's own."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..schema.errors import SettingsError
from ..schema.labels import Role
from ..schema.session import Sentence, Turn
from ..schema.specialist import Head
from ..schema.text import is_backchannel, sentences
from .large import pooled, with_large
from .model import ByTask, Specialist, present, to_code
from .passages import turn_passage
from .second_look import revised
from .windows import Passage

_BUNDLED = ("conversation", "sentences")
_SKILL_TASKS = ("skills", "stances")
_SURE_FROM, _TRUST = 0.7, 0.5


class Coder:
    """A user's specialist replaces the bundled one's answer to a task of the same name."""

    def __init__(self, extra: Sequence[Path] = ()) -> None:
        self.specialists = [*map(with_large, _BUNDLED), *map(Specialist, extra)]
        for specialist in self.specialists:
            if specialist.card.unit == "risk":
                raise SettingsError(f"{specialist.folder}: a risk model is not a --specialist.")

    def knows(self, language: str) -> bool:
        return any(language in one.card.languages for one in self.specialists)

    def code(self, turns: Sequence[Turn], language: str = "en") -> list[Turn]:
        """Copies of `turns`, with `codes`, `tags` and `sentences`."""
        coded = [
            turn.model_copy(
                update={
                    "codes": {},
                    "tags": {},
                    "sentences": [Sentence(text=text) for text in sentences(turn.text)],
                }
            )
            for turn in turns
        ]
        for specialist in self.specialists:
            if language in specialist.card.languages:
                code = code_turns if specialist.card.unit == "turn" else _code_sentences
                code(specialist, coded)
        return coded


def code_turns(specialist: Specialist, turns: Sequence[Turn]) -> None:
    """Fill `codes` and `tags`; and, for counts by sentence, those of a therapist's sentences."""
    places = [at for at, turn in enumerate(turns) if _is_for(specialist, turn)]
    by_sentence = [
        turn for turn in turns if turn.role is Role.THERAPIST and "behaviour" in specialist.heads
    ]
    parts = [part for turn in by_sentence if len(turn.sentences) > 1 for part in turn.sentences]
    tables = specialist.probabilities(
        [*(turn_passage(turns, at) for at in places), *(Passage("", part.text) for part in parts)]
    )
    by_turn = {}
    for task, head in specialist.heads.items():
        table = np.zeros((len(turns), len(head.labels)))
        table[places] = tables[task][: len(places)]
        by_turn[task] = revised(head, turns, table)
    if large := specialist.large:
        doubtful = unsure(turns, by_turn)
        second = large.probabilities([turn_passage(turns, at) for at in doubtful])
        weigh_in(by_turn, doubtful, second)
    for task, head in specialist.heads.items():
        for turn, chances in zip(turns, by_turn[task], strict=True):
            if head.role in (None, turn.role) and head.multi_label:
                turn.tags[task] = present(head, chances)
            elif head.role in (None, turn.role):
                turn.codes[task] = to_code(head, chances)
        if head.role in (None, Role.THERAPIST) and not head.multi_label:
            for part, chances in zip(parts, tables[task][len(places) :], strict=True):
                part.codes[task] = to_code(head, chances)
    for target in (*turns, *parts):
        drop_idle_subtypes(target)
    for turn in by_sentence:
        if len(turn.sentences) == 1:
            turn.sentences[0].codes = dict(turn.codes)


def unsure(turns: Sequence[Turn], tables: ByTask) -> list[int]:
    """The therapist's turns whose behaviour is worth the large specialist's time."""
    is_sure = tables["behaviour"].max(axis=1) >= _SURE_FROM
    return [at for at, turn in enumerate(turns) if turn.role is Role.THERAPIST and not is_sure[at]]


def weigh_in(tables: ByTask, rows: list[int], second: ByTask) -> None:
    """Pool a second opinion on some `rows` into `tables`."""
    for task, opinion in second.items():
        tables[task][rows] = pooled(tables[task][rows], opinion, _TRUST)


def drop_idle_subtypes(target: Turn | Sentence) -> None:
    """Only a question is open or closed, and only a reflection simple or complex."""
    if behaviour := target.codes.get("behaviour"):
        for subtype in {"question", "reflection"} - {behaviour.label}:
            target.codes.pop(subtype, None)


def _code_sentences(specialist: Specialist, turns: Sequence[Turn]) -> None:
    asked = [
        (turn, sentence)
        for turn in turns
        if _is_for(specialist, turn)
        for sentence in turn.sentences
    ]
    passages = [Passage("", sentence.text) for _, sentence in asked]
    for row, head, chances in _answers(specialist, passages):
        turn, sentence = asked[row]
        if head.role not in (None, turn.role):
            continue
        if head.task == "emotions":
            sentence.emotions = dict(zip(head.labels, chances.round(3).tolist(), strict=True))
            sentence.felt = list(present(head, chances))
        elif head.task in _SKILL_TASKS and not is_backchannel(sentence.text):
            sentence.skills = present(head, chances)


def _is_for(specialist: Specialist, turn: Turn) -> bool:
    return any(head.role in (None, turn.role) for head in specialist.card.heads)


def _answers(
    specialist: Specialist, passages: Sequence[Passage]
) -> Iterator[tuple[int, Head, np.ndarray]]:
    for task, table in specialist.probabilities(passages).items():
        for row, chances in enumerate(table):
            yield row, specialist.heads[task], chances
