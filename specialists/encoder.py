"""An 8-bit text encoder on ONNX Runtime, with a specialist's low-rank update merged in."""

import os
from collections import ChainMap
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
import onnxruntime as ort

from .quantise import quantise
from .windows import Passage, Window, cut_windows, group_by_length, load_tokenizer, pad

WEIGHTS = Path(__file__).parent / "weights"
BUNDLED_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
ENCODER_FILES = GRAPH, TENSORS, TOKENIZER = "encoder.onnx", "encoder.safetensors", "tokenizer.json"
_BATCH_TOKENS = 256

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
    # The fastest kernel overflows on x86 processors without VNNI, which Ice Lake's set includes.
    if "AVX512_ICL" not in np.show_config("dicts")["SIMD Extensions"].get("found", ()):
        options.add_session_config_entry("session.x64quantprecision", "1")
    # The fused layer norm is several times slower than its parts.
    return ort.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1))


def merged(tensors: Tensors, update: Tensors) -> Tensors:
    """`update` holds `<layer>.down` and `<layer>.up`, whose product is added to that layer."""

    def merge(layer: str) -> Tensors:
        down, up = (update[f"{layer}.{half}"].astype(np.float32) for half in ("down", "up"))
        weight = down.T @ up.T
        weight += tensors[f"{layer}.codes"] * tensors[f"{layer}.scales"]
        codes, (scales,) = quantise(weight, axis=0)
        return {f"{layer}.codes": codes, f"{layer}.scales": scales}

    layers = {name.rpartition(".")[0] for name in update}
    return dict(ChainMap(*_workers().map(merge, layers), tensors))


class Encoder:
    def __init__(self, folder: Path, tensors: Tensors | None = None) -> None:
        """Without `tensors`, the graph maps its own from a file beside it."""
        self._graph = open_graph(folder / GRAPH, tensors)
        self._inputs = [entry.name for entry in self._graph.get_inputs()]
        self._tokenizer = load_tokenizer(folder / TOKENIZER)

    def read(self, passages: Sequence[Passage], readout: Readout) -> np.ndarray:
        """One row for each passage: the mean of its windows' readouts, weighted by their length."""

        def run(batch: list[Window]) -> tuple[list[int], np.ndarray, np.ndarray]:
            inputs, focus = pad(batch)
            states = self._graph.run(None, {name: inputs[name] for name in self._inputs})[0]
            rows = readout(cast(np.ndarray, states), focus, batch)
            return [window.passage for window in batch], rows, focus.sum(axis=1, keepdims=True)

        batches = group_by_length(cut_windows(self._tokenizer, passages), _BATCH_TOKENS)
        owners, rows, lengths = map(np.concatenate, zip(*_workers().map(run, batches), strict=True))
        sums = np.zeros((len(passages), rows.shape[1]), dtype=np.float32)
        np.add.at(sums, owners, rows * lengths)
        return sums / np.bincount(owners, lengths[:, 0]).astype(np.float32)[:, None]
