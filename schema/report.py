"""The report file."""

from typing import Any, Literal

from .base import Record
from .fidelity import Alliance, Fidelity
from .labels import Tier
from .narrative import Evidence, Narrative
from .session import FaceScale, History, SessionInfo, Turn
from .triage import Triage

Status = Literal["immediate", "failed", "elevated", "routine"]
QUEUE_ORDER: tuple[Status, ...] = ("immediate", "failed", "elevated", "routine")


class Provenance(Record):
    model: str | None = None
    adapter: str | None = None
    prompt_version: str | None = None
    demonstration: bool = False
    """True if the writer is the small model that is not for clinical use."""
    version: str | None = None
    specialists: dict[str, str] = {}
    """Each specialist's name and the digest of its weights."""
    settings: dict[str, Any] = {}
    content_digest: str | None = None
    analysis_digest: str | None = None
    """Of all that steps 1 to 3 depend on; a rerun redoes the session when it changes."""
    writer_digest: str | None = None
    """The same for the LLM's steps; None until they have finished."""


class Report(Record):
    format: Literal[1] = 1
    session_id: str
    session: SessionInfo = SessionInfo()
    history: History = History()
    language: str | None = None
    face_scale: FaceScale | None = None
    failure: str | None = None
    """Why the review is incomplete. Alerts stand, and the tier is never routine."""
    notices: list[str] = []
    turns: list[Turn] = []
    evidence: list[Evidence] = []
    fidelity: Fidelity = Fidelity()
    alliance: Alliance = Alliance()
    triage: Triage
    narrative: Narrative = Narrative()
    provenance: Provenance = Provenance()

    @property
    def status(self) -> Status:
        """The report's section of the queue."""
        if self.failure and self.triage.tier is not Tier.IMMEDIATE:
            return "failed"
        return self.triage.tier.value
