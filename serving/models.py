"""From `--writer`, `--model` and `--adapter` to one checked choice, without loading anything."""

import hashlib
import importlib.util
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from ..schema.adapter import CARD_FILE, SMALL_MODEL, AdapterCard
from ..schema.errors import SettingsError, WriterError
from ..schema.hub import locate
from ..schema.prompts import PROMPT_VERSION
from ..schema.settings import DEFAULT_MODEL, WriterSettings
from .urls import checked_url

Backend = Literal["vllm", "transformers", "url"]
SMALL_ADAPTER = Path(__file__).parent / "small"
ADAPTER_PREFIX = "preceptor-"
_ADAPTER_FILES = (CARD_FILE, "adapter_config.json", "adapter_model.safetensors")


@dataclass(frozen=True)
class Adapter:
    folder: Path
    card: AdapterCard

    @classmethod
    def load(cls, folder: Path) -> Adapter:
        card = AdapterCard.load(folder)
        if card.prompt_version != PROMPT_VERSION:
            raise WriterError(
                f"{folder}: trained on prompt version {card.prompt_version}, but this release "
                f"uses version {PROMPT_VERSION}. Train it again with `preceptor finetune qlora`."
            )
        if absent := [name for name in _ADAPTER_FILES if not (folder / name).is_file()]:
            raise WriterError(f"{folder}: {absent[0]} is missing. Copy the adapter's whole folder.")
        return cls(folder.resolve(), card)

    @cached_property
    def name(self) -> str:
        """It follows from the weights, so a client can tell that a server holds this very one."""
        digest = hashlib.sha256()
        for name in _ADAPTER_FILES:
            with (self.folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return ADAPTER_PREFIX + digest.hexdigest()[:12]


@dataclass(frozen=True)
class ModelChoice:
    backend: Backend
    model: str | None
    """For a URL, the name that it is served under: None until the server has been asked."""
    adapter: Adapter | None = None
    urls: tuple[str, ...] = ()

    @property
    def base(self) -> str:
        """The Hub id or folder that has the weights' configuration."""
        if self.adapter and (self.backend == "url" or not self.model):
            return self.adapter.card.base_model
        return self.model or DEFAULT_MODEL

    @property
    def weights(self) -> str:
        """`base`, or its folder once it is downloaded, so that no library asks the Hub again."""
        return locate(self.base)

    @property
    def tokenizer(self) -> str:
        """An adapter's own copy saves a server's client a download from a gated repository."""
        if self.adapter and (self.adapter.folder / "tokenizer.json").is_file():
            return str(self.adapter.folder)
        return self.base

    @property
    def demonstration(self) -> bool:
        return self.adapter.card.demonstration if self.adapter else self.base == SMALL_MODEL

    @property
    def digest(self) -> str:
        """Of what decides the answers. Moving a model to another server leaves it the same."""
        folder = Path(self.base)
        weights = sorted(folder.glob("*.safetensors")) if self.backend != "url" else []
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in weights]
        parts = (
            PROMPT_VERSION,
            self.backend,
            self.model,
            self.adapter and self.adapter.name,
            stamps,
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def choose_model(settings: WriterSettings) -> ModelChoice | None:
    """None if no language model is to be used. Touches neither the weights nor the network."""
    writer, model, folder = settings.writer.strip(), settings.model, settings.adapter
    if writer == "auto":
        # Whoever names a model wants it used, even where only the slow engine can run it.
        writer = "vllm" if _has_gpu_and_vllm() else "transformers" if model or folder else "none"
    if writer == "none":
        return None
    if model == "small":
        model, folder = None, folder or SMALL_ADAPTER
    adapter = Adapter.load(folder) if folder else None
    if "://" in writer:
        urls = [checked_url(url, settings.allow_remote) for url in writer.split(",") if url.strip()]
        return ModelChoice("url", model, adapter, tuple(dict.fromkeys(urls)))
    if writer not in ("vllm", "transformers"):
        raise SettingsError(
            "--writer must be auto, none, vllm, transformers or a URL like http://127.0.0.1:8000."
        )
    if writer == "vllm" and not importlib.util.find_spec("vllm"):
        raise WriterError(
            "vllm is not installed. In the project's folder, run: pip install '.[vllm]'"
        )
    model = model or (adapter.card.base_model if adapter else DEFAULT_MODEL)
    return ModelChoice(writer, model, adapter)


def _has_gpu_and_vllm() -> bool:
    if not (importlib.util.find_spec("vllm") and shutil.which("nvidia-smi")):
        return False
    import torch

    return torch.cuda.is_available()
