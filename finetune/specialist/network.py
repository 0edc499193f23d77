"""A specialist in torch: a frozen encoder, its low-rank updates and the heads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.numpy import save_file
from torch import Tensor, nn

from ...specialists.model import HEADS, UPDATE
from ...specialists.windows import Window, pad
from .export import load_encoder, to_onnx, token_states
from .heads import ARCHITECTURES
from .recipe import Recipe


class LowRank(nn.Module):
    """LoRA: the frozen layer plus `up @ down`."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        flat = inputs.flatten(end_dim=-2)
        outputs = torch.addmm(self.layer(flat), flat @ self.down.T, self.up.T)
        return outputs.unflatten(0, inputs.shape[:-1])


class Network(nn.Module):
    def __init__(self, recipe: Recipe, labels: int) -> None:
        super().__init__()
        self.device, self.is_bfloat16 = _device()
        self.model: Any = load_encoder(recipe.encoder, recipe.layers).requires_grad_(False)
        for name, layer in list(self.model.named_modules()):
            depth = next((int(part) for part in name.split(".") if part.isdigit()), 0)
            if isinstance(layer, nn.Linear) and self.is_bfloat16:
                layer.bfloat16()
            if isinstance(layer, nn.Linear) and depth >= recipe.frozen_layers:
                self.model.set_submodule(name, LowRank(layer, recipe.rank))
            elif isinstance(layer, nn.Dropout):
                layer.p = recipe.dropout
        self.head = ARCHITECTURES[recipe.architecture](self.model.config.hidden_size, labels)
        self.to(self.device)

    def forward(self, batch: Sequence[Window]) -> Tensor:
        """A row of logits for each window."""
        arrays, focus = pad(batch)
        inputs = {name: torch.from_numpy(ids).to(self.device) for name, ids in arrays.items()}
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.is_bfloat16):
            states = token_states(self.model, **inputs).float()
            return self.head(states, torch.from_numpy(focus).to(self.device)).float()

    def learned(self) -> dict[str, Tensor]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def save(self, folder: Path) -> None:
        update = {
            name: value.detach().half().cpu().numpy()
            for name, value in self.learned().items()
            if name.startswith("model.")
        }
        save_file(update, folder / UPDATE)
        states = torch.zeros(3, 7, self.model.config.hidden_size)
        graph = to_onnx(self.head.cpu(), {"states": states, "focus": torch.ones(3, 7)})
        (folder / HEADS).write_bytes(graph.SerializeToString())


def _device() -> tuple[torch.device, bool]:
    """Where to train, and whether it multiplies bfloat16 in hardware."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.cuda.get_device_capability() >= (8, 0)
    return torch.device("cpu"), torch.cpu._is_avx512_bf16_supported()
