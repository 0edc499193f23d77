"""Progress on standard error."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def tracked(items: Iterable[T], stage: str, total: int | None = None) -> Iterable[T]:
    console = Console(stderr=True)
    return track(
        items, stage, total, console=console, transient=True, disable=not console.is_terminal
    )
