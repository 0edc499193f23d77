"""The models that listen, fetched from the Hub once and then read from its cache."""

import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache

from ...schema.cores import cores
from ...schema.errors import PreceptorError, require

if TYPE_CHECKING:
    from faster_whisper import WhisperModel
    from onnxruntime import InferenceSession

DEFAULT_WHISPER = "openai/whisper-small"
_WHISPER_FILES = ["tokenizer.json", "preprocessor_config.json"]
_SEGMENTER = ("onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx")
_MOST_THREADS = 8


def whisper_name() -> str:
    """A Hub id or a folder, of a transformers or a CTranslate2 model."""
    return os.environ.get("PRECEPTOR_WHISPER") or DEFAULT_WHISPER


def fetch_models() -> None:
    segmenter()
    whisper(whisper_name())


def has_models() -> bool:
    """Whether a recording can be transcribed with no network."""
    has_segmenter = isinstance(try_to_load_from_cache(*_SEGMENTER), str)
    return has_segmenter and _whisper_folder(whisper_name()).is_dir()


def hub_file(repository: str, name: str) -> str:
    cached = try_to_load_from_cache(repository, name)
    try:
        return cached if isinstance(cached, str) else hf_hub_download(repository, name)
    except OSError:
        raise _unreachable(repository) from None


@cache
def segmenter() -> InferenceSession:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores(_MOST_THREADS)
    return onnxruntime.InferenceSession(hub_file(*_SEGMENTER), options)


@cache
def whisper(name: str) -> WhisperModel:
    model = require("faster_whisper", "media").WhisperModel
    if not (folder := _whisper_folder(name)).is_dir():
        _convert(name, folder)
    return model(str(folder), device="cpu", compute_type="int8", cpu_threads=cores(_MOST_THREADS))


def _whisper_folder(name: str) -> Path:
    is_converted = Path(name, "model.bin").is_file()
    return Path(name) if is_converted else cached_assets_path("preceptor", "whisper", name) / "int8"


def _convert(name: str, folder: Path) -> None:
    """OpenAI's own weights in 8 bits, which CTranslate2 runs several times as fast as torch."""
    from ctranslate2.converters import TransformersConverter

    with FileLock(folder.with_name("lock")), TemporaryDirectory(dir=folder.parent) as scratch:
        if folder.is_dir():  # another process was first
            return
        converter = TransformersConverter(name, copy_files=_WHISPER_FILES)
        try:
            partial = converter.convert(str(Path(scratch, "int8")), quantization="int8")
        except OSError:
            raise _unreachable(name) from None
        Path(partial).rename(folder)


def _unreachable(name: str) -> PreceptorError:
    return PreceptorError(
        f"The model {name} could not be fetched. With access to huggingface.co, run: "
        "preceptor doctor --download speech"
    )
