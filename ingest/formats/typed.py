"""Lines of text: typed transcripts, and the exports of Teams, Meet, Otter, Zoom and noScribe."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..labels import ROLE_WORDS
from ..speech import CLOCK, DOTTED_CLOCK, Transcript, Utterance, merge_runs, parse_seconds
from .headers import BARE_TIME, find_headers, is_person, with_clock_times
from .noscribe import is_noscribe, split_overlaps, without_header
from .remarks import Numbered, first_turn, keep_heading, may_disclose
from .speakers import Line, choose_speakers, cut_line, cut_lines, is_name

_ZOOM_HEADER = re.compile(r"\[([^\]]+)\] (\d\d:\d\d:\d\d)")
_NOT_SPEECH = re.compile(
    r"Transcribed by (?:https?://)?otter\.ai"
    rf"|[#* ]*(?:Transcription|Meeting) ended after {CLOCK}\W{{0,30}}"
    r"|\*?This editable transcript was computer generated.{0,120}"
    r"|[-=_*~]{3,}|Page \d+(?: of \d+)?|[\[(]?End of (?:transcript|session|recording)\.?[\])]?",
    re.I,
)
_SWITCHED = re.compile(r"([^:]{1,60}) (?:started|stopped) transcription", re.I)
_GEMINI = re.compile(r"Gemini(?:['’]s| takes) notes|Notes by Gemini")
_MEET = re.compile(r"Transcription ended after|Gemini['’]s notes|This editable transcript")
_ROLE = "(?=[A-Z])(?i:therapist|counsell?or|client|patient)"
_NEXT_TURN = re.compile(
    rf"(?<=[.?!…]) +(?=(?:{_ROLE}|[TCP]|Th|Cl): )"
    rf"|(?<=[a-z])(?<!\bmy)(?<!\bthe)(?<!\ba)(?<!\bour)(?<!\byour) +(?={_ROLE}: )"
)
_INLINE_STAMP = re.compile(r"\[\d\d:\d\d:\d\d(?:\.\d+)?\]|#\d\d:\d\d:\d\d-\d#")
_LEADS_TO_TIME = re.compile(r"\b(?:at|to|until|till|about|around|by|is|was|since|from|after)$")
_DOTTED = re.compile(rf"(?:^|(?<=[\[(])){DOTTED_CLOCK}(?=[\])]|$| [^:]{{1,40}}:)")
_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?\s+")


def parse_lines(numbered: Sequence[Numbered]) -> Transcript:
    """Speakers are empty if no line names one."""
    lines = _unnumbered([(number, text.strip()) for number, text in numbered if text.strip()])
    lines = [
        (number, piece)
        for number, text in with_clock_times(_undotted(lines))
        for piece in _turns_in(text)
    ]
    whole = "\n".join(text for _, text in lines)
    lines = [(number, text) for number, text in lines if not _is_notice(text)]
    if is_noscribe(whole):
        return Transcript(merge_runs(split_overlaps(_parse(without_header(lines)).utterances)))
    if _MEET.search(whole):
        return _parse_meet(lines)
    if sum(bool(_ZOOM_HEADER.fullmatch(text)) for _, text in lines) >= max(1, len(lines) / 5):
        return _parse_zoom_captions(lines)
    return _parse(lines)


def _is_notice(text: str) -> bool:
    """Teams puts a name, and nothing else, before "stopped transcription"."""
    if not (match := _SWITCHED.fullmatch(text)):
        return bool(_NOT_SPEECH.fullmatch(text))
    is_named = is_name(match[1]) and (is_person(match[1]) or match[1].lower() in ROLE_WORDS)
    return is_named and not cut_line(text).label and not may_disclose(text)


def _unnumbered(lines: list[Numbered]) -> list[Numbered]:
    """Without the numbers in the margin, where nearly every line has the next one."""
    matches = [_LINE_NUMBER.match(text) for _, text in lines]
    numbers = [int(match[1]) for match in matches if match]
    if sum(b == a + 1 for a, b in itertools.pairwise(numbers)) < max(3, 0.7 * len(lines)):
        return lines
    return [
        (number, text[match.end() if match else 0 :])
        for (number, text), match in zip(lines, matches, strict=True)
    ]


def _undotted(lines: list[Numbered]) -> list[Numbered]:
    """`01.02.09` could be a date, unless the file also has an hour 0. Speech is left as it is."""
    found = [_DOTTED.search(text) for _, text in lines]
    stamps = [each if each and ":" not in each.string[: each.start()] else None for each in found]
    if not any(stamp and stamp[0].startswith(("0.", "00.")) for stamp in stamps):
        return lines
    return [
        (number, text.replace(stamp[0], stamp[0].replace(".", ":", 2), 1) if stamp else text)
        for (number, text), stamp in zip(lines, stamps, strict=True)
    ]


def _turns_in(text: str) -> Iterator[str]:
    """Pasting can run several turns into a line. `1. T:` and `Dr. C:` are still one label."""
    start = 0
    for cut in _NEXT_TURN.finditer(text):
        before = text[start : cut.start()]
        if re.search(r"[^\W\d]: *\S", before) or (before[-1] in ".?!…" and " " in before):
            yield before
            start = cut.end()
    yield text[start:]


def _parse(numbered: Sequence[Numbered]) -> Transcript:
    texts = [text for _, text in numbered]
    lines = _cut_typed(texts)
    speakers = choose_speakers(lines)
    headers = find_headers(texts)
    is_export = len(headers) > sum(line.label in speakers for line in lines)
    if is_export:
        lines = [headers.get(at, Line("", text, text)) for at, text in enumerate(texts)]
        speakers = {line.label: line.label for line in headers.values() if line.label}
    first = first_turn(lines, speakers)
    numbers = [number for number, _ in numbered]
    utterances = _gather(numbers[first:], lines[first:], speakers, is_export)
    transcript = Transcript(merge_runs(utterances) if is_export else utterances)
    stamps = [at for at in range(first) if not lines[at].whole]
    if stamps and transcript.utterances and transcript.utterances[0].start is None:
        transcript.utterances[0].start = lines[stamps[-1]].start
    keep_heading(transcript, [numbered[at] for at in range(first) if at not in stamps])
    return transcript


def _cut_typed(texts: Sequence[str]) -> list[Line]:
    lines = cut_lines(texts)
    timed = [at for at, line in enumerate(lines) if line.start is not None]
    # The only time in a file, unless it opens the file, is one that somebody said.
    for at in filter(None, timed):
        is_said = len(timed) == 1 or _LEADS_TO_TIME.search(texts[at - 1][-20:])
        if is_said and re.fullmatch(r"\d+:\d\d", texts[at]):
            lines[at] = Line("", texts[at], texts[at])
    return lines


def _gather(
    numbers: Sequence[int], lines: Sequence[Line], speakers: dict[str, str], is_export: bool
) -> list[Utterance]:
    """A line without a speaker continues the turn, and a bare time starts the next."""
    turns: list[tuple[Utterance, list[str]]] = []
    stamp = Line("", "", "")
    for number, line in zip(numbers, lines, strict=True):
        if line.label in speakers:
            timed = stamp if line.start is None else line
            opened = Utterance(speakers[line.label], "", timed.start, timed.end, number)
            turns.append((opened, [line.speech]))
        elif not line.whole:
            if is_export and turns and turns[-1][0].start is None and not any(turns[-1][1]):
                turns[-1][0].start = line.start  # the time stands under the name
                continue
            if is_export:
                turns.append((Utterance("", "", line.start, line=number), []))
            stamp = line
            continue
        elif speakers:
            turns[-1][1].append(line.whole)
        else:
            timed = stamp if line.start is None else line
            turns.append((Utterance("", "", timed.start, timed.end, number), [line.whole]))
        stamp = Line("", "", "")
    return [replace(turn, text=_INLINE_STAMP.sub("", " ".join(parts))) for turn, parts in turns]


def _parse_meet(lines: Sequence[Numbered]) -> Transcript:
    """What stands before the first bare time is a list of invitees and a machine's summary."""
    stamps = {number: match[1] for number, text in lines if (match := BARE_TIME.fullmatch(text))}
    plain = [(number, stamps.get(number, text)) for number, text in lines]
    if not any(_GEMINI.search(text) for _, text in lines):
        transcript = _parse(plain)
    else:
        transcript = _parse([line for line in plain if stamps and line[0] >= min(stamps)])
        transcript.notices.append("Gemini's notes were left out: they are not speech.")
    transcript.utterances = merge_runs(transcript.utterances)
    return transcript


def _parse_zoom_captions(lines: Sequence[Numbered]) -> Transcript:
    captions: list[Utterance] = []
    for number, text in lines:
        if header := _ZOOM_HEADER.fullmatch(text):
            captions.append(Utterance(header[1], "", parse_seconds(header[2]), line=number))
        elif captions:
            captions[-1].text += f" {text}"
        else:
            captions.append(Utterance("", text, line=number))
    zero = next(caption.start for caption in captions if caption.start is not None)
    for at in reversed(range(len(captions))):
        caption = captions[at]
        if caption.start is not None:
            caption.start = (caption.start - zero) % 86_400
        if at and captions[at - 1].speaker == caption.speaker:
            caption.text = _without_repeat(captions[at - 1].text, caption.text)
    notice = "The captions give the time of day; times here count from the first caption."
    return Transcript(merge_runs(captions), [notice])


def _without_repeat(before: str, text: str) -> str:
    """A live caption can open with the last words of the one before."""
    earlier, later = before.split()[-60:], text.split()
    sizes = range(min(len(earlier), len(later)), 2, -1)
    return " ".join(later[next((size for size in sizes if earlier[-size:] == later[:size]), 0) :])
