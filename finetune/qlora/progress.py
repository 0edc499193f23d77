"""Progress on standard error."""

from collections.abc import Iterable

from rich.console import Console
from rich.progress import track


def tracked[T](items: Iterable[T], stage: str, total: int | None = None) -> Iterable[T]:
    console = Console(stderr=True)
    return track(
        items, stage, total, console=console, transient=True, disable=not console.is_terminal
    )
