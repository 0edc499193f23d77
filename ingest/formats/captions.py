"""Timed cues: WebVTT, SRT, and the older Teams export."""

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..speech import CLOCK, Transcript, Utterance, in_time_order, merge_runs, parse_seconds
from .noscribe import is_noscribe, split_overlaps
from .remarks import Numbered, keep_disclosures, keep_heading, may_disclose
from .speakers import choose_speakers, cut_lines, is_name

_TIMING = re.compile(rf"({CLOCK})(?: *[-–—]{{1,3}}> *|(?<=\.\d{{3}}),)({CLOCK})(?: +\w+:\S+)*")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?(?:\s+/*([^<>]*))?>")
_TAG = re.compile(
    r"</?(?:[ibucv]|ruby|rt)(?:\.[\w.-]+)?>|</?(?:font|lang)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}"
)
_NOT_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_CHANGE = re.compile(r"(?:>>+|[-–] |-(?=[A-Z]))\s*")
_FASTEST_WORDS_PER_S = 5


@dataclass
class _Cue:
    line: int
    stamps: tuple[str, str]
    lines: list[str] = field(default_factory=list)

    def says(self, speaker: str, text: str) -> Utterance:
        start, end = map(parse_seconds, self.stamps)
        return Utterance(speaker, text, start, end, self.line)


def has_cues(lines: Sequence[Numbered]) -> bool:
    return any(_TIMING.fullmatch(text.strip()) for _, text in lines[:200])


def parse_captions(lines: Sequence[Numbered]) -> Transcript:
    cues, outside, comments = _read_cues([(number, text.strip()) for number, text in lines])
    if any(_VOICE.search(text) for cue in cues for text in cue.lines):
        transcript = Transcript([voice for cue in cues for voice in _voices(cue)])
    elif _names_stand_alone(cues):
        transcript = Transcript([_old_teams_turn(cue) for cue in cues if cue.lines])
    else:
        transcript = _from_labels(cues)
    if is_noscribe("\n".join(text for _, text in lines)):
        transcript.utterances = list(split_overlaps(map(_doubt_start, transcript.utterances)))
    transcript.utterances = merge_runs(in_time_order(transcript.utterances))
    keep_heading(transcript, outside)
    # Headers are worth no notice, and noScribe's two hold only settings and a file's name.
    blocks = [(number, " ".join(texts)) for number, texts in comments]
    blocks = blocks[2:] if blocks[1:] and is_noscribe(blocks[1][1]) else blocks
    notes = [(number, text) for number, text in blocks if may_disclose(text)]
    keep_disclosures(transcript, notes, "The captions' comments were")
    return transcript


def _read_cues(
    lines: Sequence[Numbered],
) -> tuple[list[_Cue], list[Numbered], list[tuple[int, list[str]]]]:
    """Text that a stray blank line has cut off from its cue still belongs to that cue."""
    cues: list[_Cue] = []
    outside: list[Numbered] = []
    comments: list[tuple[int, list[str]]] = []
    follows_blank, in_comment, numbered = True, False, False
    is_vtt = any(text.startswith("WEBVTT") for _, text in lines[:20])
    for (number, text), (_, following) in itertools.pairwise([*lines, (0, "")]):
        if timing := _TIMING.fullmatch(text):
            cues.append(_Cue(number, (timing[1], timing[2])))
            in_comment = False
        elif not text or in_comment or (is_vtt and follows_blank and _NOT_CUE.match(text)):
            if text and not in_comment:
                comments.append((number, [text.removeprefix("NOTE")]))
            elif text:
                comments[-1][1].append(text)
            in_comment = bool(text)
        elif _TIMING.fullmatch(following) and _is_cue_id(text, follows_blank, numbered, cues):
            numbered = text.isdigit()
        elif cues:
            cues[-1].lines.append(text)
        else:
            outside.append((number, text))
        follows_blank = not text
    return cues, outside, comments


def _is_cue_id(text: str, follows_blank: bool, numbered: bool, cues: Sequence[_Cue]) -> bool:
    if follows_blank:
        return len(text.split()) <= 2 and not (cues and not cues[-1].lines and " " in text)
    return text.isdigit() and (numbered or not cues)


def _plain(text: str) -> str:
    return html.unescape(_TAG.sub("", text)).strip()


def _voices(cue: _Cue) -> Iterator[Utterance]:
    pieces = ["", *_VOICE.split(" ".join(cue.lines))]
    for speaker, text in zip(pieces[::2], pieces[1::2], strict=True):
        yield cue.says(_plain(speaker or ""), _plain(text))


def _names_stand_alone(cues: Sequence[_Cue]) -> bool:
    names = [cue.lines[0] for cue in cues if len(cue.lines) > 1 and ":" not in cue.lines[0]]
    names = [name for name in names if is_name(name)]
    return len(names) > 0.8 * len(cues) and len(set(names)) <= max(3, len(names) / 3)


def _old_teams_turn(cue: _Cue) -> Utterance:
    # Nothing is padded there: 2.90 is 2 seconds and 90 milliseconds.
    start, end = (re.sub(r"(?<=\.)\d+$", lambda ms: ms[0].zfill(3), each) for each in cue.stamps)
    cue.stamps = start, end
    named = len(cue.lines) > 1
    return cue.says(cue.lines[0] if named else "", " ".join(cue.lines[named:]))


def _from_labels(cues: Sequence[_Cue]) -> Transcript:
    """Speakers from `Name:` in the text, or failing that from the marks for a change of voice."""
    texts = [(cue, at, _plain(text)) for cue in cues for at, text in enumerate(cue.lines)]
    lines = cut_lines([text for _, _, text in texts])
    speakers = choose_speakers(lines)
    if not speakers and any(_CHANGE.match(text) for _, _, text in texts):
        return _alternate([(cue, text) for cue, _, text in texts])
    named = [speakers[line.label] for line in lines if line.label in speakers]
    # Zoom names nearly every cue, so a cue without a name is nobody's in particular.
    names_every_cue = any(a == b for a, b in itertools.pairwise(named)) and (
        len(named) > 0.7 * len(cues)
    )
    utterances: list[Utterance] = []
    for (cue, at, text), line in zip(texts, lines, strict=True):
        if line.label in speakers:
            utterances.append(cue.says(speakers[line.label], line.speech))
        elif change := _CHANGE.match(text):
            utterances.append(cue.says("", text[change.end() :]))
        elif at:
            utterances[-1].text += f" {text}"
        else:
            continues = utterances and not names_every_cue
            utterances.append(cue.says(utterances[-1].speaker if continues else "", text))
    return Transcript(utterances)


def _alternate(texts: Sequence[tuple[_Cue, str]]) -> Transcript:
    utterances, changes = [], 0
    for cue, text in texts:
        change = _CHANGE.match(text)
        changes += bool(change and utterances)
        utterances.append(
            cue.says(f"Speaker {changes % 2 + 1}", text[change.end() if change else 0 :])
        )
    notice = "The captions mark changes of speaker but name nobody; two were taken to alternate."
    return Transcript(utterances, [notice])


def _doubt_start(cue: Utterance) -> Utterance:
    """noScribe gives a whole turn the times of its last segment."""
    seconds = (cue.end or 0) - (cue.start or 0)
    if len(cue.text.split()) > 2 + _FASTEST_WORDS_PER_S * seconds:
        cue.start = None
    return cue
