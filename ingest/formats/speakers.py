"""Telling `Dana: ...` from a colon in someone's speech."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...schema.labels import Role
from ..deidentify.lexicon import is_everyday, is_personal, listed
from ..deidentify.vocabulary import FUNCTION
from ..labels import is_anonymous, label_words, respelled, stated_role
from ..speech import CLOCK, DATE, parse_seconds

_STAMP = rf"[\[(#]?(?:{DATE})?{CLOCK}(?: ?[AaPp][Mm]\b)?[\])#]?"
_TO = r" ?(?:-{1,2}>?|–|—) ?"
_TIMES = re.compile(rf"({_STAMP})(?:{_TO}({_STAMP}))?")
_LEADING_TIMES = re.compile(rf"{_TIMES.pattern}(?:\s+[-–|]\s+|\s+|(?<=[\])])|$)")
_TRAILING_TIMES = re.compile(rf"\s(?:- )?{_TIMES.pattern}$")
_BRACKETED_TIMES = re.compile(rf"(?=[\[(#]){_TIMES.pattern}(?<=[\])#])\s*")
_BULLET = re.compile(r"(?:>+|[-•*–] |\d{1,4}[.)]?\s(?=\s*[^\W\d]))\s*")
_LABELLED = re.compile(
    r"\[(?P<bracketed>[^\[\]]{1,60})\](?P<colon>:)?\s*"
    r"|(?P<label>(?:[^:：\t]|(?<=\d):(?=\d)){1,80}?) ?(?:(?<!\d):|:(?!\d)|：|\t)(?!//)\s*"
)
# "Sam (crying)", but not "Sam (he/him)".
_REMARK = re.compile(r"(.+?)(?: ?[(\[]([A-Za-z][^/()\[\]]*)[)\]]|, ([a-z]+(?:ing|ly)))")
_GLUED_NUMBER = re.compile(r"(?<=[^\W\d])\d+$")
_DASHED = re.compile(r"(?P<label>[^\W\d]+(?: ?\d+)?)(?: ?[-–—] | > )\s*")
_ROLE = r"(?=[A-Z])(?i:therapist|counsell?or|client|patient|th|cl|[tcp])"
# A slip of the finger, or a style without the colon: `C; no`, `(Client) no`, `CLIENT I said no`.
_COLONLESS = re.compile(
    rf"\(?(?P<label>{_ROLE})(?:[;)]\s*|\. +(?![\w ]{{0,20}}:)| {{2,}}(?!\s|\d+:\d)"
    r"| (?![\w .]{0,25}:)(?=(?P<opener>[^\W\d]+)))"
)
_HEADINGS = frozenset(
    "date time duration length session note notes nb title subject topic location setting file "
    "audio recording transcript transcription transcribed transcriber language summary comment "
    "comments commentary reflection homework agenda participants attendees speakers keywords "
    "name id dob age diagnosis number example context background source exported generated".split()
)
# These can end a name, so they count only where they start a label.
_OPENING_HEADINGS = frozenset(
    "page case place plan goal goals step question answer warning present created end "
    "monday tuesday wednesday thursday friday saturday sunday".split()
)
_NAME_PARTICLES = frozenset("de da di du la le van von der den del bin al el and of s".split())


@dataclass(frozen=True)
class Line:
    """A line cut into its parts. `label` is only a candidate until `choose_speakers` agrees."""

    label: str
    speech: str
    whole: str
    """What was said, if the label turns out to be part of it."""
    start: float | None = None
    end: float | None = None


def cut_line(text: str) -> Line:
    """Reads `Dana: words`, `[Dana] words` and `T - words`, with a time on either side of it."""
    text = re.sub(r"^([\d\s:.\[\]()>-]{0,24})(\*\*|__)(.{1,60}?)\2", r"\1\3", text.strip())
    # The end of a wrapped "[inaudible 00:01:04]" is no time stamp.
    times = None if re.match(r"[\d:.]+[\])]", text) else _LEADING_TIMES.match(text)
    rest = text[times.end() :] if times else text
    bullet = _BULLET.match(rest)
    label, speech = _cut_label(rest[bullet.end() :] if bullet else rest)
    if label and not times:
        if times := _TRAILING_TIMES.search(label):
            label = label[: times.start()].strip()
        elif times := _BRACKETED_TIMES.match(speech) or re.match(rf"{_TIMES.pattern}\t", speech):
            speech = speech[times.end() :]
    if (remark := _REMARK.fullmatch(label)) and _is_remark(remark[1], remark[2] or remark[3]):
        label, speech = remark[1], f"({remark[2] or remark[3]}) {speech}"
    label = respelled(label)
    # A wrapped line may open with a time that was spoken: "10:30 is when I wake".
    is_stamp = not rest or text[:1] in "[(#" or (times and times[1].count(":") == 2)
    whole = rest if is_stamp else text
    if times is None or not (label or is_stamp):
        return Line(label, speech, whole)
    start, end = (parse_seconds((stamp or "").strip("#")) for stamp in times.groups())
    return Line(label, speech, whole, start, end)


def cut_lines(texts: Sequence[str]) -> list[Line]:
    """`C2:20 pills` holds no time where `C2`, or `C1`, is a label on another line."""
    lines = [cut_line(text) for text in texts]
    labels = {_GLUED_NUMBER.sub("#", line.label) for line in lines if line.label}
    for at, text in enumerate(texts):
        spaced, count = re.subn(r"([^\W\d] ?\d+):(?=\d)", r"\1: ", text, count=1)
        if count and _GLUED_NUMBER.sub("#", (line := cut_line(spaced)).label) in labels:
            lines[at] = line if line.label != lines[at].label else lines[at]
    return lines


def choose_speakers(lines: Sequence[Line]) -> dict[str, str]:
    """The labels that are speakers, each with its name: `T12` is `T` where turns are numbered."""
    names = _without_turn_numbers([line.label for line in lines if line.label])
    counts = Counter(names[line.label].casefold() for line in lines if line.label)
    chosen = {
        label: name
        for label, name in names.items()
        if (_is_role(name) and len(name) > 1)
        or (name in ("T", "C") and "b" not in counts)  # but not the C of an A-B-C
        or _recurs(name, counts[name.casefold()], counts.total())
    }
    spoken = [line for line in lines if line.whole]
    has_pair = len(set(chosen.values())) > 1
    is_regular = counts.total() >= 0.8 * len(spoken)
    for line in spoken:
        if not has_pair:
            is_lone_word = (
                is_regular and len(line.label.split()) == 1 and not is_heading(line.label)
            )
            is_believed = is_name(line.label) or is_lone_word
        else:  # a third person who speaks once, where a line without a speaker is the exception
            is_expected = is_regular or line.start is not None
            is_believed = is_expected and is_name(line.label) and not _is_word(line.label)
        if is_believed:
            chosen[line.label] = names[line.label]
    return chosen


def is_name(label: str) -> bool:
    """Whether `label` is written as a name is, such as `Reyes, Dana (she/her)`."""
    words = re.findall(r"[^\W\d_][\w'’]*", re.sub(r"\(.*\)|['’]s .*", "", label))
    capitalised = all(not word[0].islower() or word in _NAME_PARTICLES for word in words)
    is_sentence = re.search(r"[?!\"“”]|\w{5}\.", label) or (len(words) > 1 and "I" in words)
    return 0 < len(words) <= 5 and capitalised and not is_sentence and not is_heading(label)


def is_heading(label: str) -> bool:
    words = label_words(label)
    return not (_HEADINGS.isdisjoint(words) and _OPENING_HEADINGS.isdisjoint(words[:1]))


def _is_remark(label: str, added: str) -> bool:
    """`crying` and `to therapist` say how it was said; `wife` and `Sam` say who said it."""
    if added.lower().startswith("to "):
        return True
    if stated_role(added) is not Role.UNKNOWN or is_anonymous(added):
        return False
    first = label_words(added)[0]
    is_word = is_everyday(first) and first not in listed("given") and not added.isupper()
    return added[0].islower() or added.startswith("CONT") or (is_word and is_anonymous(label))


def _is_word(label: str) -> bool:
    word = label.casefold()
    is_plain = word in listed("common") or (is_everyday(word) and not is_personal(word))
    return len(word) == 1 or (is_plain and word not in listed("frequent_given"))


def _cut_label(text: str) -> tuple[str, str]:
    dashed = _DASHED.match(text)
    if dashed and _is_role(dashed["label"]) and dashed["label"] not in ("I", "A", "a", "i"):
        return dashed["label"], text[dashed.end() :]
    if (match := _COLONLESS.match(text)) and _opens_speech(match["label"], match["opener"]):
        return match["label"], text[match.end() :]
    if not (match := _LABELLED.match(text)):
        return "", text
    label, speech = (match["label"] or match["bracketed"]).strip(), text[match.end() :]
    is_remark = match["bracketed"] and not match["colon"] and not (speech and is_name(label))
    return ("", text) if is_remark and not _is_role(label) else (label, speech)


def _opens_speech(label: str, word: str | None) -> bool:
    """After a bare space: `Client I know`, but not `Client Interview` or `Client was late`."""
    if word is None:
        return True
    if label.isupper() and len(label) > 2:
        return word == "I" or not word.isupper()
    return word.istitle() and word != "A" and word.lower() in FUNCTION


def _is_role(label: str) -> bool:
    words = label_words(label)
    if len(words) > 3 or is_heading(label) or not words:
        return False
    if stated_role(label) is not Role.UNKNOWN:
        return len(words) == 1 or is_name(label)
    return is_anonymous(label) and (label[0].isupper() or label[-1].isdigit())


def _recurs(label: str, count: int, total: int) -> bool:
    if is_name(label):  # "Relaxation:" twice in a long session is advice, not a person
        return count >= (max(2, total / 12) if len(label) > 1 and _is_word(label) else 2)
    words = set(label_words(label))
    is_speech = words & {"said", "says", "say", "was", "is", "like", "goes", "thought", "asked"}
    is_frequent = count >= max(2, total / 12) and len(words) <= 4
    return is_frequent and not is_speech and not is_heading(label)


def _without_turn_numbers(labels: Sequence[str]) -> dict[str, str]:
    stems = {label: re.sub(r"[ ._-]?\d+$", "", label) or label for label in labels}
    numbered = [label for label in labels if stems[label] != label]
    counts_turns = len(set(numbered)) >= max(3, 0.8 * len(numbered))
    if counts_turns and len({stems[label] for label in numbered}) > 1:
        return stems
    return {label: label for label in labels}
