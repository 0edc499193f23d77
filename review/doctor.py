"""What will run on this machine."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import PackageNotFoundError, requires, version
from typing import NamedTuple

from packaging.requirements import Requirement

from ..ingest.media.models import fetch_models, has_models, whisper_name
from ..schema.adapter import SMALL_MODEL
from ..schema.errors import PreceptorError
from ..schema.hub import is_cached
from ..schema.session import Turn
from ..schema.settings import DEFAULT_MODEL
from ..specialists.encoder import BUNDLED_ENCODER
from ..specialists.large import LARGE_ENCODER, has_large, prepare_large
from ..specialists.model import Specialist, bundled
from ..specialists.risk import read_risk

_EXTRAS = {
    "vllm": "--writer vllm, serve",
    "media": "recordings",
    "face": "action units from video",
    "clinic": "clinic",
    "outcomes": "outcomes",
    "ray": "review --ray",
}
_MODEL_FILES = ["*.json", "model*.safetensors", "*.model", "*.txt", "*.jinja"]
_WRITER_GIB = 14


class Check(NamedTuple):
    name: str
    ready: bool
    detail: str


class _Model(NamedTuple):
    id: str
    is_cached: Callable[[], bool]
    fetch: Callable[[], object]


def checks() -> Iterator[Check]:
    """Opens no connection."""
    yield _screening()
    yield _gpu()
    for extra, use in _EXTRAS.items():
        missing = _missing(extra)
        fix = f"needs {', '.join(missing)}: pip install '.[{extra}]'"
        yield Check(f"Extra: {extra}", not missing, f"{use} {fix if missing else 'will run'}")
    for name, model in _models().items():
        cached = model.is_cached()
        state = (
            "is in the cache" if cached else f"downloads on first use, or with --download {name}"
        )
        yield Check(f"Model: {name}", cached, f"{model.id} {state}")


def download(names: Sequence[str]) -> None:
    """Fill the Hugging Face cache, which can then be copied to a machine with no network."""
    for name in names:
        model = _models().get(name) or _on_hub(name)
        try:
            model.fetch()
        except PreceptorError:
            raise
        except Exception as error:
            raise PreceptorError(
                f"{model.id}: the download failed ({type(error).__name__}). Check the name and the "
                "network. A gated model needs `hf auth login`."
            ) from None


def _models() -> dict[str, _Model]:
    return {
        "large": _Model(LARGE_ENCODER, has_large, prepare_large),
        "mistral": _on_hub(DEFAULT_MODEL),
        "small": _on_hub(SMALL_MODEL),
        "encoder": _on_hub(BUNDLED_ENCODER),
        "speech": _Model(whisper_name(), has_models, fetch_models),
    }


def _on_hub(name: str) -> _Model:
    from huggingface_hub import snapshot_download

    fetch = partial(snapshot_download, name, allow_patterns=_MODEL_FILES)
    return _Model(name, partial(is_cached, name), fetch)


def _screening() -> Check:
    turn = Turn(id=0, speaker="S1", text="I have been thinking about ending my life.")
    works = read_risk(Specialist(bundled("risk")), [turn])[0].alert > 0.5
    detail = (
        "review runs with no GPU, and is more accurate with the large model"
        if works
        else "it missed a plain disclosure: reinstall"
    )
    return Check("Risk screening", works, detail)


def _gpu() -> Check:
    import torch

    if not torch.cuda.is_available():
        return Check("GPU", False, "none; the small model runs on the CPU, Mistral-7B needs a GPU")
    card = torch.cuda.get_device_properties(0)
    gib = card.total_memory / 2**30
    fits = gib >= _WRITER_GIB and (card.major, card.minor) >= (7, 5)
    verdict = "meets" if fits else "is below"
    return Check(
        "GPU", fits, f"{card.name}, {gib:.0f} GiB, {verdict} the T4 that the defaults assume"
    )


def _missing(extra: str) -> list[str]:
    missing = []
    for needed in map(Requirement, requires("preceptor") or ()):
        if needed.marker and needed.marker.evaluate({"extra": extra}):
            try:
                version(needed.name)
            except PackageNotFoundError:
                missing.append(needed.name)
    return missing
