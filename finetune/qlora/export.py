"""An adapter together with its base, for a machine that has neither."""

import shutil
from pathlib import Path

import torch
from peft import PeftModel
from transformers.utils import logging

from ...schema.adapter import CARD_FILE
from ...schema.errors import SettingsError
from ...schema.files import private_folder
from ...serving.loading import gpu_dtype
from ...serving.models import Adapter
from .model import load_base, load_tokenizer


def export_served(folder: Path, out: Path) -> Path:
    """The adapter, unmerged, with its base in `out/base`: 4 GB for Mistral-7B in NF4.

    Merging and quantising again would round most of what the adapter learned away.
    """
    adapter, base = _open(folder, out), out / "base"
    card = adapter.card
    dtype = getattr(torch, gpu_dtype() or "float32")
    device = "cuda" if gpu_dtype() else "cpu"
    load_base(card.base_model, card.four_bit, dtype, device).save_pretrained(base)
    load_tokenizer(card.base_model).tokenizer.save_pretrained(base)
    for file in folder.iterdir():
        if file.is_file() and file.name != CARD_FILE:
            shutil.copy(file, out)
    card.model_copy(update={"base_model": str(base.resolve())}).save(out)
    return base


def export_merged(folder: Path, out: Path) -> None:
    """Merged into the weights that training saw: for QLoRA, the NF4 ones, unpacked."""
    card = _open(folder, out).card
    model = load_base(card.base_model, card.four_bit, torch.float16, "cpu")
    if card.four_bit:
        model = model.dequantize(torch.float16)
    PeftModel.from_pretrained(model, folder).merge_and_unload().save_pretrained(out)  # pyright: ignore[reportCallIssue]
    load_tokenizer(card.base_model).tokenizer.save_pretrained(out)


def _open(folder: Path, out: Path) -> Adapter:
    adapter = Adapter.load(folder)
    if out.exists() and any(out.iterdir()):
        raise SettingsError(f"{out}: the folder is not empty. Change --out.")
    private_folder(out)
    logging.disable_progress_bar()
    return adapter
