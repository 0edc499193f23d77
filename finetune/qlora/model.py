"""The base model with a fresh adapter, in the precision that this machine computes fastest."""

from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, set_seed

from ...schema.hub import import_bitsandbytes, locate
from ...serialize.tokens import PromptTokenizer
from ...serving.loading import gpu_dtype, loading, nf4
from .config import Config
from .kernels import ATTENTION, fuse_lora


def compute_dtype(config: Config) -> torch.dtype:
    if config.precision != "auto":
        return getattr(torch, config.precision)
    on_cpu = "bfloat16" if torch.cpu._is_avx512_bf16_supported() else "float32"
    return getattr(torch, gpu_dtype() or on_cpu)


def load_tokenizer(model: str) -> PromptTokenizer:
    with loading(model):
        return PromptTokenizer.load(model)


def load_base(
    model: str, four_bit: bool, dtype: torch.dtype, device: torch.device | str, **options: Any
) -> Any:
    import_bitsandbytes()
    if four_bit:
        options["quantization_config"] = nf4(dtype)
    with loading(model):
        return AutoModelForCausalLM.from_pretrained(
            locate(model), dtype=dtype, device_map={"": device}, **options
        )


def lora_config(config: Config) -> LoraConfig:
    return LoraConfig(
        task_type="CAUSAL_LM",
        target_modules="all-linear",
        r=config.rank,
        lora_alpha=config.alpha,  # pyright: ignore[reportArgumentType]
        lora_dropout=config.dropout,
    )


def load_trainable(config: Config, device: torch.device) -> Any:
    """The base stays in half precision, norms and all. PEFT keeps the adapter in float32."""
    dtype = compute_dtype(config)
    base = load_base(config.model, config.four_bit, dtype, device, attn_implementation=ATTENTION)
    base.activation_checkpointing_enable({"use_reentrant": False})
    base.disable_input_require_grads()
    set_seed(config.seed)
    model = get_peft_model(base, lora_config(config))
    fuse_lora(model)
    return model
