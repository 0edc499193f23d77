"""The large specialists, which reread what the small ones suspect or are unsure of.

Only their low-rank updates ship. The encoder is downloaded once, and kept in its 8-bit form.
"""

import logging
import shutil
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from huggingface_hub import constants
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from ..schema.hub import is_cached, locate
from .encoder import GRAPH, TENSORS, TOKENIZER, WEIGHTS, Encoder, Tensors, merged
from .model import UPDATE, Specialist, bundled
from .quantise import pack

LARGE_ENCODER = "FacebookAI/roberta-large"
LARGE_GRAPH = WEIGHTS / "large.onnx"
WITHOUT_LARGE = (
    "The large model could not be fetched or stored, so only the small ones were used. They miss "
    "more and raise more false alarms. Run `preceptor doctor --download large`, and review again."
)
_FILES = ("config.json", "model.safetensors", TOKENIZER)


class LargeSpecialist(Specialist):
    @property
    def home(self) -> Path:
        return Path(constants.HF_ASSETS_CACHE, "preceptor", f"{self.card.name}-{self.card.digest}")

    @property
    def is_prepared(self) -> bool:
        return (self.home / TENSORS).exists()

    def _load(self) -> Encoder:
        return Encoder(self.home)

    def prepare(self) -> None:
        """Fill `home`. The tensors come last, and appear whole or not at all."""
        if self.is_prepared:
            return
        source = _download()
        self.home.mkdir(parents=True, exist_ok=True)
        with FileLock(self.home / "lock"):
            if not self.is_prepared:
                shutil.copyfile(LARGE_GRAPH, self.home / GRAPH)
                shutil.copyfile(source / TOKENIZER, self.home / TOKENIZER)
                tensors = merged(_packed(source), load_file(self.folder / UPDATE))
                save_file(tensors, self.home / "partial")
                (self.home / "partial").chmod(0o644)
                (self.home / "partial").replace(self.home / TENSORS)


def with_large(name: str) -> Specialist:
    """A bundled specialist, with its large one if it has one and the encoder can be had."""
    return Specialist(bundled(name), _available().get(name))


@cache
def _available() -> dict[str, LargeSpecialist]:
    try:
        return prepare_large()
    except Exception as error:  # whatever the cause, the small ones must still screen for risk
        logging.getLogger(__name__).warning("%s (%s)", WITHOUT_LARGE, type(error).__name__)
        return {}


def prepare_large() -> dict[str, LargeSpecialist]:
    """By the name of the small one that each serves."""
    found = _bundled()
    for specialist in found.values():
        specialist.prepare()
    return found


def has_large() -> bool:
    """Whether they would run with no connection."""
    return is_cached(LARGE_ENCODER) or all(one.is_prepared for one in _bundled().values())


def _bundled() -> dict[str, LargeSpecialist]:
    return {name: LargeSpecialist(bundled(f"{name}-large")) for name in ("risk", "conversation")}


def pooled(small: np.ndarray, large: np.ndarray, trust: float) -> np.ndarray:
    """The geometric mean of two tables of probabilities, with `trust` as the weight of `large`."""
    product = small.clip(1e-4) ** (1 - trust) * large.clip(1e-4) ** trust
    return product / product.sum(axis=-1, keepdims=True)


def _download() -> Path:
    from huggingface_hub import snapshot_download

    if (cached := locate(LARGE_ENCODER)) != LARGE_ENCODER:
        return Path(cached)
    return Path(snapshot_download(LARGE_ENCODER, allow_patterns=list(_FILES)))


def _packed(source: Path) -> Tensors:
    """The tensors that the graph names, from the published weights."""
    import onnx

    graph = onnx.load(LARGE_GRAPH, load_external_data=False).graph
    tensors: Tensors = {}
    with safe_open(source / "model.safetensors", "numpy") as published:
        for name in (tensor.name for tensor in graph.initializer if tensor.external_data):
            layer, _, part = name.rpartition(".")
            theirs = layer.replace("model.", "roberta.", 1)
            if part == "codes":
                weight = published.get_tensor(f"{theirs}.weight")
                packed = pack(weight, is_embedding="embeddings" in layer)
                tensors[name], tensors[f"{layer}.scales"] = packed
            elif part != "scales":
                tensors[name] = published.get_tensor(f"{theirs}.{part}")
    return tensors
