"""Passages as poor captions would give them.

A model that has read only sensible text takes nonsense for an oblique disclosure.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...schema.text import unpunctuated
from ...specialists.plain_words import is_grave
from ...specialists.windows import Passage
from .recipe import Example

_MISHEARD_SHARE = (0.06, 0.3)


class Mishearer:
    def __init__(self, texts: Sequence[str], chance: random.Random) -> None:
        self._chance = chance
        self._speech = [word for text in texts for word in unpunctuated(text).split()]
        self._alike: dict[str, list[str]] = defaultdict(list)
        for word in self._speech:
            for sound in _sounds(word):
                self._alike[sound].append(word)

    def mishear(self, example: Example) -> Example:
        """A disclosure loses fewer words, and none that is grave, so that it stays one."""
        quiet = is_quiet(example)
        share = self._chance.uniform(*_MISHEARD_SHARE) * (1 if quiet else 0.4)
        before, text = (
            " ".join(
                heard
                for word in unpunctuated(part).split()
                for heard in (self._slip(word) if self._slips(word, share) else [word])
            )
            for part in example.passage
        )
        # Chance can make a real disclosure, which should not be taught as quiet.
        if not text or (quiet and is_grave(Passage(before, text))):
            return example
        return replace(example, passage=Passage(before, text), share=1.0)

    def _slips(self, word: str, share: float) -> bool:
        is_vital = word in ("no", "not", "never") or "n't" in word or is_grave(Passage("", word))
        return self._chance.random() < share and not is_vital

    def _slip(self, word: str) -> list[str]:
        """Nothing, a scrap of other talk, or a word that sounds alike."""
        draw, at = self._chance.random(), self._chance.randrange(len(self._speech))
        if draw < 0.25:
            return []
        if draw < 0.45:
            return self._speech[at : at + self._chance.randint(1, 3)]
        alike = self._alike[self._chance.choice(_sounds(word))] or [word]
        return [next((w for w in self._chance.choices(alike, k=20) if w != word), word)]


def is_quiet(example: Example) -> bool:
    return "quiet" in example.labels["level"]


def _sounds(word: str) -> tuple[str, str]:
    """Its opening and its ending, each with its rough length."""
    return f"{word[:2]}-{len(word) // 3}", f"{len(word) // 3}-{word[-2:]}"
