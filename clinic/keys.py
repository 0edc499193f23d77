"""The key file: 256 random bits, as hexadecimal digits."""

import os
import re
import secrets
from pathlib import Path

from ..schema.files import decode, is_file, private_folder
from .errors import StoreError


def read_key(path: Path) -> str:
    if not is_file(path):
        raise StoreError(f"{path}: no such key file. Give the --key-file of `clinic init`.")
    key = decode(path.read_bytes(), str(path)).strip()
    if not re.fullmatch(r"[0-9a-fA-F]{64}", key):
        raise StoreError(
            f"{path}: this is not a key, which is 64 hexadecimal digits. "
            "Give the store's key file; a new key is made where no file exists."
        )
    return key


def provide_key(path: Path, store: Path) -> str:
    """The key in `path`, which is made if it is absent, and is on disk before it is used."""
    if path.resolve().is_relative_to(store.resolve()):
        raise StoreError(f"{path}: a key inside the store protects nothing. Keep it elsewhere.")
    if not path.exists():
        private_folder(path.parent)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb", 0) as file:
            try:
                file.write(f"{secrets.token_hex(32)}\n".encode())
                os.fsync(file.fileno())
            except OSError:
                path.unlink()
                raise
    return read_key(path)
