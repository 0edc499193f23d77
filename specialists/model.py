"""A trained specialist: an encoder, its heads and their calibration."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import cast

import numpy as np
from onnxruntime import InferenceSession
from safetensors.numpy import load_file

from ..schema.errors import InputError
from ..schema.session import Code
from ..schema.specialist import Head, SpecialistCard
from .encoder import GRAPH, TENSORS, WEIGHTS, Encoder, merged, open_graph
from .windows import Passage, Window

CARD, UPDATE, HEADS = "card.json", "update.safetensors", "heads.onnx"
ByTask = dict[str, np.ndarray]


def bundled(name: str) -> Path:
    return WEIGHTS / name


def read_card(folder: Path) -> SpecialistCard:
    if not (folder / CARD).is_file():
        raise InputError(
            f"{folder}: no {CARD} here. Name a folder that `preceptor finetune specialist` wrote."
        )
    return SpecialistCard.model_validate_json((folder / CARD).read_bytes())


def calibrated(head: Head, logits: np.ndarray) -> np.ndarray:
    """Probabilities, a row for each row of `logits`."""
    logits = logits.astype(np.float64) * (head.scale or 1.0) + (head.shift or 0.0)
    if head.multi_label:
        return np.exp(-np.logaddexp(0, -logits))
    return np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


def to_code(head: Head, probabilities: np.ndarray) -> Code:
    """The decision of a single-label head."""
    chosen = head.labels[np.argmax(probabilities / (head.thresholds or 1.0))]
    rounded = dict(zip(head.labels, probabilities.round(4).tolist(), strict=True))
    return Code(label=chosen, confidence=rounded[chosen], probabilities=rounded)


def present(head: Head, probabilities: np.ndarray) -> dict[str, float]:
    """The labels of a multi-label head that pass their thresholds, the likeliest first."""
    passing = np.flatnonzero(probabilities >= (head.thresholds or 0.5))
    ranked = sorted(passing, key=lambda index: -probabilities[index])
    return {head.labels[index]: round(float(probabilities[index]), 3) for index in ranked}


@cache
def _loader() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1)


class Specialist:
    """Its weights load on first use. `large` rereads what it suspects or is unsure of."""

    def __init__(self, folder: Path, large: Specialist | None = None) -> None:
        self.folder, self.large = folder, large
        self.card = read_card(folder)
        self.heads = {head.task: head for head in self.card.heads}
        self._loading: Future[Encoder] | None = None

    def preload(self) -> Future[Encoder]:
        """Load in the background, while other specialists work."""
        self._loading = self._loading or _loader().submit(self._load)
        return self._loading

    @property
    def _encoder(self) -> Encoder:
        try:
            return self.preload().result()
        except Exception:
            self._loading = None  # a passing fault must not fail every later session
            raise

    def _load(self) -> Encoder:
        # The bundled specialists share the encoder in their parent folder.
        home = self.folder if (self.folder / GRAPH).exists() else self.folder.parent
        return Encoder(home, merged(load_file(home / TENSORS), load_file(self.folder / UPDATE)))

    @cached_property
    def _heads(self) -> InferenceSession:
        return open_graph(self.folder / HEADS)

    def logits(self, passages: Sequence[Passage]) -> ByTask:
        """Before calibration. A passage that is repeated is read once."""
        if not passages:
            return {task: np.zeros((0, len(head.labels))) for task, head in self.heads.items()}
        places = {passage: place for place, passage in enumerate(dict.fromkeys(passages))}
        rows = self._encoder.read(list(places), self._readout)
        return self._by_task(rows[[places[passage] for passage in passages]])

    def probabilities(self, passages: Sequence[Passage]) -> ByTask:
        return self._calibrated(self.logits(passages))

    def _readout(self, states: np.ndarray, focus: np.ndarray, _: list[Window]) -> np.ndarray:
        return cast(np.ndarray, self._heads.run(None, {"states": states, "focus": focus})[0])

    def _by_task(self, rows: np.ndarray) -> ByTask:
        ends = np.cumsum([len(head.labels) for head in self.card.heads])
        return dict(zip(self.heads, np.split(rows, ends[:-1], axis=1), strict=True))

    def _calibrated(self, logits: ByTask) -> ByTask:
        return {task: calibrated(head, logits[task]) for task, head in self.heads.items()}
