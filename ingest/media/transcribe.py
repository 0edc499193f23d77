"""A session's recordings to its transcript, on this machine."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from ...schema.session import Session
from ...schema.streams import Mask
from ..files import File
from ..speech import Transcript, Utterance, in_time_order, merge_runs, to_session
from .activity import FRAME_S
from .attribute import attribute, wordless
from .audio import Waveform, read_audio
from .kept import kept
from .models import whisper_name
from .recognise import Recogniser
from .tracks import own_speech, speaker_tracks

if TYPE_CHECKING:
    from ..source import Source

_RECIPE = 1
"""Raise it when a change should make kept transcripts be redone."""
_WORTH_SAYING_S = 3


def transcribe(source: Source, work_dir: Path | None = None) -> Session:
    """Speakers are named by their tracks, or else numbered. The result is kept in `work_dir`."""
    tracks = speaker_tracks(source.recordings)
    files = list(tracks) or source.recordings[:1]
    stored = TypeAdapter(Transcript)
    content = kept(
        work_dir,
        "transcript.json",
        files,
        f"{_RECIPE} {whisper_name()} {list(tracks.values())}",
        lambda: stored.dump_json(_from_tracks(tracks) if tracks else _from_mix(files[0]), indent=1),
    )
    transcript = stored.validate_json(content)
    if not source.is_recording:
        transcript.notices.append("The transcript names no speakers, so the recording was used.")
    if unheard := len(source.recordings) - len(files) if not tracks else 0:
        transcript.notices.append(
            f"Only {files[0].name} was transcribed, and not {unheard} more beside it. "
            "If they are further parts of the session, join them or review each."
        )
    return to_session(source.id, source.path.name, transcript)


def _from_mix(file: File) -> Transcript:
    recogniser, waveform = Recogniser(), read_audio(file)
    from .diarize import diarize

    active = diarize(waveform)
    labels = [f"Speaker {number}" for number in range(1, active.shape[1] + 1)]
    utterances, missed_s = _hear(recogniser, waveform, active, labels)
    return _transcript(utterances, missed_s, "mishear words and mix up voices that are alike")


def _from_tracks(tracks: dict[File, str]) -> Transcript:
    recogniser, waveforms = Recogniser(), [read_audio(file) for file in tracks]
    heard = [
        _hear(recogniser, waveform, speech[:, None], [label])
        for waveform, speech, label in zip(
            waveforms, own_speech(waveforms), tracks.values(), strict=True
        )
    ]
    utterances = in_time_order([utterance for said, _ in heard for utterance in said])
    return _transcript(utterances, sum(missed_s for _, missed_s in heard), "mishear words")


def _hear(
    recogniser: Recogniser, waveform: Waveform, active: Mask, labels: list[str]
) -> tuple[list[Utterance], float]:
    """What was said, and the seconds of speech that gave no words even at a second try."""
    words = recogniser.words(waveform, active.sum(axis=1) > 0)
    words += recogniser.words(waveform, wordless(words, active), retry=True)
    words.sort(key=lambda word: word.start)
    return attribute(words, active, labels), float(wordless(words, active).sum() * FRAME_S)


def _transcript(utterances: list[Utterance], missed_s: float, faults: str) -> Transcript:
    notices = [
        f"The transcript was made by speech recognition, which can {faults}. "
        "Listen to any moment that matters."
    ]
    if missed_s >= _WORTH_SAYING_S:
        notices.append(f"{missed_s:.0f} s of speech gave no words, and were not screened for risk.")
    return Transcript(merge_runs(utterances), notices)
