"""Which of a server's models is the one that was asked for."""

from dataclasses import replace
from pathlib import Path

import httpx
from pydantic import BaseModel

from ..schema.errors import PreceptorError, WriterError
from .models import ADAPTER_PREFIX, Adapter, ModelChoice
from .servers import PROBE_EVERY_S, client_options


class _Served(BaseModel):
    id: str
    root: str | None = None
    parent: str | None = None
    """vLLM gives an adapter's folder as its root, and its base model as its parent."""


class _Listing(BaseModel):
    data: list[_Served]


def ask_servers(choice: ModelChoice) -> ModelChoice:
    """`choice`, with the model's served name. Every server that answers must have that model."""
    found, causes = [], []
    for url in choice.urls:
        try:
            found.append(_pick(choice, _list_models(url), url))
        except (httpx.HTTPError, ValueError) as error:
            status = (
                error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
            )
            causes.append(f"{url} ({f'HTTP {status}' if status else type(error).__name__})")
    if not found:
        raise WriterError(
            f"No model server answers at {', '.join(causes)}. Start one with `preceptor serve`, "
            "or check the URL and PRECEPTOR_API_KEY."
        )
    if len({each.model for each in found}) > 1:
        raise WriterError("The servers hold different models. Serve the same one from each.")
    return found[0]


def _list_models(url: str) -> list[_Served]:
    options = client_options()
    transport = httpx.HTTPTransport(retries=3, verify=options["verify"])
    with httpx.Client(**options, transport=transport) as client:
        response = client.get(f"{url}/v1/models", timeout=PROBE_EVERY_S).raise_for_status()
    return _Listing.model_validate_json(response.content).data


def _pick(choice: ModelChoice, served: list[_Served], url: str) -> ModelChoice:
    candidates = _candidates(choice, served)
    if len(candidates) != 1:
        wanted = "that adapter" if choice.adapter else choice.model or "just one model"
        names = ", ".join(model.id for model in served) or "nothing"
        raise WriterError(
            f"{url} does not serve {wanted}; it has {names}. Name one with --model, or start "
            "the server with `preceptor serve --adapter`."
        )
    (model,) = candidates
    return replace(choice, model=model.id, adapter=choice.adapter or _adapter_here(model))


def _candidates(choice: ModelChoice, served: list[_Served]) -> list[_Served]:
    adapter = choice.adapter
    if choice.model and not (adapter and choice.model == adapter.card.base_model):
        return [model for model in served if model.id in (choice.model, f"{choice.model}:latest")]
    adapters = [model for model in served if model.parent]
    if not adapter:
        return adapters or served
    if adapters:
        return [
            model
            for model in adapters
            if model.id == adapter.name
            or (not model.id.startswith(ADAPTER_PREFIX) and model.root == str(adapter.folder))
        ]
    # The adapter may have been merged in, but not into the base model itself.
    return [model for model in served if adapter.card.base_model not in (model.id, model.root)]


def _adapter_here(model: _Served) -> Adapter | None:
    """The adapter that `preceptor serve` was given, if it is on this machine too."""
    if not (model.root and model.id.startswith(ADAPTER_PREFIX)):
        return None
    try:
        adapter = Adapter.load(Path(model.root))
    except PreceptorError, OSError:
        return None
    return adapter if adapter.name == model.id else None
