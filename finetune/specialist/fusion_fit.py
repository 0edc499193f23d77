"""Training a fusion network on the states of two frozen encoders."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import track
from torch import Tensor

from ...schema.specialist import Head
from ...specialists.fusion import (
    BATCH,
    FusionCard,
    Heard,
    fused_logits,
    mixed,
    network_logits,
    new_network,
)
from ...specialists.fusion_networks import FusionNetwork
from ...specialists.model import calibrated
from .calibration import calibrate
from .card import score
from .losses import criterion, targets
from .recipe import Example, FusionRecipe

_TEXT_WEIGHTS = [step / 20 for step in range(21)]


class Part(NamedTuple):
    examples: Sequence[Example]
    heard: Heard


def fit_fusion(
    recipe: FusionRecipe, heads: list[Head], train: Part, validation: Part
) -> tuple[FusionCard, FusionNetwork]:
    """`validation` chooses the epoch and late fusion's weights, and calibrates."""
    network = _fit(recipe, heads, train, validation)
    card = FusionCard(architecture=recipe.architecture, heads=heads)
    if recipe.architecture == "late-fusion":
        logits = network_logits(network, heads, validation.heard)
        card.text_weights = {h.task: _text_weight(h, logits[h.task], validation) for h in heads}
    logits, card.heads = fused_logits(card, network, validation.heard), []
    for head in heads:
        truth, known = targets(head, validation.examples)
        card.heads.append(calibrate(head, logits[head.task][known], truth[known], recipe.balance))
    return card, network


def score_fusion(card: FusionCard, network: FusionNetwork, part: Part) -> dict[str, float]:
    logits = fused_logits(card, network, part.heard)
    chances = {head.task: calibrated(head, logits[head.task]) for head in card.heads}
    return score(card.heads, part.examples, chances)


def _text_weight(head: Head, audio_logits: np.ndarray, part: Part) -> float:
    def loss(weight: float) -> float:
        logits = mixed(head, part.heard.from_words[head.task], audio_logits, weight)
        return _plain_loss(head, logits, part.examples)

    return min(_TEXT_WEIGHTS, key=loss)


def _plain_loss(head: Head, logits: np.ndarray, examples: Sequence[Example]) -> float:
    truth, known = targets(head, examples)
    each = criterion(head, "plain", truth[known])(torch.from_numpy(logits), torch.from_numpy(truth))
    return float(each.numpy() @ known)


def _fit(recipe: FusionRecipe, heads: list[Head], train: Part, validation: Part) -> FusionNetwork:
    torch.manual_seed(recipe.seed)
    words, sounds, _ = train.heard
    network = new_network(recipe.architecture, heads, train.heard)
    network.standardise(sounds)
    optimiser = torch.optim.AdamW(network.parameters(), recipe.fusion_learning_rate, fused=True)
    goals = [targets(head, train.examples) for head in heads]
    criteria = [
        criterion(head, recipe.loss, truth[known])
        for head, (truth, known) in zip(heads, goals, strict=True)
    ]

    def batch_loss(rows: list[int]) -> Tensor:
        logits = network([words[at] for at in rows], [sounds[at] for at in rows])
        parts = zip(criteria, logits.split([len(h.labels) for h in heads], 1), goals, strict=True)
        losses = [
            (loss(part, torch.from_numpy(truth[rows])) * torch.from_numpy(known[rows])).mean()
            for loss, part, (truth, known) in parts
        ]
        return torch.stack(losses).sum()

    least, best = np.inf, network
    for _ in track(range(recipe.fusion_epochs), f"Training {recipe.architecture}", transient=True):
        network.train()
        for rows in torch.randperm(len(words)).split(BATCH):
            batch_loss(rows.tolist()).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
        logits = network_logits(network, heads, validation.heard)
        loss = sum(_plain_loss(head, logits[head.task], validation.examples) for head in heads)
        if loss < least:
            least, best = loss, copy.deepcopy(network)
    return best
