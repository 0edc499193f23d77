"""Whether a model can load without asking the Hugging Face Hub."""

import json
import logging
from pathlib import Path


def is_cached(model: str, beside: str = "tokenizer.json") -> bool:
    """Pass it as `local_files_only`, or each load tells the Hub, and stalls with no network."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(model, "config.json")
    except HFValidationError:  # a folder's path
        return False
    if not isinstance(config, str):
        return False
    folder = Path(config).parent
    index = folder / "model.safetensors.index.json"
    weights = ["model.safetensors"]
    if index.exists():
        weights = json.loads(index.read_bytes())["weight_map"].values()
    return all((folder / name).exists() for name in {beside, *weights})


def import_bitsandbytes() -> None:
    """Before PEFT does: on some CPUs, the import asks the Hub for compiled code to run."""
    from unittest.mock import patch

    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    with patch("kernels.get_kernel", side_effect=ImportError):
        import bitsandbytes  # noqa: F401
