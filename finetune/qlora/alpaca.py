"""The task "report" as Alpaca JSONL."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ...schema.files import write_private
from .config import Config
from .lessons import Material
from .material import prepare
from .sources import TRANSCRIBED, read_corpus


def export_alpaca(
    data: Sequence[Path], out: Path, config: Config, sessions: Path | None = None
) -> Material:
    """Writes train.jsonl, validation.jsonl and the split. The test part stays out of both."""
    config = config.model_copy(update={"tasks": ["report"]})
    corpus = read_corpus(data, config, sessions, out)
    material = prepare(corpus, config)
    shutil.rmtree(out / TRANSCRIBED, ignore_errors=True)
    for part, lessons in (("train", material.train), ("validation", material.validation)):
        records = (
            one.model_dump_json(exclude={"name"}, exclude_none=True) for one in lessons.exchanges
        )
        write_private(out / f"{part}.jsonl", "".join(f"{record}\n" for record in records))
    corpus.split(config.seed).save(out)
    return material
