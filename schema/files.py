"""Reading the files that people type, and writing files that only their owner can read."""

import os
import stat
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from .errors import InputError, SettingsError, list_faults


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, it does not take a forbidden file for an absent one."""
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except PermissionError:
        raise
    except OSError:
        return False


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16 or Windows-1252 bytes."""
    from charset_normalizer import from_bytes

    # Threshold 1: tables of numbers and terse captions look like noise to the default.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise InputError(f"{name}: this is not a text file. Save it as UTF-8.")
    return str(match)


def validate[ModelT: BaseModel](model: type[ModelT], values: object, place: str) -> ModelT:
    """Build `model`, or report all its faults at once."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise SettingsError(f"{place}: {list_faults(error)}") from None


def load_yaml[ModelT: BaseModel](
    model: type[ModelT], path: Path, overrides: Mapping[str, object] | None = None
) -> ModelT:
    """Read a typed config; `overrides` replace its top-level keys."""
    import yaml

    try:
        values = yaml.safe_load(decode(path.read_bytes(), path.name)) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path.name}:{mark.line + 1}" if mark else path.name
        raise SettingsError(
            f"{place}: not valid YAML. Check the indents (no tabs) and quotes."
        ) from None
    if not isinstance(values, dict):
        raise SettingsError(f"{path.name}: expected lines of the form 'name: value'.")
    return validate(model, {**values, **(overrides or {})}, path.name)


def private_folder(path: Path) -> Path:
    """Create `path`, if it is absent, for its owner alone."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_private(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, with mode 0600: a crash leaves the old file or the new."""
    handle, partial = tempfile.mkstemp(
        dir=private_folder(path.parent), prefix=".", suffix=".partial"
    )
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
        os.replace(partial, path)
    finally:
        Path(partial).unlink(missing_ok=True)
