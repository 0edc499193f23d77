"""How a model's weights are to be held on this machine, for either local engine."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..schema.errors import PreceptorError, WriterError
from .models import ModelChoice

_ROOM_FOR_HALF_PRECISION = 20 << 30
"""Mistral-7B takes 13.5 GiB in fp16, which leaves a 15 GiB card no room for a batch."""


def gpu_dtype() -> str | None:
    """None without a GPU. A T4 claims to have bfloat16, but only emulates it."""
    import torch

    if not torch.cuda.is_available():
        return None
    return "bfloat16" if torch.cuda.get_device_capability() >= (8, 0) else "float16"


def nf4(compute_dtype: Any) -> Any:
    """The quantisation that training and serving share."""
    from transformers import BitsAndBytesConfig

    return BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=compute_dtype,
    )


def wants_nf4(choice: ModelChoice) -> bool:
    """An adapter is served on the base that it was trained on, unless that comes quantised."""
    import torch
    from transformers import AutoConfig

    if getattr(AutoConfig.from_pretrained(choice.weights), "quantization_config", None):
        return False
    if choice.adapter:
        return choice.adapter.card.four_bit
    return (
        torch.cuda.is_available()
        and torch.cuda.get_device_properties(0).total_memory < _ROOM_FOR_HALF_PRECISION
    )


@contextmanager
def loading(model: str) -> Iterator[None]:
    """No session has been read yet, so the library's own words are safe to show."""
    try:
        yield
    except PreceptorError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise WriterError(
            f"{model} could not be loaded: {cause}. Check --model and --adapter; "
            "a gated model needs `hf auth login`."
        ) from error
