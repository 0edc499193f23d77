"""The settings of a review."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from .base import Record

Rules = Literal["default", "paper"]
DEFAULT_MODEL = "mistralai/Mistral-7B-Instruct-v0.3"


class TriageSettings(Record):
    """The D-CUI's weights and cut-offs, and the gates before them. See docs/methods.md."""

    risk_weight: float = Field(default=0.40, ge=0, le=1)
    severity_weight: float = Field(default=0.35, ge=0, le=1)
    inexperience_weight: float = Field(default=0.25, ge=0, le=1)
    elevated_from: float = Field(default=0.4, ge=0, le=1)
    immediate_above: float = Field(default=0.7, ge=0, le=1)
    risk_gives_cause: float = Field(default=0.2, ge=0, le=1)
    risk_for_immediate: float = Field(default=0.5, ge=0, le=1)
    phq_rise_gives_cause: int = Field(default=5, ge=1)
    phq_elevated: int = Field(default=20, ge=0)
    alert_from: float = Field(default=0.45, gt=0, le=1)
    possible_alert_from: float = Field(default=0.18, gt=0, le=1)
    concern_from: float = Field(default=0.6, gt=0, le=1)
    note_from: float = Field(default=0.5, gt=0, le=1)
    llm_alert_from: float = Field(default=0.9, gt=0, le=1)


class WriterSettings(Record):
    writer: str = "auto"
    """auto, none, vllm, transformers, or URLs joined by commas."""
    model: str | None = None
    adapter: Path | None = None
    allow_remote: bool = False


class ReviewSettings(WriterSettings):
    therapist: str | None = None
    phq8: int | None = Field(default=None, ge=0, le=24)
    experience_years: float | None = Field(default=None, ge=0, le=80)
    manual: str | None = None
    """mi, cbt or a file."""
    rules: Rules = "default"
    specialists: list[Path] = []
    """Folders written by `preceptor finetune specialist`."""
    protocols: Path | None = None
    deidentify: bool = True
    client_face: str | None = None
    """Which face is the client's, where two are in view."""
    triage: TriageSettings = TriageSettings()
