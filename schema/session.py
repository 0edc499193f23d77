"""A session as it is read, and the codes and features that analysis adds to its turns."""

from typing import Literal

from pydantic import Field

from .base import Record
from .labels import Role


class Code(Record):
    label: str
    confidence: float = Field(ge=0, le=1)
    probabilities: dict[str, float] = {}


class Sentence(Record):
    text: str
    codes: dict[str, Code] = {}
    """As `Turn.codes`, for this sentence alone. Therapists' sentences only."""
    skills: dict[str, float] = {}
    """The `Skill`s (therapist) or `Stance`s (client) that are present, with their confidence."""
    emotions: dict[str, float] = {}
    """The probability of every label of the emotion model."""
    felt: list[str] = []
    """The emotions that pass their thresholds."""
    sentiment: float | None = None
    """VADER's compound score, from -1 to 1."""


class Features(Record):
    """Frames pooled over one turn. Action units keep the scale of `Session.face_scale`."""

    f0_mean_hz: float | None = None
    f0_sd_hz: float | None = None
    voiced: float | None = None
    loudness: float | None = None
    pause_share: float | None = None
    speech_rate_wpm: float | None = None
    au01: float | None = None
    au04: float | None = None
    au12: float | None = None
    au15: float | None = None
    au26: float | None = None
    gaze_away_rad: float | None = None
    face_frames: int | None = None
    """How many frames were tracked."""
    face_coverage: float | None = None


class Turn(Record):
    id: int
    speaker: str
    role: Role = Role.UNKNOWN
    text: str
    start: float | None = None
    end: float | None = None
    line: int | None = None
    """The line, row or paragraph of the source file, from 1."""
    codes: dict[str, Code] = {}
    """By task: `TASK_LABELS`, and those of the user's own specialists."""
    tags: dict[str, dict[str, float]] = {}
    """The labels that the user's own multi-label specialists find, by task."""
    llm_codes: dict[str, Code] = {}
    features: Features | None = None
    sentences: list[Sentence] = []


class SessionInfo(Record):
    """What is known about a session besides its words: a row of the sessions table."""

    client_id: str | None = None
    therapist_id: str | None = None
    date: str | None = None
    source: str | None = None
    """The file's or folder's name."""
    phq8: int | None = Field(default=None, ge=0, le=24)
    phq9: int | None = Field(default=None, ge=0, le=27)
    phq9_item9: int | None = Field(default=None, ge=0, le=3)
    experience_years: float | None = Field(default=None, ge=0, le=80)
    client_age: float | None = Field(default=None, ge=0, le=120)
    manual: str | None = None
    attributes: dict[str, str] = {}
    """The table's other columns, for breakdowns."""


class History(Record):
    """What earlier sessions say about this therapist and this client."""

    therapist_sessions: int | None = None
    previous_phq: int | None = None
    earlier_alerts: int = 0


FaceScale = Literal["intensity", "probability"]
"""OpenFace's 0 to 5, or py-feat's 0 to 1."""


class Session(Record):
    id: str
    turns: list[Turn]
    info: SessionInfo = SessionInfo()
    language: str | None = None
    """ISO 639-1; None if there is too little text to tell."""
    face_scale: FaceScale | None = None
    notices: list[str] = []
    """What a reader should know about the input: inferred roles, a stream that was left out."""


class CodedSession(Record):
    """A session whose turns people have labelled."""

    session: Session
    labels: list[dict[str, str]]
    """For each turn, its label by task. A task that was not coded is absent."""
    group: str
    """Sessions of one group (a client, a source video) never straddle a split."""
    fold: int | None = None
