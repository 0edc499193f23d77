"""Distillation: a larger model learns the labels first, and a small one learns its answers."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from ...schema.specialist import Head
from ...specialists.encoder import TOKENIZER
from ...specialists.windows import (
    Passage,
    cut_windows,
    group_by_length,
    load_tokenizer,
    per_passage,
)
from .export import export_tokenizer
from .network import Network
from .recipe import Example, Recipe
from .trainer import fit

_ANSWERS = "answers.npy"
_BATCH_TOKENS = 16_384


def teachers_answers(
    examples: Sequence[Example],
    asked: Sequence[Passage],
    heads: list[Head],
    recipe: Recipe,
    folder: Path,
) -> np.ndarray:
    """Logits for `asked`, from a model that learns `examples`. `folder` keeps the progress."""
    if not (folder / _ANSWERS).exists():
        export_tokenizer(recipe.encoder, folder)
        tokenizer = load_tokenizer(folder / TOKENIZER)
        teacher = fit(examples, heads, recipe, tokenizer, folder)
        np.save(partial := folder / "partial.npy", answers(teacher, tokenizer, asked))
        partial.replace(folder / _ANSWERS)
    return np.load(folder / _ANSWERS)


@torch.inference_mode()
def answers(network: Network, tokenizer: Tokenizer, passages: Sequence[Passage]) -> np.ndarray:
    batches = list(group_by_length(cut_windows(tokenizer, passages), _BATCH_TOKENS))
    network.eval()
    return per_passage(batches, [network(batch).cpu().numpy() for batch in batches])
