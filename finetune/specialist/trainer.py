"""The training loop: low-rank updates to a frozen encoder, and the heads."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from rich.progress import track
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from ...schema.errors import PreceptorError
from ...schema.specialist import Head
from ...schema.text import unpunctuated
from ...specialists.model import HEADS, UPDATE
from ...specialists.windows import Passage, Window, cut_windows, group_by_length, pad
from .export import load_encoder, to_onnx, token_states
from .heads import ARCHITECTURES
from .losses import best_constant, criterion, targets
from .recipe import Example, Recipe

_WARM_UP_SHARE = 0.06
_SHUFFLE_POOL = 1500
_CHECKPOINT_STEPS = 100
_LEARNED = "learned.pt"


class LowRank(nn.Module):
    """LoRA: the frozen layer plus `up @ down`."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        flat = inputs.flatten(end_dim=-2)
        outputs = torch.addmm(self.layer(flat), flat @ self.down.T, self.up.T)
        return outputs.unflatten(0, inputs.shape[:-1])


class Network(nn.Module):
    def __init__(self, recipe: Recipe, labels: int) -> None:
        super().__init__()
        self.model: Any = load_encoder(recipe.encoder, recipe.layers).requires_grad_(False)
        for name, layer in list(self.model.named_modules()):
            depth = next((int(part) for part in name.split(".") if part.isdigit()), 0)
            if isinstance(layer, nn.Linear) and depth >= recipe.frozen_layers:
                self.model.set_submodule(name, LowRank(layer, recipe.rank))
            elif isinstance(layer, nn.Dropout):
                layer.p = 0.0  # a quarter of a CPU's time, and a low rank already regularises
        self.head = ARCHITECTURES[recipe.architecture](self.model.config.hidden_size, labels)

    def forward(self, inputs: dict[str, Tensor], focus: Tensor) -> Tensor:
        return self.head(token_states(self.model, **inputs).float(), focus).float()

    def learned(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def save(self, folder: Path) -> None:
        self.cpu()
        torch.save(self.learned(), folder / _LEARNED)
        update = {
            name: value.detach().half().numpy()
            for name, value in self.learned().items()
            if name.startswith("model.")
        }
        save_file(update, folder / UPDATE)
        states = torch.zeros(3, 7, self.model.config.hidden_size)
        graph = to_onnx(self.head, {"states": states, "focus": torch.ones(3, 7)})
        (folder / HEADS).write_bytes(graph.SerializeToString())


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
        batches = [
            batch
            for start in range(0, len(windows), _SHUFFLE_POOL)
            for batch in group_by_length(
                windows[start : start + _SHUFFLE_POOL], recipe.batch_tokens
            )
        ]
        chance.shuffle(batches)
        plan += batches
    return plan


def _device() -> tuple[torch.device, bool]:
    """Where to train, and whether it multiplies bfloat16 in hardware."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.cuda.get_device_capability() >= (8, 0)
    return torch.device("cpu"), torch.cpu._is_avx512_bf16_supported()


def fit(
    examples: Sequence[Example],
    heads: list[Head],
    recipe: Recipe,
    tokenizer: Tokenizer,
    folder: Path,
    start: Path | None = None,
) -> None:
    """Train, from `folder`'s checkpoint if it has one, and save the weights there.

    `start` is the folder of an earlier fit to go on from.
    """
    torch.manual_seed(recipe.seed)
    sizes = [len(head.labels) for head in heads]
    device, bfloat16 = _device()
    network = Network(recipe, sum(sizes)).to(device).train()
    optimiser = torch.optim.AdamW(network.learned().values(), weight_decay=0.01, fused=True)
    if bfloat16:
        for frozen in network.model.modules():
            if isinstance(frozen, nn.Linear):
                frozen.bfloat16()
    plan = plan_batches(examples, recipe, tokenizer)
    # One divisor for the whole run: batches of short texts hold more examples, not lighter ones.
    per_batch = sum(map(len, plan)) / len(plan)
    weights = np.array([example.weight for example in examples], dtype=np.float32) / per_batch
    goals = [targets(head, examples) for head in heads]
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
        return torch.from_numpy(array).to(device)

    def batch_loss(batch: list[Window]) -> Tensor:
        inputs, focus = pad(batch)
        with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
            logits = network({name: tensor(ids) for name, ids in inputs.items()}, tensor(focus))
        at = [window.passage for window in batch]
        parts = zip(criteria, logits.split(sizes, dim=1), goals, strict=True)
        return torch.stack(
            [
                loss(part, tensor(rows[at])) @ tensor(known[at] * weights[at])
                for loss, part, (rows, known) in parts
            ]
        ).sum()

    if start:
        network.load_state_dict(torch.load(start / _LEARNED), strict=False)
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
    network.save(folder)
    checkpoint.unlink(missing_ok=True)
