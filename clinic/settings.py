"""A clinic's settings, from settings.yaml in its store."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from ..schema.base import Record
from ..schema.files import load_yaml
from ..schema.network import is_loopback
from ..schema.settings import ReviewSettings

SETTINGS_FILE = "settings.yaml"
DEFAULT_PORT = 8400


def _protected(url: str) -> str:
    parts = urlsplit(url)
    if not parts.hostname or parts.scheme not in ("http", "https"):
        raise ValueError("write it as https://host/...")
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise ValueError("an address on another machine needs https://")
    return url


Url = Annotated[str, AfterValidator(_protected)]
Address = Annotated[str, Field(pattern=r"^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$", max_length=254)]


class MailSettings(Record):
    host: str
    port: int = Field(587, ge=1, le=65535)
    sender: Address
    security: Literal["starttls", "tls", "none"] = "starttls"
    user: str | None = None
    """Its password is read from PRECEPTOR_SMTP_PASSWORD."""

    @model_validator(mode="after")
    def _is_protected(self) -> Self:
        if self.security == "none" and not is_loopback(self.host):
            raise ValueError("a server on another machine needs security: starttls or tls")
        return self


class ClinicSettings(Record):
    url: Url | None = None
    mail: MailSettings | None = None
    webhook: Url | None = None
    escalate_after_minutes: float = Field(30, gt=0)
    retention_days: int | None = Field(None, ge=1)
    idle_minutes: float = Field(30, gt=0)
    sign_in_hours: float = Field(12, gt=0)
    lock_after_failures: int = Field(5, ge=1)
    lock_minutes: float = Field(15, gt=0)
    smallest_group: int = Field(10, ge=2)
    review: ReviewSettings = ReviewSettings()

    @property
    def base_url(self) -> str:
        """Where a link leads if the workspace is not running to say so."""
        return self.url or f"http://127.0.0.1:{DEFAULT_PORT}"


def load_settings(store: Path) -> ClinicSettings:
    return load_yaml(ClinicSettings, store / SETTINGS_FILE)
