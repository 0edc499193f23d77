"""The settings of a run. The defaults are the `t4` preset."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from ...schema.adapter import SMALL_MODEL, WINDOW_TOKENS, Task
from ...schema.base import Record
from ...schema.errors import SettingsError
from ...schema.files import load_yaml
from ...schema.settings import DEFAULT_MODEL

PRESETS = Path(__file__).parent / "presets"
Precision = Literal["auto", "float32", "float16", "bfloat16"]


class Config(Record):
    model: str = Field(DEFAULT_MODEL, min_length=1)
    four_bit: bool = True
    precision: Precision = "auto"
    rank: int = Field(16, ge=1, le=512)
    alpha: float = Field(32, gt=0)
    dropout: float = Field(0.0, ge=0, lt=1)

    tasks: list[Task] = Field(["code", "report"], min_length=1)
    window_tokens: int = Field(WINDOW_TOKENS, ge=256)
    max_example_tokens: int = Field(8192, ge=256)
    written: bool = True
    written_snippets: int = Field(1500, ge=0)
    composed_reports: int = Field(20, ge=0)
    weak_labels: bool = True
    deidentify: bool = True
    manual: str | None = None
    therapist: str | None = None
    label_map: dict[str, str] = {}
    teacher: str | None = None
    teacher_model: str | None = None
    allow_remote: bool = False
    credits: list[str] = []

    seed: int = Field(0, ge=0, lt=2**32)
    validation_share: float = Field(0.1, ge=0, lt=1)
    test_share: float = Field(0.2, ge=0, lt=1)
    test_fold: int | None = 1

    epochs: int = Field(3, ge=1)
    max_steps: int | None = Field(None, ge=1)
    max_hours: float | None = Field(None, gt=0)
    batch_tokens: int = Field(1024, ge=1)
    batch_size: int | None = Field(None, ge=1)
    accumulate: int = Field(2, ge=1)
    learning_rate: float = Field(2e-4, gt=0)
    schedule: Literal["linear", "cosine", "constant_with_warmup"] = "linear"
    warmup_share: float = Field(0.03, ge=0, lt=1)
    optimizer: Literal["adamw_torch_fused", "paged_adamw_32bit", "paged_adamw_8bit"] = (
        "adamw_torch_fused"
    )
    answer_weight: float = Field(0.2, gt=0)
    weak_weight: float = Field(0.25, gt=0)
    balance: float = Field(0.3, ge=0, le=1)
    save_steps: int = Field(100, ge=1)
    best_by: Literal["f1", "loss"] = "f1"
    memory_gib: float | None = Field(None, gt=0)

    @field_validator("model")
    @classmethod
    def _findable_later(cls, model: str) -> str:
        """The adapter records its base, and will be used from other folders."""
        if model == "small":
            return SMALL_MODEL
        return str(Path(model).resolve()) if Path(model).is_dir() else model

    def decisive(self) -> dict[str, object]:
        """The settings that a resumed run must keep."""
        free = {
            "epochs",
            "max_steps",
            "max_hours",
            "save_steps",
            "memory_gib",
            "teacher",
            "credits",
        }
        return self.model_dump(mode="json", exclude=free)


def load_config(name: str | Path = "t4", **overrides: object) -> Config:
    """A preset or a YAML file, with those of `overrides` that are not None."""
    presets = {path.stem: path for path in sorted(PRESETS.glob("*.yaml"))}
    path = presets.get(str(name), Path(name))
    if not path.is_file():
        raise SettingsError(f"{name}: no such config. Choose {', '.join(presets)} or a YAML file.")
    given = {key: value for key, value in overrides.items() if value is not None}
    return load_yaml(Config, path, given)
