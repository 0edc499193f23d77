"""noScribe's HTML, and the marks for pauses and overlaps that all its exports share."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..documents import html_text
from ..speech import Transcript, Utterance, merge_runs

_SIGNS = re.compile(r"noScribe vers|//S\d\d:|^S\d\d: .*\(\.+\)", re.M)
_ANCHOR = re.compile(r"<a name=\"ts_(\d+)_(\d+)_/*([^\"]*)\"\s*>")
_PAUSE = re.compile(r"\(\.+\)|\(\d+ [^\W\d]+(?: [^\W\d]+){1,2}\)")
_STAMP = re.compile(r"\[\d\d:\d\d:\d\d\]")
_OVERLAP = re.compile(r"(?<!\S)//(?:([^\s/:][^/:]{0,30}):)?")
_LABEL = re.compile(r"\s*([^\s/:\[][^/:\[.?!]{0,30}):\s")


def is_noscribe(text: str) -> bool:
    return bool(_SIGNS.search(text))


def has_anchors(markup: str) -> bool:
    return bool(_ANCHOR.search(markup))


def without_header(lines: Sequence[tuple[int, str]]) -> Sequence[tuple[int, str]]:
    """The title, the credit, the audio file's name and the settings are not speech."""
    credit = next((at for at, line in enumerate(lines[:5]) if "noScribe" in line[1]), None)
    if credit is None:
        return lines
    settings = (at for at in range(credit, len(lines[: credit + 3])) if " | " in lines[at][1])
    return lines[next(settings, credit) + 1 :]


def split_overlaps(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """`//S00: Mhm. //` inside a turn is the other person; its times are unknown."""
    for turn in utterances:
        texts = _OVERLAP.split(_STAMP.sub("", _PAUSE.sub("", turn.text)))
        speakers = [turn.speaker, *(label or turn.speaker for label in texts[1::2])]
        pieces = [
            Utterance(speaker, text, line=turn.line)
            for speaker, text in zip(speakers, texts[::2], strict=True)
            if text.strip()
        ]
        if pieces:
            pieces[0].start, pieces[-1].end = turn.start, turn.end
        yield from pieces


def parse_html(markup: str) -> Transcript:
    """Each anchor has its own times. A name edited in the text wins over the anchors'."""
    anchors = list(_ANCHOR.finditer(markup))
    stops = [*(anchor.start() for anchor in anchors[1:]), len(markup)]
    segments, names, paragraph, position = [], {}, 0, 0
    for anchor, stop in zip(anchors, stops, strict=True):
        if opened := len(re.findall(r"<p\b", markup[position : anchor.start()])):
            paragraph, names = paragraph + opened, {}
        position = anchor.start()
        # Up to the next anchor, so that words typed between two anchors are kept.
        text, speaker = html_text(markup[anchor.end() : stop]), anchor[3]
        if opened and speaker and (label := _LABEL.match(text)):
            names[speaker], text = label[1], text[label.end() :]
        elif (label := _OVERLAP.match(text.lstrip())) and label[1]:
            names[speaker] = label[1]
        start, end = int(anchor[1]) / 1000, int(anchor[2]) / 1000
        segments.append(Utterance(names.get(speaker, speaker), text, start, end, paragraph))
    return Transcript(merge_runs(split_overlaps(segments)))
