"""The interviews of DAIC-WOZ and E-DAIC."""

import re

from ...schema.labels import Role
from ..labels import label_words
from ..speech import Transcript, merge_runs
from ..tables import Table, column_name

_NAME = re.compile(r"(\d{3,4})_transcript", re.I)
_PROMPT = re.compile(r"\w+ \((.*)\)")
_NOT_SPEECH = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\bxxx+\b|\bscrubbed_entry\b")
# Seconds by which these transcripts run ahead of their audio, as Bailey and Plumbley measured.
_OFFSETS_S = {"318": 34.320, "321": 3.838, "341": 6.189, "362": 16.858}


def participant(stem: str) -> str | None:
    """The number in `301_TRANSCRIPT`."""
    match = _NAME.fullmatch(stem)
    return match[1] if match else None


def is_woz(table: Table) -> bool:
    typed = set(map(column_name, table.headings.values()))
    return {"start_time", "speaker", "value"} <= typed


def is_extended(table: Table, stem: str) -> bool:
    columns = set(table.columns)
    is_named = participant(stem) is not None or "confidence" in columns
    has_heading = column_name(table.headings.get("start", "")) == "start_time"
    return is_named and has_heading and not columns & {"speaker", "role"}


def tidy_woz(transcript: Transcript, stem: str) -> None:
    number = participant(stem)
    offset = _OFFSETS_S.get(number or "", 0)
    for row in transcript.utterances:
        if label_words(row.speaker) == ["ellie"]:
            row.role = Role.THERAPIST
            row.text = prompt[1] if (prompt := _PROMPT.fullmatch(row.text)) else row.text
        row.text = _NOT_SPEECH.sub(" ", row.text)
        row.start, row.end = (
            None if time is None else round(time + offset, 3) for time in (row.start, row.end)
        )
    if offset:
        transcript.notices.append(f"{offset} s were added to the times, to match the recording.")
    # With no interviewer between them, the rows would merge into one turn.
    if len({row.speaker for row in transcript.utterances}) > 1:
        transcript.utterances = merge_runs(transcript.utterances)
    else:
        transcript.notices.append("The transcript has only one speaker's words.")


def tidy_extended(transcript: Transcript) -> None:
    for row in transcript.utterances:
        row.speaker = "Participant"
    transcript.notices.append(
        "E-DAIC transcripts name no speaker, so every row was taken as the participant's. "
        "Some of the interviewer's words may be among them."
    )
