"""The models that listen, fetched from the Hub once and then read from its cache."""

import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache

from ...schema.errors import PreceptorError, require

if TYPE_CHECKING:
    from faster_whisper import WhisperModel
    from onnxruntime import InferenceSession

DEFAULT_WHISPER = "openai/whisper-small"
_SEGMENTER = "onnx-community/pyannote-segmentation-3.0"


def whisper_name() -> str:
    """A Hub id or a folder, of a transformers or a CTranslate2 model."""
    return os.environ.get("PRECEPTOR_WHISPER") or DEFAULT_WHISPER


def hub_file(repository: str, name: str) -> str:
    cached = try_to_load_from_cache(repository, name)
    try:
        return cached if isinstance(cached, str) else hf_hub_download(repository, name)
    except OSError:
        raise _unreachable(repository) from None


@cache
def segmenter() -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    return onnxruntime.InferenceSession(hub_file(_SEGMENTER, "onnx/model.onnx"), options)


@cache
def whisper(name: str) -> "WhisperModel":
    model = require("faster_whisper", "media").WhisperModel
    folder = Path(name) if Path(name, "model.bin").is_file() else _converted(name)
    return model(str(folder), device="cpu", compute_type="int8", cpu_threads=_threads())


def _converted(name: str) -> Path:
    """OpenAI's own weights in 8 bits, which CTranslate2 runs several times as fast as torch."""
    home = cached_assets_path("preceptor", "whisper", name)
    folder = home / "int8"
    with FileLock(home / "lock"):
        if not folder.is_dir():
            from ctranslate2.converters import TransformersConverter

            files = ["tokenizer.json", "preprocessor_config.json"]
            with TemporaryDirectory(dir=home) as scratch:
                partial = Path(scratch, "int8")
                try:
                    TransformersConverter(name, copy_files=files).convert(
                        str(partial), quantization="int8"
                    )
                except OSError:
                    raise _unreachable(name) from None
                partial.rename(folder)
    return folder


def _threads() -> int:
    return int(os.environ.get("OMP_NUM_THREADS") or min(os.cpu_count() or 1, 8))


def _unreachable(name: str) -> PreceptorError:
    return PreceptorError(
        f"The model {name} could not be fetched. Run this once with access to huggingface.co."
    )
