"""Lines of text: typed transcripts, and the exports of Teams, Meet, Otter, Zoom and noScribe."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...schema.text import words
from ..deidentify.lexicon import Sort, fold, sort_of
from ..labels import is_anonymous
from ..speech import CLOCK, Transcript, Utterance, merge_runs, parse_seconds
from .noscribe import is_noscribe, split_overlaps, without_header
from .speakers import Line, choose_speakers, cut_line, is_heading, is_name

Numbered = tuple[int, str]

_ZOOM_HEADER = re.compile(r"\[([^\]]+)\] (\d\d:\d\d:\d\d)")
_TIMED_HEADER = re.compile(rf"([^\s:]{{1,30}}(?: [^\s:]{{1,30}}){{0,6}})(\s+)({CLOCK})")
_BARE_TIME = re.compile(rf"[#* ]*({CLOCK})[* ]*(?:\{{#.*\}})?")
_NOT_SPEECH = re.compile(
    r"[^:]{1,60} (?:started|stopped) transcription|Transcribed by (?:https?://)?otter\.ai"
    rf"|[#* ]*(?:Transcription|Meeting) ended after {CLOCK}.{{0,30}}"
    r"|\*?This editable transcript was computer generated.{0,120}"
    r"|[-=_*~]{3,}|Page \d+(?: of \d+)?|[\[(]?End of (?:transcript|session|recording)\.?[\])]?",
    re.I,
)
_MEET = re.compile(r"Transcription ended after|Gemini's notes|This editable transcript")
_FIRST_PERSON = frozenset({"i", "i'm", "i've", "me", "my", "myself", "you"})
_STYLES = frozenset({"dr", "mr", "mrs", "ms", "phd"})
_NEXT_TURN = re.compile(r"(?<=[.?!…]) +(?=(?=[A-Z])(?i:therapist|counsell?or|client|patient): )")
_LONGEST_HEADING_WORDS = 11


def parse_lines(numbered: Sequence[Numbered]) -> Transcript:
    """Speakers are empty if no line names one."""
    pieces = ((number, piece) for number, text in numbered for piece in _NEXT_TURN.split(text))
    lines = [(number, text.strip()) for number, text in pieces if text.strip()]
    whole = "\n".join(text for _, text in lines)
    lines = [(number, text) for number, text in lines if not _NOT_SPEECH.fullmatch(text)]
    if is_noscribe(whole):
        return Transcript(merge_runs(split_overlaps(_parse(without_header(lines)).utterances)))
    if _MEET.search(whole):
        return _parse_meet(lines)
    if sum(bool(_ZOOM_HEADER.fullmatch(text)) for _, text in lines) >= max(1, len(lines) / 5):
        return _parse_zoom_captions(lines)
    return _parse(lines)


def keep_remarks(transcript: Transcript, outside: Sequence[Numbered]) -> None:
    """Of the text before the turns, keep what could be speech or a note, and own up to the rest."""
    remarks = [
        Utterance("", text, line=number)
        for number, text in outside
        if len(said := words(text)) > _LONGEST_HEADING_WORDS
        or not _FIRST_PERSON.isdisjoint(said)
        or (len(said) > 3 and text.endswith((".", "?", "!")))
    ]
    transcript.utterances[:0] = remarks
    if len(remarks) < len(outside):
        transcript.notices.append("The heading above the first turn was left out.")


def _parse(numbered: Sequence[Numbered]) -> Transcript:
    texts = [text for _, text in numbered]
    lines = _cut_lines(texts)
    speakers = choose_speakers(lines)
    headers = _headers(texts)
    is_export = len(headers) > sum(line.label in speakers for line in lines)
    if is_export:
        lines = [headers.get(at, Line("", text, text)) for at, text in enumerate(texts)]
        speakers = {line.label: line.label for line in headers.values() if line.label}
    first = _first_turn(lines, speakers)
    numbers = [number for number, _ in numbered]
    utterances = _gather(numbers[first:], lines[first:], speakers, is_export)
    transcript = Transcript(merge_runs(utterances) if is_export else utterances)
    stamps = [at for at in range(first) if not lines[at].whole]
    if stamps and transcript.utterances and transcript.utterances[0].start is None:
        transcript.utterances[0].start = lines[stamps[-1]].start
    keep_remarks(transcript, [numbered[at] for at in range(first) if at not in stamps])
    return transcript


def _cut_lines(texts: Sequence[str]) -> list[Line]:
    lines = [cut_line(text) for text in texts]
    timed = [at for at, line in enumerate(lines) if line.start is not None]
    # The only time in a file, unless it opens the file, is one that somebody said.
    if len(timed) == 1 and re.fullmatch(r"\d+:\d\d", text := texts[timed[0]]) and timed[0]:
        lines[timed[0]] = Line("", text, text)
    return lines


def _headers(texts: Sequence[str]) -> dict[int, Line]:
    """Lines that hold only a speaker, with or without a time, above what was said."""
    timed = {at: match for at, text in enumerate(texts) if (match := _TIMED_HEADER.fullmatch(text))}
    counts = Counter(match[1] for match in timed.values())
    headers = {
        at: Line(match[1], "", match[0], parse_seconds(match[3]))
        for at, match in timed.items()
        # After one space, as copying from a page leaves it, "see you at 10:30" would pass too.
        if (len(match[2]) > 1 or match[2] == "\t")
        or (is_name(match[1]) and (counts[match[1]] > 1 or is_anonymous(match[1])))
    }
    for at, text in enumerate(texts):
        label = text.strip("#* ")
        if len(label) > 4 and label[-1].isalnum() and is_anonymous(label) and is_name(label):
            headers.setdefault(at, Line(label, "", text))
    bare = {at: match[1] for at, text in enumerate(texts) if (match := _BARE_TIME.fullmatch(text))}
    if len(headers) >= len(bare) / 2:
        headers |= {at: Line("", "", "", parse_seconds(stamp)) for at, stamp in bare.items()}
    return headers


def _first_turn(lines: Sequence[Line], speakers: dict[str, str]) -> int:
    """Past the title, and past a cast list such as `Therapist: Dana Reyes`."""
    labelled = [at for at, line in enumerate(lines) if line.label in speakers]
    if not labelled:
        return 0
    cast = 0
    while cast < len(labelled) - 1 and _introduces(lines[labelled[cast]]):
        cast += 1
    between = lines[labelled[0] : labelled[cast]]
    is_cast = cast > 1 or any(line.label and is_heading(line.label) for line in between)
    return labelled[cast if is_cast else 0]


def _introduces(line: Line) -> bool:
    """Whether a role is followed by nothing but a name, which is then no turn."""
    said = [fold(word) for word in words(line.speech) if len(word) > 1 and word not in _STYLES]
    sorts = set(map(sort_of, said))
    is_reply = (
        re.search(r"[?!…]|\w\w\.$", line.speech) or Sort.KEPT in sorts or sorts == {Sort.WORD}
    )
    is_role = is_anonymous(line.label) and len(line.label) > 3 and line.start is None
    return is_role and is_name(line.speech) and not is_reply and bool(said or line.speech.isupper())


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
    return [replace(turn, text=" ".join(parts)) for turn, parts in turns]


def _parse_meet(lines: Sequence[Numbered]) -> Transcript:
    """What stands before the first bare time is a list of invitees and a machine's summary."""
    stamps = {number: match[1] for number, text in lines if (match := _BARE_TIME.fullmatch(text))}
    plain = [(number, stamps.get(number, text)) for number, text in lines]
    if not any("Gemini" in text for _, text in lines):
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
