"""vLLM's settings, the same in process and as a server."""

import json
import os
import sys
from typing import Any, NoReturn

from ..schema.errors import SettingsError
from ..schema.network import is_loopback
from .loading import gpu_dtype, loading, wants_nf4
from .models import Adapter, ModelChoice

MAX_MODEL_TOKENS = 4096
"""A window or a digest with its answer takes half of this, however long the session is."""
_LORA_RANKS = (8, 16, 32, 64, 128, 256, 320, 512)
# vLLM's LoRA on a CPU copies the adapter's weights for each token, so a step is kept short.
_ON_CPU = {"enforce_eager": True, "kv_cache_memory_bytes": 2 << 30, "max_num_batched_tokens": 256}
_ENVIRONMENT = {
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_HOST_IP": "127.0.0.1",
    "GLOO_SOCKET_IFNAME": "lo",
}


def keep_private() -> None:
    """Left alone, vLLM reports usage and opens its internal sockets on every interface."""
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)


def engine_arguments(choice: ModelChoice) -> dict[str, Any]:
    from transformers import AutoConfig

    dtype, nf4 = gpu_dtype(), wants_nf4(choice)
    window = choice.adapter.card.window_tokens if choice.adapter else 0
    positions = AutoConfig.from_pretrained(choice.weights).max_position_embeddings
    arguments: dict[str, Any] = {
        "dtype": dtype or ("bfloat16" if nf4 else "float32"),
        "max_model_len": min(max(MAX_MODEL_TOKENS, window + 2), positions),
        "max_num_seqs": 64,
        "enable_prefix_caching": True,
        # Otherwise Mistral's own repositories get another tokenizer than training used.
        "tokenizer_mode": "hf",
        "config_format": "hf",
        # Otherwise a model can loop on whitespace, however bounded the schema is.
        "structured_outputs_config": {"backend": "xgrammar", "disable_any_whitespace": True},
        # A model's own sampling defaults would make a server's answers differ from ours.
        "generation_config": "vllm",
    }
    if nf4:
        arguments["quantization"] = "bitsandbytes"
    if choice.adapter:
        arguments |= {"enable_lora": True, "max_lora_rank": _lora_rank(choice.adapter)}
    if not dtype:
        arguments |= _ON_CPU
    return arguments


def _lora_rank(adapter: Adapter) -> int:
    config = json.loads((adapter.folder / "adapter_config.json").read_bytes())
    rank = max([config["r"], *(config.get("rank_pattern") or {}).values()])
    return next((allowed for allowed in _LORA_RANKS if allowed >= rank), rank)


def server_command(choice: ModelChoice, host: str, port: int, extra: list[str]) -> list[str]:
    """`extra` comes last, so that it overrides ours."""
    encrypted = any(flag.startswith("--ssl-certfile") for flag in extra)
    if not is_loopback(host) and not (encrypted and os.environ.get("PRECEPTOR_API_KEY")):
        raise SettingsError(
            f"--host {host} is open to other machines. Set PRECEPTOR_API_KEY, and pass "
            "--ssl-certfile and --ssl-keyfile."
        )
    with loading(choice.base):
        # Scale-out opens the endpoint that scores all of a window's markers in one pass.
        arguments = engine_arguments(choice) | {
            "host": host,
            "port": port,
            "served_model_name": choice.base,
            "enable_prompt_tokens_details": True,
            "enable_scale_out": True,
        }
    if adapter := choice.adapter:
        arguments["lora_modules"] = {"name": adapter.name, "path": str(adapter.folder)}
    flags = [word for name, value in arguments.items() for word in _flag(name, value)]
    vllm = [sys.executable, "-m", "vllm.entrypoints.cli.main"]
    return [*vllm, "serve", choice.weights, *flags, *extra]


def _flag(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    return [flag, json.dumps(value) if isinstance(value, dict) else str(value)]


def become_server(command: list[str]) -> NoReturn:
    """Replace this process, so that signals and the exit status are vLLM's own."""
    keep_private()
    if key := os.environ.get("PRECEPTOR_API_KEY"):
        os.environ["VLLM_API_KEY"] = key
    os.execv(command[0], command)
