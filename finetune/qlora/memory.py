"""How much memory a step takes, and so how many layers must be computed twice to fit."""

from dataclasses import dataclass
from typing import Self

import psutil
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from ...schema.hub import locate
from ...serving.loading import loading
from .config import Config

GIB = 1 << 30
T4_GIB = 14.0
"""What is left of its 14.5 once CUDA has started."""
_NF4_BYTES = 0.5 + 1 / 64 + 4 / (64 * 256)
"""A weight, its share of an 8-bit block scale, and of that scale's own scale."""
_OPTIMIZER_BYTES = {"paged_adamw_8bit": 2}
_LOGIT_BYTES = 12
"""In float32: the log-probabilities, their gradient, and the logits' gradient."""
_CUDA_CONTEXT = GIB // 2
_SAFE_SHARE = 0.9
"""Activations are kept only up to this share, which leaves room for fragmentation."""


@dataclass(frozen=True)
class Footprint:
    """In bytes."""

    layers: int
    base: int
    adapter: int
    """With its gradients and the optimizer's state."""
    layer_input: int
    """For each token, as are the next three."""
    layer_activations: int
    layer_gradients: int
    logits: int
    unpacked_weight: int

    @classmethod
    def of(cls, config: Config, dtype: torch.dtype) -> Self:
        """From the model's configuration alone: no weight is read."""
        with loading(config.model), torch.device("meta"):
            shape = AutoConfig.from_pretrained(locate(config.model))
            model = AutoModelForCausalLM.from_config(shape)
        size, head = dtype.itemsize, model.get_output_embeddings()
        linears = [m for m in model.modules() if isinstance(m, torch.nn.Linear) and m is not head]
        weights = [layer.weight.numel() for layer in linears]
        others = sum(parameter.numel() for parameter in model.parameters()) - sum(weights)
        trained = config.rank * sum(layer.in_features + layer.out_features for layer in linears)
        hidden, layers = shape.hidden_size, shape.num_hidden_layers
        inner = getattr(shape, "intermediate_size", 4 * hidden)
        heads = shape.num_attention_heads * (getattr(shape, "head_dim", None) or 0) or hidden
        # Each norm keeps its input in float32. Then the inputs of the two halves of the layer;
        # query, key, value and the output twice; the gate, its activation, "up" and the product.
        kept = 2 * hidden + 5 * heads + 4 * inner + config.rank * len(linears) // layers
        return cls(
            layers=layers,
            base=int(sum(weights) * (_NF4_BYTES if config.four_bit else size)) + others * size,
            adapter=trained * (8 + _OPTIMIZER_BYTES.get(config.optimizer, 8)),
            layer_input=hidden * size,
            layer_activations=2 * 4 * hidden + kept * size,
            layer_gradients=(2 * inner + 2 * hidden) * size,
            logits=shape.vocab_size * _LOGIT_BYTES,
            unpacked_weight=max(weights) * size * config.four_bit,
        )

    def peak(self, tokens: int, targets: int, recomputed: int) -> int:
        """The backward pass peaks either in the loss or in the last layer."""
        kept = recomputed * self.layer_input + (self.layers - recomputed) * self.layer_activations
        in_a_layer = self.layer_gradients + (recomputed == self.layers) * self.layer_activations
        passing = max(targets * self.logits, tokens * in_a_layer + self.unpacked_weight)
        return self.base + self.adapter + tokens * kept + passing

    def fewest_recomputed(self, tokens: int, targets: int, budget: int) -> int:
        """Recomputing every layer, as trainers do by default, makes a step half as long again."""
        counts = range(self.layers)
        fitting = (n for n in counts if self.peak(tokens, targets, n) <= budget * _SAFE_SHARE)
        return next(fitting, self.layers)


def memory_budget(config: Config, processes: int = 1) -> int:
    """What one process may allocate: the card's memory, or a share of the machine's."""
    if torch.cuda.is_available():
        total = torch.cuda.get_device_properties(torch.cuda.current_device()).total_memory
        return int(min(total, (config.memory_gib or total) * GIB)) - _CUDA_CONTEXT
    if config.memory_gib:
        return int(config.memory_gib * GIB)
    return psutil.virtual_memory().total // (2 * processes)
