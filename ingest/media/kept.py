"""Where slow results are kept under the output folder, so that a rerun does not redo them."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from ...schema.files import private_folder, write_private
from ..files import File

FOLDER = "recordings"
_BLOCK_BYTES = 1 << 20


def kept(
    work_dir: Path | None,
    name: str,
    files: Sequence[File],
    recipe: str,
    make: Callable[[], bytes],
) -> bytes:
    """What `make` gives for these files' content and `recipe`. `name` ends in its suffix."""
    if work_dir is None:
        return make()
    digest = hashlib.sha256(recipe.encode())
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(_BLOCK_BYTES):
                digest.update(block)
    path = work_dir / FOLDER / f"{digest.hexdigest()[:16]}.{name}"
    if not path.is_file():
        content = make()
        private_folder(work_dir)
        write_private(path, content)
    return path.read_bytes()
