"""The record that is saved beside a LoRA adapter's weights."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from .base import Record
from .errors import SettingsError
from .files import load_yaml

CARD_FILE = "preceptor.json"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WINDOW_TOKENS = 384

Task = Literal["code", "report"]
Question = Literal["behaviour", "talk", "alliance", "risk"]
"""What a marker asks about a turn. These are the keys of `Turn.llm_codes`."""


class AdapterCard(Record):
    """What serving must know to read an adapter as it was trained."""

    format: Literal[1] = 1
    base_model: str
    prompt_version: str
    tasks: list[Task]
    questions: list[Question] = ["behaviour", "talk", "alliance", "risk"]
    """The markers that had labels in training. The others are not read."""
    window_tokens: int = Field(default=WINDOW_TOKENS, ge=256)
    four_bit: bool = True
    """True if the base was quantised to NF4 in training, as it then is in serving."""
    demonstration: bool = False

    def save(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / CARD_FILE).is_file():
            raise SettingsError(
                f"{folder}: no {CARD_FILE} here. Pass the --out of `preceptor finetune qlora`."
            )
        return load_yaml(cls, folder / CARD_FILE)
