"""The training loop: low-rank updates to a frozen encoder, and the heads."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from rich.progress import track
from tokenizers import Tokenizer
from torch import Tensor, nn

from ...schema.errors import PreceptorError
from ...schema.specialist import Head
from ...schema.text import unpunctuated
from ...specialists.windows import Passage, Window, cut_windows, group_by_length
from .losses import best_constant, criterion, imitation, targets
from .network import Network
from .recipe import Example, Recipe

_WARM_UP_SHARE = 0.06
_SHUFFLE_POOL = 1.5
"""Windows sorted by length together, for each token of a batch."""
_CHECKPOINT_STEPS = 100


def as_recognised(passage: Passage) -> Passage:
    """The passage in lower case without punctuation, but for the marks between speakers."""
    before = " ".join(unpunctuated(word) or word for word in passage.before.split())
    return Passage(before, unpunctuated(passage.text))


def _vary(passage: Passage, recipe: Recipe, chance: random.Random) -> Passage:
    if chance.random() < recipe.no_context_share:
        passage = passage._replace(before="")
    return as_recognised(passage) if chance.random() < recipe.unpunctuated_share else passage


def plan_batches(
    examples: Sequence[Example], recipe: Recipe, tokenizer: Tokenizer
) -> list[list[Window]]:
    """Every epoch's batches. A window's `passage` is the index of its example."""
    chance = random.Random(recipe.seed)
    plan = []
    for _ in range(recipe.epochs):
        shown = [i for i, example in enumerate(examples) if chance.random() < example.share]
        passages = [_vary(examples[i].passage, recipe, chance) for i in shown]
        windows = [w._replace(passage=shown[w.passage]) for w in cut_windows(tokenizer, passages)]
        chance.shuffle(windows)
        pool = round(_SHUFFLE_POOL * recipe.batch_tokens)
        batches = [
            batch
            for start in range(0, len(windows), pool)
            for batch in group_by_length(windows[start : start + pool], recipe.batch_tokens)
        ]
        chance.shuffle(batches)
        plan += batches
    return plan


def fit(
    examples: Sequence[Example],
    heads: list[Head],
    recipe: Recipe,
    tokenizer: Tokenizer,
    folder: Path,
    taught: np.ndarray | None = None,
) -> Network:
    """Train, from `folder`'s checkpoint if it has one. `taught` has a teacher's logits."""
    torch.manual_seed(recipe.seed)
    sizes = [len(head.labels) for head in heads]
    network = Network(recipe, sum(sizes)).train()
    optimiser = torch.optim.AdamW(network.learned().values(), weight_decay=0.01, fused=True)
    plan = plan_batches(examples, recipe, tokenizer)
    # One divisor for the whole run: batches of short texts hold more examples, not lighter ones.
    per_batch = sum(map(len, plan)) / len(plan)
    weights = np.array([example.weight for example in examples], dtype=np.float32) / per_batch
    goals = [targets(head, examples) for head in heads]
    asked = np.array([[head.task in example.labels for example in examples] for head in heads])
    criteria = [
        criterion(h, recipe.loss, rows[known])
        for h, (rows, known) in zip(heads, goals, strict=True)
    ]
    with torch.no_grad():
        network.head.get_parameter("linear.bias")[:] = torch.cat(
            [
                best_constant(c, rows[known])
                for c, (rows, known) in zip(criteria, goals, strict=True)
            ]
        )

    def tensor(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(network.device)

    def batch_loss(batch: list[Window]) -> Tensor:
        at = [window.passage for window in batch]
        parts = network(batch).split(sizes, dim=1)
        terms = [
            loss(part, tensor(rows[at])) @ tensor(known[at] * weights[at])
            for loss, part, (rows, known) in zip(criteria, parts, goals, strict=True)
        ]
        if taught is not None:
            answers, counts = tensor(taught[at]).split(sizes, 1), tensor(asked[:, at] * weights[at])
            terms += map(torch.dot, map(imitation, heads, parts, answers), counts)
        return torch.stack(terms).sum()

    checkpoint, done = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        learned, state, random_state, done = torch.load(checkpoint)
        network.load_state_dict(learned, strict=False)
        optimiser.load_state_dict(state)
        torch.set_rng_state(random_state)
    for step in track(range(done, len(plan)), f"Training {folder.name}"):
        progress = (step + 1) / (len(plan) + 1)
        slope = min(progress / _WARM_UP_SHARE, (1 - progress) / (1 - _WARM_UP_SHARE))
        optimiser.param_groups[0]["lr"] = recipe.learning_rate * slope
        batch_loss(plan[step]).backward()
        if not nn.utils.clip_grad_norm_(network.learned().values(), 1.0).isfinite():
            raise PreceptorError(f"Training diverged at step {step}. Lower the learning rate.")
        optimiser.step()
        optimiser.zero_grad()
        if (step + 1) % _CHECKPOINT_STEPS == 0:
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                (network.learned(), optimiser.state_dict(), torch.get_rng_state(), step + 1),
                partial,
            )
            partial.replace(checkpoint)
    return network
