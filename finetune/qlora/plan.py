"""What a run will take, for `--dry-run` and for the model card."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

from ...schema.settings import DEFAULT_MODEL
from .batches import Schedule, targets_in, tokens_in
from .config import Config
from .examples import Example
from .lessons import PROVENANCE, Origin
from .memory import GIB, T4_GIB, Footprint, memory_budget
from .model import compute_dtype


class Share(NamedTuple):
    origin: Origin
    examples: int
    tokens: int
    targets: int
    weak_targets: int


@dataclass(frozen=True)
class Plan:
    shares: list[Share]
    """Of one epoch."""
    steps: int
    tokens: int
    longest_example: int
    device: str
    peak_gib: float
    budget_gib: float
    recomputed: int
    """The most layers that any batch computes twice."""
    advice: str | None
    """What to change, if it will not fit."""

    def lines(self) -> list[str]:
        shares = [
            f"  {one.origin}: {one.examples:,} examples, {one.tokens:,} tokens, {one.targets:,} "
            f"targets" + (f" ({one.weak_targets:,} weak)" if one.weak_targets else "")
            for one in self.shares
        ]
        return [
            "Each epoch:",
            *shares,
            f"In all: {self.steps:,} steps, {self.tokens:,} tokens; "
            f"the longest example has {self.longest_example:,}.",
            f"Expected peak memory: {self.peak_gib:.1f} of {self.budget_gib:.1f} GiB on "
            f"{self.device}, recomputing at most {self.recomputed} layers.",
        ]


def make_plan(schedule: Schedule, config: Config, processes: int = 1, dry: bool = False) -> Plan:
    """A dry run of the default model on a machine with no GPU is a plan for a T4."""
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "the CPU"
    if dry and not torch.cuda.is_available() and config.model == DEFAULT_MODEL:
        as_t4 = {"precision": "float16", "memory_gib": config.memory_gib or T4_GIB}
        device, config = "a T4", config.model_copy(update=as_t4)
    budget = memory_budget(config, processes)
    sizes = {(tokens_in(batch), targets_in(batch)) for batch in schedule.batches}
    peak, recomputed = _peak(config, sizes, budget)
    return Plan(
        shares=_shares(schedule.epoch),
        steps=schedule.steps,
        tokens=sum(map(tokens_in, schedule.batches)),
        longest_example=max(len(example.ids) for example in schedule.epoch),
        device=device,
        peak_gib=peak / GIB,
        budget_gib=budget / GIB,
        recomputed=recomputed,
        advice=_advice(schedule, config, budget) if peak > budget else None,
    )


def _peak(config: Config, sizes: set[tuple[int, int]], budget: int) -> tuple[int, int]:
    footprint = Footprint.of(config, compute_dtype(config))
    counts = {size: footprint.fewest_recomputed(*size, budget) for size in sizes}
    return max(footprint.peak(*size, n) for size, n in counts.items()), max(counts.values())


def _advice(schedule: Schedule, config: Config, budget: int) -> str:
    """The changes that lose least come first, and only as many as it takes."""
    singly = {(len(example.ids), len(example.targets)) for example in schedule.epoch}
    changes = {"batch_size": 1, "four_bit": True, "optimizer": "paged_adamw_8bit"}
    made: dict[str, object] = {}
    for name, value in (*changes.items(), *(("rank", r) for r in (16, 8) if r < config.rank)):
        if getattr(config, name) != value:
            made[name] = value
            if _peak(config.model_copy(update=made), singly, budget)[0] <= budget:
                settings = (f"{name}: {str(value).lower()}" for name, value in made.items())
                return f"It will not fit. Set {', '.join(settings)}."
    return "It will not fit. Shorten the longest examples, or choose a smaller --model."


def _shares(examples: Sequence[Example]) -> list[Share]:
    shares = []
    for origin in PROVENANCE:
        if own := [example for example in examples if example.origin == origin]:
            weak = sum(target.weak for example in own for target in example.targets)
            shares.append(Share(origin, len(own), tokens_in(own), targets_in(own), weak))
    return shares
