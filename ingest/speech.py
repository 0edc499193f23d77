"""What every format is parsed to, and how that becomes a session's turns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..schema.labels import Role
from ..schema.session import Session, SessionInfo, Turn
from . import limits
from .labels import label_roles, respelled, stated_role
from .tables import parse_number

UNKNOWN_SPEAKER = "Unknown"
CLOCK = r"\d{1,3}:\d{1,2}(?::0?\d{1,2})?(?:[.,]\d{1,6})?"
DOTTED_CLOCK = r"[0-2]?\d\.[0-5]\d\.[0-5]\d(?:[.,]\d{1,6})?"
DATE = r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4}(?:T|,? )"
_FRAMES, _ZONE = r"[:;]\d\d", r"Z|\+\d\d:?\d\d|(?<=:\d\d:\d\d)-\d\d:\d\d"
_CLOCK = re.compile(
    rf"[\[(]?(?:{DATE})?({CLOCK})(?:{_FRAMES}|{_ZONE}| ?([ap])\.?m\.?)?[\])]?", re.I
)
_WITH_UNITS = re.compile(r"(?:(\d+) ?h ?)?(\d+) ?m(?:in)? ?(?:(\d+) ?s(?:ec)?)?")
_ROLE_AND_NAME = re.compile(r"(.+?) ?\((.+)\)")
_EARLIEST_TIME_OF_DAY_S = 6 * 3600


@dataclass(slots=True)
class Utterance:
    """A row, a cue or a paragraph. The speaker is empty where the file names none."""

    speaker: str
    text: str
    start: float | None = None
    end: float | None = None
    line: int | None = None
    role: Role | None = None


@dataclass
class Transcript:
    utterances: list[Utterance]
    notices: list[str] = field(default_factory=list)
    info: SessionInfo = field(default_factory=SessionInfo)


def parse_seconds(stamp: str) -> float | None:
    """From `83.5`, `83,5 s`, `1:23.5`, `00:01:23,500`, `1m23s` or `2:01:23 PM`."""
    if "m" in stamp and (match := _WITH_UNITS.fullmatch(stamp)):
        stamp = ":".join(match.groups("0"))
    if re.fullmatch(DOTTED_CLOCK, stamp):
        stamp = stamp.replace(".", ":", 2)
    if not (match := _CLOCK.fullmatch(stamp.strip())):
        return parse_number(stamp.removesuffix("s"))
    parts = [float(part) for part in match[1].replace(",", ".").split(":")]
    if match[2]:
        parts = [parts[0] % 12 + 12 * (match[2].lower() == "p"), *parts[1:], 0][:3]
    return round(sum(part * 60**power for power, part in enumerate(reversed(parts))), 6)


def in_time_order(utterances: list[Utterance]) -> list[Utterance]:
    """Sorted by start, if each has one."""
    if any(utterance.start is None for utterance in utterances):
        return utterances
    return sorted(utterances, key=lambda utterance: utterance.start or 0)


def merge_runs(utterances: Iterable[Utterance]) -> list[Utterance]:
    """Join what one named speaker says in a row: captions cut a turn into many cues."""
    runs: list[list[Utterance]] = []
    for utterance in utterances:
        if not utterance.text.strip():
            continue
        if runs and utterance.speaker and runs[-1][0].speaker == utterance.speaker:
            runs[-1].append(utterance)
        else:
            runs.append([utterance])
    return [
        replace(
            run[0],
            text=" ".join(part.text for part in run),
            end=max((part.end for part in run if part.end is not None), default=None),
        )
        for run in runs
    ]


def to_turns(utterances: Iterable[Utterance]) -> list[Turn]:
    """A turn for each utterance with words, and a role where its row or its label gives one."""
    spoken = [utterance for utterance in utterances if utterance.text.strip()]
    names = _one_name_each(utterance.speaker for utterance in spoken)
    speakers = [names[utterance.speaker] for utterance in spoken]
    roles = label_roles(names.values())
    return [
        Turn(
            id=number,
            speaker=speaker,
            role=utterance.role or roles[speaker],
            # A JSON export can hold half an emoji, which no tokenizer takes.
            text=" ".join(utterance.text.encode(errors="replace").decode().split()),
            start=utterance.start,
            end=None if (utterance.end or 0) < (utterance.start or 0) else utterance.end,
            line=utterance.line,
        )
        for number, (utterance, speaker) in enumerate(zip(spoken, speakers, strict=True))
    ]


def to_session(session_id: str, name: str, transcript: Transcript) -> Session:
    """`name` is the file's. Refuses a session that is over the limits."""
    utterances = transcript.utterances
    limits.check_count(name, len(utterances), limits.SESSION_TURNS, "turns in a session")
    characters = sum(len(utterance.text) for utterance in utterances)
    limits.check_count(name, characters, limits.SESSION_CHARACTERS, "characters in a session")
    _count_from_first(transcript)
    return Session(
        id=session_id,
        turns=to_turns(utterances),
        info=transcript.info.model_copy(update={"source": name}),
        notices=transcript.notices,
    )


def _count_from_first(transcript: Transcript) -> None:
    starts = (each.start for each in transcript.utterances if each.start is not None)
    if (zero := next(starts, 0)) < _EARLIEST_TIME_OF_DAY_S:
        return
    for each in transcript.utterances:
        each.start, each.end = (
            None
            if time is None or time < zero < time + 43_200
            else round((time - zero) % 86_400, 3)
            for time in (each.start, each.end)
        )
    transcript.notices.append("The file gives the time of day; times here count from its first.")


def _one_name_each(speakers: Iterable[str]) -> dict[str, str]:
    """Each person as first spelled. After `Client (Sam)`, both `Client` and `Sam` are that one."""
    labels = {
        speaker: respelled(" ".join(speaker.split()).rstrip(":.")) or UNKNOWN_SPEAKER
        for speaker in dict.fromkeys(speakers)
    }
    spellings = {label.casefold(): label for label in reversed(labels.values())}
    owners: dict[str, list[str]] = {}
    for label in spellings.values():
        if stated_role(label) is not Role.UNKNOWN and (match := _ROLE_AND_NAME.fullmatch(label)):
            for part in match.groups():
                owners.setdefault(part.casefold(), []).append(label)
    spellings |= {part: found[0] for part, found in owners.items() if len(found) == 1}
    return {speaker: spellings[label.casefold()] for speaker, label in labels.items()}
