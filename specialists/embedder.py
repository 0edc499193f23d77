"""Sentence embeddings from the bundled encoder, which is a sentence-transformers model."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from .encoder import TENSORS, WEIGHTS, Encoder, merged
from .windows import Passage, Window

DIMENSIONS = 384


@cache
def _encoder() -> Encoder:
    return Encoder(WEIGHTS, merged(load_file(WEIGHTS / TENSORS), {}))


def _mean_state(states: np.ndarray, focus: np.ndarray, _: list[Window]) -> np.ndarray:
    focus = focus.copy()
    focus[:, 0] = 1  # sentence-transformers pools the opening token too
    return np.einsum("btd,bt->bd", states, focus) / focus.sum(axis=1, keepdims=True)


def embed(texts: Sequence[str]) -> np.ndarray:
    """A row of length 1 for each text, however long the text is."""
    if not texts:
        return np.zeros((0, DIMENSIONS), dtype=np.float32)
    vectors = _encoder().read([Passage("", text) for text in texts], _mean_state)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
