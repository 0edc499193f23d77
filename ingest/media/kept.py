"""Slow results, kept under the output folder so that a rerun does not redo them.

A transcript has to be kept with its names in, to be screened and de-identified the same way again.
So each result is encrypted, with a key that only the recording's own content gives.
"""

import base64
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ...schema.errors import require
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
    fernet = require("cryptography.fernet", "media")
    digest = hashlib.sha256(recipe.encode())
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(_BLOCK_BYTES):
                digest.update(block)
    # The file's name shows the start of the digest, which is too little to give the key.
    cipher = fernet.Fernet(base64.urlsafe_b64encode(hashlib.sha256(digest.digest()).digest()))
    plain = work_dir / FOLDER / f"{digest.hexdigest()[:16]}.{name}"  # as earlier versions kept it
    sealed = plain.with_name(f"{plain.name}.sealed")
    with suppress(FileNotFoundError, fernet.InvalidToken):
        return cipher.decrypt(sealed.read_bytes())
    content = plain.read_bytes() if plain.is_file() else make()
    private_folder(work_dir)
    write_private(sealed, cipher.encrypt(content))
    plain.unlink(missing_ok=True)
    return content
