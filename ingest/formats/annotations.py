"""Researchers' time-aligned annotations: Praat's TextGrid, and NIST's STM and RTTM."""

import re
from collections.abc import Sequence

from ...schema.errors import InputError
from ..labels import label_words
from ..speech import Transcript, Utterance, in_time_order, merge_runs

_NUMBER = r"(\d+(?:\.\d*)?)"
_STM = re.compile(rf"(\S+) +\S+ +(\S+) +{_NUMBER} +{_NUMBER}(?: +<[^>]*>)?(?: +(.*))?")
_RTTM = re.compile(rf"^SPEAKER +\S+ +\S+ +{_NUMBER} +{_NUMBER} +\S+ +\S+ +(\S+)", re.M)
_TAG = re.compile(r"</?[A-Za-z_]+/?>")
_NOT_SPEAKERS = frozenset(
    "word words phone phones phoneme phonemes syllable syllables code codes comment comments "
    "note notes noise event events tone tones".split()
)


def is_textgrid(text: str) -> bool:
    return "ooTextFile" in text[:60]


def parse_textgrid(name: str, text: str) -> Transcript:
    """Each interval tier is a speaker. A lone tier stays unmerged, to join another file's."""
    from praatio.utilities.textgrid_io import parseTextgridStr

    try:
        tiers = parseTextgridStr(f"{text}\n")["tiers"]  # or it drops the last interval
    except Exception:  # praatio raises whatever its pattern matching does
        raise InputError(f"{name}: the TextGrid is damaged. Save it again from Praat.") from None
    intervals = [tier for tier in tiers if tier["class"] == "IntervalTier"]
    spoken = [tier for tier in intervals if _NOT_SPEAKERS.isdisjoint(label_words(tier["name"]))]
    # A forced aligner writes only "Dana - words" and "Dana - phones".
    spoken = spoken or [tier for tier in intervals if "word" in tier["name"].lower()]
    transcript = Transcript(
        [
            Utterance(_speaker(tier["name"]), _TAG.sub(" ", label), float(start), float(end))
            for tier in spoken
            for start, end, label in tier["entries"]
        ]
    )
    if len(spoken) < len(tiers):
        transcript.notices.append("Tiers of words, phones, points or codes were left out.")
    return interleave([transcript]) if len(spoken) > 1 else transcript


def interleave(parts: Sequence[Transcript]) -> Transcript:
    """One conversation from its speakers' separate tiers or files."""
    utterances = [utterance for part in parts for utterance in part.utterances]
    notices = list(dict.fromkeys(notice for part in parts for notice in part.notices))
    return Transcript(merge_runs(in_time_order(utterances)), notices)


def parse_stm(text: str) -> dict[str, Transcript] | None:
    """A transcript for each recording; None if the text is not STM."""
    recordings: dict[str, list[Utterance]] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip() or line.startswith(";;"):
            continue
        if not (match := _STM.fullmatch(line.strip().replace("\t", " "))):
            return None
        recording, speaker, start, end, said = match.groups("")
        if said.lower() != "ignore_time_segment_in_scoring":
            utterance = Utterance(speaker, said, float(start), float(end), number)
            recordings.setdefault(recording, []).append(utterance)
    return {name: interleave([Transcript(said)]) for name, said in recordings.items()} or None


def name_speakers(transcript: Transcript, rttm: str) -> None:
    """Give each timed utterance to the RTTM's speaker who overlaps it most."""
    spans = [(float(at), float(at) + float(length), who) for at, length, who in _RTTM.findall(rttm)]
    for utterance in transcript.utterances:
        if utterance.start is None or utterance.end is None:
            continue
        overlaps: dict[str, float] = {}
        for start, end, who in spans:
            if (shared := min(end, utterance.end) - max(start, utterance.start)) > 0:
                overlaps[who] = overlaps.get(who, 0) + shared
        utterance.speaker = max(overlaps, key=overlaps.__getitem__, default="")
    transcript.utterances = merge_runs(transcript.utterances)
    transcript.notices.append("The speakers were taken from the RTTM file, by their times.")


def _speaker(tier: str) -> str:
    return re.sub(r"[ _-]*\bwords?$", "", tier, flags=re.I)
