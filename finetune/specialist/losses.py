"""Targets, and the losses for labels that are rare."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy

from ...schema.specialist import Head
from .recipe import Example, Loss

Criterion = Callable[[Tensor, Tensor], Tensor]
"""From logits and targets to one loss for each example."""


def targets(head: Head, examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """A row of targets for each example, and whether it is labelled for this head at all."""
    votes = [example.labels.get(head.task) for example in examples]
    counts = [[(vote or ()).count(label) for label in head.labels] for vote in votes]
    rows = np.array(counts, dtype=np.float32).reshape(len(examples), len(head.labels))
    if not head.multi_label:
        rows /= np.maximum(rows.sum(axis=1, keepdims=True), 1)
    return rows, np.array([vote is not None for vote in votes], dtype=bool)


def stratified_weights(positives: Tensor, total: int) -> Tensor:
    """m * sqrt(negatives / positives), where m is 2 under 1% of examples, 1.5 under 5%, else 1."""
    share = positives / total
    multiplier = torch.where(share < 0.01, 2.0, torch.where(share < 0.05, 1.5, 1.0))
    return multiplier * ((total - positives).clamp(min=1) / positives).sqrt()


def criterion(head: Head, loss: Loss, labelled: np.ndarray) -> Criterion:
    """`labelled` holds the head's training targets, from which label frequencies are taken."""
    if not head.multi_label:
        return lambda logits, target: cross_entropy(logits, target, reduction="none")
    positives, total = torch.from_numpy(labelled.sum(axis=0)).clamp(min=1), len(labelled)

    def multi_label(logits: Tensor, target: Tensor) -> Tensor:
        if loss == "logit-adjusted":  # Menon et al., 2021
            logits = logits + torch.logit(positives / total, eps=1e-6).to(logits.device)
        each = binary_loss(logits, target, reduction="none")
        if loss == "stratified":
            each = each * (1 + target * (stratified_weights(positives, total).to(each.device) - 1))
        elif loss == "focal":  # Lin et al., 2017, with gamma 2
            each = each * (1 - torch.exp(-each)) ** 2
        elif loss == "class-balanced":  # Cui et al., 2019, with beta 0.999
            weights = 1 / (1 - 0.999**positives)
            each = each * (weights / weights.mean()).to(each.device)
        return each.sum(dim=1) / len(head.labels) ** 0.5

    return multi_label


@torch.enable_grad()
def best_constant(loss: Criterion, labelled: np.ndarray) -> Tensor:
    """The logits to start from. From zero, the encoder would learn the rarity of labels alone."""
    logits = torch.zeros(labelled.shape[1], requires_grad=True)
    optimiser, truth = torch.optim.Rprop([logits], lr=0.1), torch.from_numpy(labelled)
    for _ in range(30 if len(truth) else 0):
        optimiser.zero_grad()
        loss(logits.expand_as(truth), truth).mean().backward()
        optimiser.step()
    return logits.detach().clamp(-6, 6)
