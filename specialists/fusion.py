"""A specialist that also hears the turn. Its folder is a text specialist's, with more files."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from ..schema.base import Record
from ..schema.specialist import Head
from .fusion_networks import NETWORKS, AudioEncoder, FusionNetwork
from .model import ByTask, Specialist, calibrated
from .windows import Passage, Window

FUSION_CARD, FUSION_WEIGHTS, AUDIO_ENCODER = "fusion.json", "fusion.safetensors", "audio"
BATCH = 16


class FusionCard(Record):
    architecture: str
    heads: list[Head]
    """Calibrated for words and sound together; those of `card.json` are for words alone."""
    text_weights: dict[str, float] = {}
    """Late fusion's share of the words, by task."""


class Heard(NamedTuple):
    """Some turns, as both encoders leave them."""

    words: list[Tensor]
    sounds: list[Tensor]
    from_words: ByTask
    """The text specialist's probabilities."""


@torch.no_grad()
def network_logits(network: FusionNetwork, heads: Sequence[Head], heard: Heard) -> ByTask:
    batches = (slice(at, at + BATCH) for at in range(0, len(heard.words), BATCH))
    rows = torch.cat([network.eval()(heard.words[at], heard.sounds[at]) for at in batches])
    parts = rows.split([len(head.labels) for head in heads], dim=1)
    return {head.task: part.numpy() for head, part in zip(heads, parts, strict=True)}


def mixed(
    head: Head, from_words: np.ndarray, audio_logits: np.ndarray, weight: float
) -> np.ndarray:
    """The logits of `weight * p_text + (1 - weight) * p_audio`."""
    from_sound = calibrated(head.model_copy(update={"scale": [], "shift": []}), audio_logits)
    chances = (weight * from_words + (1 - weight) * from_sound).clip(1e-6, 1 - 1e-6)
    return np.log(chances) - head.multi_label * np.log1p(-chances)


def fused_logits(card: FusionCard, network: FusionNetwork, heard: Heard) -> ByTask:
    """Before calibration."""
    logits = network_logits(network, card.heads, heard)
    for head in card.heads:
        if (weight := card.text_weights.get(head.task)) is not None:
            logits[head.task] = mixed(head, heard.from_words[head.task], logits[head.task], weight)
    return logits


class FusionSpecialist(Specialist):
    @cached_property
    def fusion(self) -> FusionCard:
        return FusionCard.model_validate_json((self.folder / FUSION_CARD).read_bytes())

    @cached_property
    def _audio_encoder(self) -> AudioEncoder:
        return AudioEncoder(str(self.folder / AUDIO_ENCODER))

    def hear(self, passages: Sequence[Passage], sounds: Sequence[Tensor]) -> Heard:
        tokens: list[list[np.ndarray]] = [[] for _ in passages]

        def keep(states: np.ndarray, focus: np.ndarray, windows: list[Window]) -> np.ndarray:
            for window, row, own in zip(windows, states, focus, strict=True):
                tokens[window.passage].append(row[own > 0])
            return self._readout(states, focus, windows)

        logits = self._by_task(self._encoder.read(passages, keep))
        words = [torch.from_numpy(np.concatenate(parts)).half() for parts in tokens]
        return Heard(words, list(sounds), self._calibrated(logits))

    def fused_probabilities(
        self, passages: Sequence[Passage], sounds: Sequence[np.ndarray]
    ) -> ByTask:
        """`sounds` are 16 kHz waveforms, one for each passage."""
        card = self.fusion
        heard = self.hear(passages, list(map(self._audio_encoder.states, sounds)))
        network = new_network(card.architecture, card.heads, heard)
        network.load_state_dict(load_file(self.folder / FUSION_WEIGHTS))
        logits = fused_logits(card, network, heard)
        return {head.task: calibrated(head, logits[head.task]) for head in card.heads}


def new_network(architecture: str, heads: Sequence[Head], heard: Heard) -> FusionNetwork:
    labels = sum(len(head.labels) for head in heads)
    return NETWORKS[architecture](heard.words[0].shape[1], heard.sounds[0].shape[1], labels)
