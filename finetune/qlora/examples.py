"""From lessons to tokens with weighted targets, by the prompt code that serving uses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...schema.adapter import Question
from ...schema.errors import InputError
from ...schema.prompts import Marker, Window
from ...serialize import report_task
from ...serialize.code_task import CodeTask
from ...serialize.tokens import PromptTokenizer, as_data
from .config import Config
from .lessons import Dialogue, Exchange, Lessons, Line, Origin

TECHNIQUES: tuple[Question, ...] = ("behaviour", "talk")
_MOST_BALANCING = 3.0


class Target(NamedTuple):
    position: int
    """The logits here should predict `token`."""
    token: int
    weight: float
    marker: Marker | None = None
    weak: bool = False


@dataclass
class Example:
    origin: Origin
    ids: list[int]
    targets: list[Target] = field(default_factory=list)


class Encoder:
    def __init__(self, tokenizer: PromptTokenizer, config: Config, train: Lessons) -> None:
        self._tokenizer, self._config = tokenizer, config
        self._code_task = CodeTask(tokenizer, config.window_tokens)
        self._balance = _balancing_weights(train.dialogues, config.balance)

    def encode(self, lessons: Lessons) -> list[Example]:
        windows = [example for dialogue in lessons.dialogues for example in self.windows(dialogue)]
        return windows + [self.answer(exchange) for exchange in lessons.exchanges]

    def windows(self, dialogue: Dialogue, first: int = 0) -> Iterator[Example]:
        """With `first` set, the opening window ends before that turn, which moves all the rest."""
        lines = dialogue.lines
        for window in (*self._windows(lines[:first]), *self._windows(lines, first)):
            found = (self._target(marker, lines[marker.turn]) for marker in window.markers)
            if targets := [target for target in found if target]:
                yield Example(dialogue.origin, window.ids[: targets[-1].position + 1], targets)

    def answer(self, exchange: Exchange) -> Example:
        prompt = self._tokenizer.prompt(as_data(exchange.instruction), exchange.input)
        answer = report_task.answer_ids(self._tokenizer, exchange.output)
        length, limit = len(prompt) + len(answer), self._config.max_example_tokens
        if length > limit:
            raise InputError(
                f"{exchange.name}: the example has {length:,} tokens, and the limit is {limit:,}. "
                "Shorten it, or raise max_example_tokens."
            )
        targets = [
            Target(position, token, self._config.answer_weight)
            for position, token in enumerate(answer, len(prompt) - 1)
        ]
        return Example(exchange.origin, prompt + answer[:-1], targets)

    def _windows(self, lines: Sequence[Line], first: int = 0) -> list[Window]:
        turns = [line.turn.model_copy(update={"id": at}) for at, line in enumerate(lines)]
        return self._code_task.windows(turns[first:], [line.cue for line in lines[first:]])

    def _target(self, marker: Marker, line: Line) -> Target | None:
        question = marker.question
        if label := line.labels.get(question):
            weight = self._balance.get((question, label), 1.0)
            return Target(marker.position, marker.target(label), weight, marker)
        if label := line.weak.get(question):
            weight = self._config.weak_weight
            return Target(marker.position, marker.target(label), weight, marker, weak=True)
        return None


def _balancing_weights(
    dialogues: Sequence[Dialogue], power: float
) -> dict[tuple[Question, str], float]:
    """A rare technique counts for more. Rare risk does not: that would teach false alarms."""
    weights = {}
    for question in TECHNIQUES:
        lines = (line for dialogue in dialogues for line in dialogue.lines)
        counts = Counter(line.labels[question] for line in lines if question in line.labels)
        for label, count in counts.items():
            rarity = counts.total() / len(counts) / count
            weights[question, label] = min(rarity**power, _MOST_BALANCING)
    return weights
