"""Loading a model without asking the Hugging Face Hub."""

import json
import logging
from pathlib import Path


def locate(model: str, beside: str = "tokenizer.json") -> str:
    """`model`'s folder in the cache, if its weights and `beside` are there; else `model`.

    Given an id, libraries ask the Hub at each load, even with `local_files_only`.
    """
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(model, "config.json")
    except HFValidationError:  # a folder's path
        return model
    if not isinstance(config, str):
        return model
    folder = Path(config).parent
    index = folder / "model.safetensors.index.json"
    weights = ["model.safetensors"]
    if index.exists():
        weights = json.loads(index.read_bytes())["weight_map"].values()
    return str(folder) if all((folder / name).exists() for name in {beside, *weights}) else model


def is_cached(model: str) -> bool:
    return locate(model) != model


def import_bitsandbytes() -> None:
    """Before PEFT does: on some CPUs, the import asks the Hub for compiled code to run."""
    from unittest.mock import patch

    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    with patch("kernels.get_kernel", side_effect=ImportError):
        import bitsandbytes  # noqa: F401
