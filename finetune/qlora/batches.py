"""Every batch of a run, laid out in advance from the seed, so that resuming is only skipping."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched

from ...schema.errors import InputError
from .config import Config
from .examples import Encoder, Example
from .lessons import Lessons
from .written import snippets

Batch = list[Example]
_LOOKAHEAD = 16
_MOST_SHIFT_TURNS = 8


@dataclass
class Schedule:
    batches: list[Batch]
    steps: int
    epoch: list[Example]
    """The examples of the first epoch."""
    batches_an_epoch: int

    @property
    def mean_weight(self) -> float:
        """Of a batch. Every loss is divided by this, so a target counts the same in any batch."""
        weight = sum(target.weight for example in self.epoch for target in example.targets)
        return weight / self.batches_an_epoch


def plan_batches(lessons: Lessons, encoder: Encoder, config: Config, processes: int) -> Schedule:
    each_step = config.accumulate * processes
    epochs = _epochs(lessons, encoder, config)
    first = next(epochs)
    if not first:
        raise InputError(
            f"--data gives nothing to learn for the tasks {', '.join(config.tasks)}. "
            "Add labelled sessions, or allow weak_labels and composed_reports."
        )
    batches = pack(first, config)
    batches_an_epoch = len(batches)
    if config.max_steps is None:
        for examples in itertools.islice(epochs, config.epochs - 1):
            batches += pack(examples, config)
    steps = config.max_steps or math.ceil(len(batches) / each_step)
    while len(batches) < steps * each_step:
        batches += pack(next(epochs), config)
    return Schedule(batches[: steps * each_step], steps, first, batches_an_epoch)


def _epochs(lessons: Lessons, encoder: Encoder, config: Config) -> Iterator[list[Example]]:
    """Each epoch cuts the windows at other turns, and draws the next of the written snippets."""
    answers = [encoder.answer(exchange) for exchange in lessons.exchanges]
    wanted = config.written_snippets if config.written and "code" in config.tasks else 0
    written = snippets(wanted, config.seed)
    for epoch in itertools.count():
        chance = random.Random(f"{config.seed}/{epoch}")
        examples = [*answers, *encoder.windows(next(written))]
        for dialogue in lessons.dialogues:
            shifts = epoch and len(dialogue.lines) > 2 * _MOST_SHIFT_TURNS
            examples += encoder.windows(dialogue, chance.randrange(_MOST_SHIFT_TURNS) * shifts)
        chance.shuffle(examples)
        yield examples


def pack(examples: Sequence[Example], config: Config) -> list[Batch]:
    """Whole examples, nearly in the order given. One that overfills a batch has it to itself."""
    if size := config.batch_size:
        return list(map(list, batched(examples, size, strict=False)))
    batches: list[Batch] = []
    for example in examples:
        room = config.batch_tokens - len(example.ids)
        if home := next((one for one in batches[-_LOOKAHEAD:] if tokens_in(one) <= room), None):
            home.append(example)
        else:
            batches.append([example])
    return batches


def tokens_in(examples: Sequence[Example]) -> int:
    return sum(len(example.ids) for example in examples)


def targets_in(examples: Sequence[Example]) -> int:
    return sum(len(example.targets) for example in examples)
