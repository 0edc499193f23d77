"""How far the work on one recording has come, for whoever is showing a progress bar."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]
"""Called with the stage's name, the chunks done and the chunks in all."""

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda *_: None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def announce(stage: str, done: int, total: int) -> None:
    _listener.get()(stage, done, total)


def counted[T](stage: str, chunks: Sequence[T]) -> Iterator[T]:
    for done, chunk in enumerate(chunks):
        announce(stage, done, len(chunks))
        yield chunk
