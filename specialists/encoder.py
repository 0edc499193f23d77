"""An 8-bit text encoder on ONNX Runtime, with a specialist's low-rank update merged in."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
import onnxruntime as ort

from ..schema.cores import cores
from .quantise import quantise
from .windows import Passage, Window, cut_windows, group_by_length, load_tokenizer, pad, per_passage

WEIGHTS = Path(__file__).parent / "weights"
BUNDLED_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
ENCODER_FILES = GRAPH, TENSORS, TOKENIZER = "encoder.onnx", "encoder.safetensors", "tokenizer.json"
_BATCH_TOKENS = 256
_LARGEST_CODE = 64
"""Without VNNI, x86's fastest kernel adds two products in 16 bits: 2 * 255 * 64 just fits."""

Tensors = dict[str, np.ndarray]
Readout = Callable[[np.ndarray, np.ndarray, list[Window]], np.ndarray]
"""From a batch's token states, focus and windows to one row for each window."""


def open_graph(path: Path, tensors: Tensors | None = None) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1  # whole batches in parallel beat threads within a batch
    options.log_severity_level = 3
    if tensors:
        values = [ort.OrtValue.ortvalue_from_numpy(tensor) for tensor in tensors.values()]
        options.add_external_initializers(list(tensors), values)
    # The fused layer norm is several times slower than its parts.
    return ort.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(cores())


def merged(tensors: Tensors, update: Tensors) -> Tensors:
    """The tensors to run. The product of `update`'s `<layer>.down` and `.up` joins that layer."""

    def merge(layer: str) -> Tensors:
        weight = tensors[f"{layer}.codes"] * tensors[f"{layer}.scales"]
        if f"{layer}.up" in update:
            down, up = (update[f"{layer}.{half}"].astype(np.float32) for half in ("down", "up"))
            weight += down.T @ up.T
        codes, (scales,) = quantise(weight, axis=0, largest=_LARGEST_CODE)
        return {f"{layer}.codes": codes, f"{layer}.scales": scales}

    linear = [  # an embedding's scales are a column
        name.removesuffix(".scales")
        for name, tensor in tensors.items()
        if name.endswith(".scales") and tensor.ndim == 1
    ]
    return dict(ChainMap(*_workers().map(merge, linear), tensors))


class Encoder:
    def __init__(self, folder: Path, tensors: Tensors | None = None) -> None:
        """Without `tensors`, the graph maps its own from a file beside it."""
        self._graph = open_graph(folder / GRAPH, tensors)
        self._inputs = [entry.name for entry in self._graph.get_inputs()]
        self._tokenizer = load_tokenizer(folder / TOKENIZER)

    def read(self, passages: Sequence[Passage], readout: Readout) -> np.ndarray:
        """One row for each passage."""

        def run(batch: list[Window]) -> np.ndarray:
            inputs, focus = pad(batch)
            states = self._graph.run(None, {name: inputs[name] for name in self._inputs})[0]
            return readout(cast(np.ndarray, states), focus, batch)

        batches = list(group_by_length(cut_windows(self._tokenizer, passages), _BATCH_TOKENS))
        return per_passage(batches, list(_workers().map(run, batches)))
