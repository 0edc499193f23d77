"""How speech is cut into words and sentences, with or without punctuation."""

import hashlib
import itertools
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

Span = tuple[int, int]

LONGEST_SENTENCE_WORDS = 40
_SHORTEST_PIECE_WORDS = 8
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_TOKEN = re.compile(r"\S+")
_SENTENCE_END = re.compile(
    r"(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)(?<!\be\.g)(?<!\bi\.e)[.?!…][\"'”’)\]]*(?:\s+|(?=[A-Z][a-z]))"
)
# Where an unpunctuated run most likely starts a new thought, the likeliest first.
_OPENERS = (
    {"so", "but", "okay", "well", "anyway", "now"},
    {"and", "because", "um", "uh", "what", "how"},
    {"i", "i'm", "i've", "it's", "you're", "that's"},
)
_BACKCHANNELS = frozenset(
    "mm hmm mhm mmhmm hm uh huh um oh ah yeah yep yes okay ok right sure alright all so well "
    "good great wow i see gotcha got it".split()
)


def words(text: str) -> list[str]:
    """Lower-case words, with their apostrophes."""
    return _WORD.findall(text.lower().replace("’", "'"))


def unpunctuated(text: str) -> str:
    """`text` as a speech recogniser would give it."""
    return " ".join(words(text))


@lru_cache(maxsize=8192)  # every search of a session asks it of every sentence
def is_backchannel(text: str) -> bool:
    """Whether `text` only shows that the speaker is listening."""
    return _BACKCHANNELS.issuperset(words(text))


def fingerprint(texts: Iterable[str]) -> str:
    """Identifies a session by its words, whatever its name, case or punctuation."""
    return hashlib.sha256(unpunctuated(" ".join(texts)).encode()).hexdigest()[:16]


def sentence_spans(text: str) -> list[Span]:
    """Character spans that hold every word of `text`, none longer than `LONGEST_SENTENCE_WORDS`."""
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [span for start, end in itertools.pairwise(cuts) for span in _pieces(text, start, end)]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    tokens = list(_TOKEN.finditer(text, start, end))
    first = 0
    while len(tokens) - first > LONGEST_SENTENCE_WORDS:
        last = first + LONGEST_SENTENCE_WORDS - _SHORTEST_PIECE_WORDS
        places = range(first + _SHORTEST_PIECE_WORDS, last)
        cut = next(
            (at for openers in _OPENERS for at in places if tokens[at][0].lower() in openers), last
        )
        yield tokens[first].start(), tokens[cut - 1].end()
        first = cut
    if tokens:
        yield tokens[first].start(), tokens[-1].end()
