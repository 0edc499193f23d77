"""JSON from Whisper, WhisperX, whisper.cpp and the like, or any list of turns."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from ...schema.errors import InputError
from ..grids import Sheet, tidy
from ..speech import Transcript, merge_runs
from ..tables import Table, find_table
from .table import TURN_COLUMNS, parse_rows

Record = dict[str, Any]

_WRAPPING = re.compile(r"^(?:```|//).*", re.M)
_SEGMENTED = ("segments", "audio_segments", "transcription", "chunks")
_LISTS = (*_SEGMENTED, "utterances", "turns", "transcript", "messages", "conversation", "dialogue")


def is_json(text: str) -> bool:
    opening = "".join(_WRAPPING.sub("", text[:400]).split())
    return opening.startswith(('{"', "[{", "{}", "[]"))


def read_records(name: str, text: str) -> tuple[Table, bool]:
    """The segments as a table of turns, and whether a recogniser cut them."""
    content = _load(name, _WRAPPING.sub("", text))
    key = ""
    if isinstance(content, dict):
        if "triage" in content and "format" in content:
            raise InputError(f"{name}: this is a report, not a transcript. Move it away.")
        if isinstance(content.get("results"), dict):  # Amazon Transcribe and Deepgram
            content = content["results"]
        key = next((key for key in _LISTS if isinstance(content.get(key), list)), "")
        content = content[key] if key else [content]
    if not all(isinstance(segment, dict) for segment in content):
        content = []
    records = [piece for segment in content for piece in _by_speaker(_flatten(segment))]
    header = list(dict.fromkeys(column for record in records for column in record))
    rows = [[tidy(str(record.get(column, ""))).strip() for column in header] for record in records]
    table = find_table(name, [Sheet(list(enumerate([header, *rows])))], ("text",), TURN_COLUMNS)
    if table is None:
        raise InputError(f"{name}: the JSON has no segments with text. Export Whisper's JSON.")
    return table, key in _SEGMENTED


def parse_segments(table: Table) -> Transcript:
    transcript = parse_rows(table)
    for utterance in transcript.utterances:
        utterance.text = utterance.text.replace("[*]", "")  # whisper-timestamped's hesitation
    transcript.utterances = merge_runs(transcript.utterances)
    # Whisper's own tests for silence and for looping.
    doubtful = sum(
        (table.number(row, "compression_ratio") or 0) > 2.4
        or (
            (table.number(row, "no_speech_prob") or 0) > 0.6
            and (table.number(row, "avg_logprob") or 0) < -1
        )
        for row in table.rows
    )
    if doubtful:
        transcript.notices.append(
            f"The recogniser may have invented {doubtful} of the segments. They were kept."
        )
    return transcript


def _load(name: str, text: str) -> Any:
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [json.loads(line) for line in text.split("\n") if line.strip()]
    except ValueError, RecursionError:
        raise InputError(f"{name}: the JSON is damaged or cut short. Export it again.") from None


def _flatten(segment: Record) -> Record:
    """Without lists such as tokens and voiceprints, but for the words."""
    flat: Record = {key: it for key, it in segment.items() if isinstance(it, str | int | float)}
    for key in ("text", "content"):
        if isinstance(parts := segment.get(key), list):
            texts = (part.get("text", "") if isinstance(part, dict) else part for part in parts)
            flat[key] = " ".join(map(str, texts))
    if "text" not in flat and "content" in flat:
        flat["text"] = flat.pop("content")
    match segment:
        case {"offsets": {"from": int(start), "to": int(end)}}:
            flat |= {"start": start / 1000, "end": end / 1000}
        case {"timestamp": [start, end]}:
            flat |= {"start": start, "end": end}
    if "start" in flat and not flat.keys() & {"speaker", "role", *TURN_COLUMNS["speaker"]}:
        flat["speaker"] = "-"  # an empty cell would repeat the speaker above
    if isinstance(words := segment.get("words"), list):
        flat["words"] = [word for word in words if isinstance(word, dict)]
    return flat


def _by_speaker(segment: Record) -> Iterator[Record]:
    """WhisperX can put both people in one segment; its words say who spoke each."""
    words = segment.pop("words") if isinstance(segment.get("words"), list) else []
    said = [str(word.get("word", word.get("text", ""))).strip() for word in words]
    is_whole = "".join(said) == "".join(str(segment.get("text")).split())
    voices = [word.get("speaker") for word in words]
    if not is_whole or len({str(voice) for voice in voices if voice}) < 2:
        yield segment
        return
    first = next(filter(None, voices))
    voices = list(itertools.accumulate(voices, lambda last, own: own or last, initial=first))[1:]
    for voice, group in itertools.groupby(range(len(words)), voices.__getitem__):
        run = list(group)
        timed = [words[at] for at in run if {"start", "end"} <= words[at].keys()]
        yield segment | {
            "speaker": voice,
            "text": " ".join(said[at] for at in run),
            "start": timed[0]["start"] if timed else "",
            "end": timed[-1]["end"] if timed else "",
        }
