"""The two parts of a forward pass that we replace: attention, and a linear layer with its LoRA."""

from collections.abc import Sequence
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface

from ...schema.errors import SettingsError

ATTENTION = "each_example"
_BLOCK_TOKENS = 128
_MOST_PRODUCT_TOKENS = 2048


def attend_within_examples(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    lengths: Sequence[int],
    scaling: float,
    dropout: float = 0.0,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """Causal attention for examples that lie end to end, as (1, heads, tokens, size).

    Each gets its own call, so none can see another, and no mask is built. With no mask and with
    the key heads repeated, torch picks FlashAttention from compute capability 8.0 and the
    memory-efficient kernel on a T4, where grouped heads would fall to the quadratic one.
    """
    if softcap or (sliding_window and max(lengths) > sliding_window):
        raise SettingsError(
            "This model caps its attention, or slides it over fewer tokens than an example has. "
            "Choose another --model."
        )
    groups = query.shape[1] // key.shape[1]
    key, value = (states.repeat_interleave(groups, dim=1) for states in (key, value))
    examples = zip(*(states.split(list(lengths), 2) for states in (query, key, value)), strict=True)
    outputs = [_attend(q, k, v, scaling, dropout).transpose(1, 2) for q, k, v in examples]
    return torch.cat(outputs, dim=1), None


def _attend(query: Tensor, key: Tensor, value: Tensor, scale: float, dropout: float) -> Tensor:
    length = query.shape[2]
    if dropout or not _products_are_faster(query.device, query.dtype, length):
        return functional.scaled_dot_product_attention(
            query, key, value, dropout_p=dropout, is_causal=True, scale=scale
        )
    future = query.new_full((length, length), -torch.inf).triu_(1)
    outputs = []
    for block, queries in enumerate(query[0].split(_BLOCK_TOKENS, 1)):
        start, end = block * _BLOCK_TOKENS, (block + 1) * _BLOCK_TOKENS
        scores = torch.baddbmm(future[start:end, :end], queries, key[0, :, :end].mT, alpha=scale)
        outputs.append(scores.softmax(-1) @ value[0, :, :end])
    return torch.cat(outputs, 1)[None]


def _products_are_faster(device: torch.device, dtype: torch.dtype, length: int) -> bool:
    """On a CPU, bfloat16 products take a third of the fused kernel's time, and more memory."""
    return device.type == "cpu" and dtype == torch.bfloat16 and length <= _MOST_PRODUCT_TOKENS


AttentionInterface.register(ATTENTION, attend_within_examples)


def _dense(base: Any, dtype: torch.dtype) -> Tensor:
    """bitsandbytes' own forward is avoided: on a CPU, validation makes it repack its weights."""
    from bitsandbytes.functional import dequantize_4bit

    state = getattr(base.weight, "quant_state", None)
    return (dequantize_4bit(base.weight.data, state) if state else base.weight).to(dtype)


class _LoraLinear(torch.autograd.Function):
    """x W' + s (x A') B', accumulated in place: PEFT's makes four more passes over the output."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, a: Tensor, b: Tensor, base: Any, scale: float) -> Tensor:
        low = x @ a.to(x.dtype).T
        ctx.save_for_backward(x, low, a, b)
        ctx.base, ctx.scale = base, scale
        output = functional.linear(x, _dense(base, x.dtype), base.bias)
        return output.addmm_(low, b.to(x.dtype).T, alpha=scale)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (gradient,), (x, low, a, b) = gradients, ctx.saved_tensors
        to_low = (gradient @ b.to(x.dtype)).mul_(ctx.scale)
        to_x = None
        if ctx.needs_input_grad[0]:
            to_x = (gradient @ _dense(ctx.base, x.dtype)).addmm_(to_low, a.to(x.dtype))
        to_a, to_b = to_low.T @ x, gradient.T @ (low * ctx.scale)
        return to_x, to_a.to(a.dtype), to_b.to(b.dtype), None, None


def fuse_lora(model: nn.Module) -> None:
    """The layers stay PEFT's, so they are saved and loaded as any adapter is."""
    for layer in model.modules():
        if isinstance(layer, LoraLayer):
            layer.forward = _fused_forward(layer)


def _fused_forward(layer: Any) -> Any:
    a, b, scale = layer.lora_A.default, layer.lora_B.default, layer.scaling["default"]
    dropout = layer.lora_dropout.default

    def forward(x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        output: Any = _LoraLinear.apply(rows, a.weight, b.weight, layer.base_layer, scale)
        if layer.training and isinstance(dropout, nn.Dropout):
            change = (dropout(rows) - rows) @ a.weight.to(x.dtype).T
            output = output.addmm(change, b.weight.to(x.dtype).T, alpha=scale)
        return output.unflatten(0, x.shape[:-1])

    return forward
