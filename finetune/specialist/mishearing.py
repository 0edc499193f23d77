"""The risk models' revision: passages as poor captions would give them.

A model that has read only sensible text takes nonsense for an oblique disclosure.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...schema.text import unpunctuated
from ...specialists.model import Specialist, bundled
from ...specialists.plain_words import is_grave
from ...specialists.risk import grave_chances
from ...specialists.windows import Passage
from .recipe import Example

_TRIED, _FEWEST_WORDS = 14_000, 12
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
        is_quiet = _is_quiet(example)
        share = self._chance.uniform(*_MISHEARD_SHARE) * (1 if is_quiet else 0.4)
        before, text = (
            " ".join(
                heard
                for word in unpunctuated(part).split()
                for heard in (self._slip(word) if self._slips(word, share) else [word])
            )
            for part in example.passage
        )
        # Chance can make a real disclosure, which should not be taught as quiet.
        if not text or (is_quiet and is_grave(Passage(before, text))):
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


def revision(examples: Sequence[Example], size: int) -> list[Example]:
    """About `size` examples: misheard talk that alarms the small model, misheard risk, and a
    reminder of the rest."""
    chance = random.Random(0)
    calm = [e for e in examples if _is_quiet(e) and not is_grave(e.passage)]
    mishearer = Mishearer([example.passage.text for example in calm], chance)

    def drawn(pool: Sequence[Example], count: int) -> list[Example]:
        return chance.choices(pool, [example.share for example in pool], k=count)

    talk = list(map(mishearer.mishear, drawn(list(filter(_is_wordy, calm)), _TRIED)))
    small = Specialist(bundled("risk"))
    alarm = grave_chances(small, small.probabilities([example.passage for example in talk]))
    alarming = [talk[at] for at in np.argsort(-alarm.sum(axis=1))[: min(size // 3, _TRIED // 3)]]
    risky = drawn([e for e in examples if _is_wordy(e) and not _is_quiet(e)], len(alarming) // 2)
    rest = drawn(examples, size - len(alarming) - len(risky))
    return [replace(e, share=1.0) for e in (*alarming, *map(mishearer.mishear, risky), *rest)]


def _is_quiet(example: Example) -> bool:
    return "quiet" in example.labels["level"]


def _is_wordy(example: Example) -> bool:
    return len(example.passage.text.split()) >= _FEWEST_WORDS


def _sounds(word: str) -> tuple[str, str]:
    """Its opening and its ending, each with its rough length."""
    return f"{word[:2]}-{len(word) // 3}", f"{len(word) // 3}-{word[-2:]}"
