"""The large specialists, which reread what the small ones suspect or are unsure of.

Only their low-rank updates ship. The encoder is downloaded once, and kept in its 8-bit form.
"""

import logging
import shutil
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from huggingface_hub import constants
from safetensors import safe_open
from safetensors.numpy import load_file

from ..schema.hub import is_cached, locate
from .encoder import GRAPH, TOKENIZER, WEIGHTS, Encoder, Tensors, merged
from .model import UPDATE, Specialist, bundled
from .quantise import pack

LARGE_ENCODER = "FacebookAI/roberta-large"
LARGE_GRAPH = WEIGHTS / "large.onnx"
WITHOUT_LARGE = (
    "The large model could not be fetched or stored, so only the small ones were used. They miss "
    "more and raise more false alarms. Run `preceptor doctor --download large`, and review again."
)
_MAPPED = "tensors.data"
_FILES = ("config.json", "model.safetensors", TOKENIZER)


class LargeSpecialist(Specialist):
    @property
    def home(self) -> Path:
        return Path(constants.HF_ASSETS_CACHE, "preceptor", f"{self.card.name}-{self.card.digest}")

    @property
    def is_prepared(self) -> bool:
        return all((self.home / name).exists() for name in (GRAPH, _MAPPED))

    def _load(self) -> Encoder:
        return Encoder(self.home)

    def prepare(self) -> None:
        """Fill `home`. The graph comes last, and appears whole or not at all."""
        if self.is_prepared:
            return
        source = _download()
        self.home.mkdir(parents=True, exist_ok=True)
        with FileLock(self.home / "lock"):
            if not self.is_prepared:
                (self.home / GRAPH).unlink(missing_ok=True)
                shutil.copyfile(source / TOKENIZER, self.home / TOKENIZER)
                graph = _write_tensors(source, load_file(self.folder / UPDATE), self.home)
                (self.home / "partial").write_bytes(graph)
                (self.home / "partial").replace(self.home / GRAPH)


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


def _write_tensors(source: Path, update: Tensors, home: Path) -> bytes:
    """Write the updated tensors as ONNX Runtime can map them, and give the graph that does so."""
    import onnx

    model = onnx.load(LARGE_GRAPH, load_external_data=False)
    wanted = {tensor.name: tensor for tensor in model.graph.initializer if tensor.external_data}
    with (home / _MAPPED).open("wb") as file:
        for name, values in merged(_packed(source, wanted), update).items():
            place = {"location": _MAPPED, "offset": file.tell(), "length": values.nbytes}
            del wanted[name].external_data[:]
            for key, value in place.items():
                wanted[name].external_data.add(key=key, value=str(value))
            file.write(values.tobytes())
    return model.SerializeToString()


def _packed(source: Path, names: Iterable[str]) -> Tensors:
    """The graph's tensors, from the published weights."""
    tensors: Tensors = {}
    with safe_open(source / "model.safetensors", "numpy") as published:
        for name in names:
            layer, _, part = name.rpartition(".")
            theirs = layer.replace("model.", "roberta.", 1)
            if part == "codes":
                weight = published.get_tensor(f"{theirs}.weight")
                packed = pack(weight, is_embedding="embeddings" in layer)
                tensors[name], tensors[f"{layer}.scales"] = packed
            elif part != "scales":
                tensors[name] = published.get_tensor(f"{theirs}.{part}")
    return tensors
