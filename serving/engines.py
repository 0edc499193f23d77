"""Opening the engine that the settings ask for. One that is absent is an error, not replaced."""

from ..schema.settings import WriterSettings
from .engine import Engine
from .loading import loading
from .models import ModelChoice, choose_model


def resolve_model(settings: WriterSettings) -> ModelChoice | None:
    """As `choose_model`, but servers are asked what they hold."""
    choice = choose_model(settings)
    if choice and choice.urls:
        from .served import ask_servers

        return ask_servers(choice)
    return choice


def open_engine(settings: WriterSettings) -> Engine | None:
    choice = resolve_model(settings)
    if choice is None:
        return None
    with loading(choice.base):
        if choice.backend == "url":
            from .url_engine import UrlEngine

            return UrlEngine(choice)
        if choice.backend == "vllm":
            from .vllm_engine import VllmEngine

            return VllmEngine(choice)
        from .transformers_engine import TransformersEngine

        return TransformersEngine(choice)
