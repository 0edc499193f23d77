"""A second witness for the labels that feedback is built on.

The skills specialist learned from written examples, and both over-reads and under-reads real
speech: it hears a complaint in "you don't get a medal for it", and misses "you need to quit" in
the middle of a ramble. wording.yaml lists how each label is usually worded.
"""

import math
import re
from functools import cache, cached_property, lru_cache
from pathlib import Path

from pydantic import RootModel

from .base import Record
from .files import load_yaml
from .text import words

_FILLERS = re.compile(r"(?<!\bdo )(?<!\bdid )\b(?:you know(?! best| your)|i mean|u[mh]|er)\b ?")
_STUTTERS = re.compile(r"\b((?:[\w']+ ){1,3})\1+")
_SLURRED = {"gonna": "going to", "wanna": "want to", "gotta": "got to"}
_TELLING = 0.8
_UNSUPPORTED, _DOUBT = 0.9, 7
"""The most that an unsupported label keeps, and its power: 0.95 becomes 0.63, and 0.8 0.19."""
_TIDY_WORDS = 25


class Witness(Record):
    typical: list[str] = []
    """Wording that bears the specialist out."""
    telling: list[str] = []
    """Wording that shows the label even where the specialist missed it."""
    never: list[str] = []
    required: bool = False
    """Whether a sentence without the wording is dismissed, however sure the specialist is."""
    in_a: list[str] = []
    """The behaviours that can carry it; any, if none is given."""

    @cached_property
    def patterns(self) -> dict[str, re.Pattern[str]]:
        return {name: _any_of(getattr(self, name)) for name in ("typical", "telling", "never")}

    def weigh(self, confidence: float, text: str) -> float:
        said = plain(text)
        is_telling = self.patterns["telling"].search(said)
        if not (confidence or is_telling) or self.patterns["never"].search(said):
            return 0.0
        if is_telling:
            return _TELLING + (1 - _TELLING) * confidence
        if not self.typical:
            return confidence
        if self.patterns["typical"].search(said):
            return math.sqrt(confidence)
        is_believed = _is_tidy(text, said) and not self.required
        return _UNSUPPORTED * confidence**_DOUBT if is_believed else 0.0


@cache
def witnesses() -> dict[str, Witness]:
    return load_yaml(RootModel[dict[str, Witness]], Path(__file__).with_suffix(".yaml")).root


def corroborated(label: str, confidence: float, text: str, behaviour: str | None = None) -> float:
    """The specialist's `confidence` in `label`, raised or lowered by the wording of `text`."""
    witness = witnesses().get(label)
    if witness is None:
        return confidence
    if not (confidence or witness.telling):
        return 0.0
    if behaviour and witness.in_a and behaviour not in witness.in_a:
        return 0.0
    return witness.weigh(confidence, text)


def is_worded_as(label: str, text: str, *, tellingly: bool = False) -> bool:
    """Whether `text` has the wording of `label`, whatever a specialist makes of it."""
    patterns, said = witnesses()[label].patterns, plain(text)
    found = patterns["telling"].search(said) or (not tellingly and patterns["typical"].search(said))
    return bool(found) and not patterns["never"].search(said)


@lru_cache(maxsize=8192)  # each sentence is asked about dozens of labels
def plain(text: str) -> str:
    """Lower-case words, without fillers or stutters."""
    said = " ".join(_SLURRED.get(word, word) for word in words(text))
    return _STUTTERS.sub(r"\1", _FILLERS.sub("", said) + " ").strip()


def _is_tidy(text: str, said: str) -> bool:
    """Alone, the specialist is believed only about short, fluent sentences like those it knows."""
    is_broken = "--" in text or text.strip("-—") != text
    return len(words(text)) <= min(len(said.split()), _TIDY_WORDS) and not is_broken


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    choices = "|".join(phrases).replace("_", r"(?:[\w']+ ){0,3}")
    return re.compile(rf"\b(?:{choices})" if phrases else "(?!)")
