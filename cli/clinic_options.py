"""What every `preceptor clinic` command starts from."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from ..clinic.store import Store

Folder = Annotated[Path, Argument(metavar="STORE", help="The store's folder.")]
KeyFile = Annotated[
    Path, Option(envvar="PRECEPTOR_KEY_FILE", help="The store's key. Keep it outside the store.")
]


def opened(folder: Path, key_file: Path) -> Store:
    from ..clinic.store import Store

    return Store(folder, key_file)
