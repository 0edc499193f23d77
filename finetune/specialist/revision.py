"""The examples of the risk models' last, gentler pass."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...specialists.model import Specialist, bundled
from ...specialists.plain_words import is_grave
from .losses import targets
from .mishearing import Mishearer, is_quiet
from .recipe import Example

_TRIED_FOR_EACH, _FEWEST_WORDS = 4, 12


def revision(examples: Sequence[Example], size: int) -> list[Example]:
    """About `size` examples: misheard talk that alarms the small model, misheard risk, what
    else it finds hard, and a reminder of the rest."""
    chance = random.Random(0)
    calm = [e for e in examples if is_quiet(e) and not is_grave(e.passage)]
    mishearer = Mishearer([example.passage.text for example in calm], chance)

    def drawn(pool: Sequence[Example], count: int) -> list[Example]:
        return chance.choices(pool, [example.share for example in pool], k=count)

    talk = drawn(list(filter(_is_wordy, calm)), size // 6 * _TRIED_FOR_EACH)
    risky = drawn([e for e in examples if _is_wordy(e) and not is_quiet(e)], size // 12)
    chosen = [
        *_hardest(list(map(mishearer.mishear, talk))),
        *map(mishearer.mishear, risky),
        *_hardest(drawn(examples, size // 2 * _TRIED_FOR_EACH)),
        *drawn(examples, size // 4),
    ]
    return [replace(example, share=1.0) for example in chosen]


def _hardest(examples: Sequence[Example]) -> list[Example]:
    """Those whose level the small model finds least likely. The others have little to teach."""
    small = Specialist(bundled("risk"))
    chances = small.probabilities([example.passage for example in examples])["level"]
    truth, _ = targets(small.heads["level"], examples)
    ranked = np.argsort((chances * truth).sum(axis=1))
    return [examples[at] for at in ranked[: len(examples) // _TRIED_FOR_EACH]]


def _is_wordy(example: Example) -> bool:
    return len(example.passage.text.split()) >= _FEWEST_WORDS
