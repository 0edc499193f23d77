"""Errors for people: one line with the place, the cause and the fix, and no session's words."""

import importlib
from types import ModuleType

from pydantic import ValidationError


class PreceptorError(Exception):
    """A fault that the user can act on. Its message is safe to print and to store."""


class InputError(PreceptorError):
    """A file that cannot be read, or that could be read in more than one way."""


class SettingsError(PreceptorError):
    """An option or a config value that is out of range or clashes with another."""


class WriterError(PreceptorError):
    """The language model is absent, unreachable or refuses the request."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or name the extra that provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise PreceptorError(
            f"{module} is not installed. In the project's folder, run: pip install '.[{extra}]'"
        ) from error


def list_faults(error: ValidationError) -> str:
    """Every fault that pydantic found, on one line, without the values."""
    return "; ".join(
        ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
        for fault in error.errors()
    )


def safe_cause(error: BaseException) -> str:
    """What may be shown of `error`: a library's own message can quote a client."""
    if isinstance(error, PreceptorError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Unexpected {type(error).__name__}. Please report it, without the session's text."
