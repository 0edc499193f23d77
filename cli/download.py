"""`preceptor download`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    names: Annotated[
        list[str] | None, Argument(help="annomi, goemotions or xed; by default, all.")
    ] = None,
    out: Annotated[Path, Option(help="Each corpus gets a folder in this one.")] = Path("corpora"),
    mirror: Annotated[
        str | None, Option(help="A server laid out as raw.githubusercontent.com is.")
    ] = None,
) -> None:
    """Fetch public corpora from their authors' GitHub repositories."""
    from ..ingest.downloads import GITHUB, download

    for folder, credit in download(names or (), out, mirror or GITHUB):
        print(f"{folder}: {credit}", flush=True)
