"""Two more witnesses for each passage that the risk specialist suspects.

Fine-tuned on oblique disclosures, it now and then hears one in talk about nothing. A model of the
wording and one of the frozen encoder's meaning are weaker, but they make other mistakes.
"""

import zlib
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..schema.labels import Level
from ..schema.text import words
from .embedder import embed
from .windows import Passage

WITNESSES = "witnesses.safetensors"
LEVELS = (Level.ALERT, Level.CONCERN)
BUCKETS = 2**17
SUSPECT_FROM = 0.01
_ANSWER_WORDS, _STEM_LETTERS = 10, 5
Weights = Mapping[str, np.ndarray]


def wording(passage: Passage) -> list[int]:
    """The buckets of its words, stems and pairs. What came before a short answer counts apart."""
    said, before = words(passage.text), words(passage.before)
    terms = [*said, *map(" ".join, pairwise(said))]
    terms += [f"{word[:_STEM_LETTERS]}~" for word in said if len(word) >= _STEM_LETTERS]
    if len(said) <= _ANSWER_WORDS:
        terms += [f"<{term}" for term in (*before, *map(" ".join, pairwise(before)))]
    else:
        terms += [f"<<{word}" for word in before]
    return sorted({zlib.crc32(term.encode(errors="replace")) % BUCKETS for term in terms})


def meaning(passages: Sequence[Passage]) -> np.ndarray:
    """A short answer is embedded with its question."""
    return embed(
        [" ".join(p).strip() if len(p.text.split()) <= _ANSWER_WORDS else p.text for p in passages]
    )


def testimony(weights: Weights, passages: Sequence[Passage], chances: np.ndarray) -> np.ndarray:
    """Log-odds by passage, level and witness. `chances` are the specialist's own, for `LEVELS`."""
    own = np.log(chances.clip(1e-5) / (1 - chances).clip(1e-5))
    worded = [weights["wording"][wording(p)].sum(axis=0, dtype=np.float32) for p in passages]
    hidden = np.maximum(meaning(passages) @ weights["hidden"] + weights["hidden_bias"], 0)
    return np.stack([own, np.array(worded), hidden @ weights["meaning"]], axis=2)


def verdict(weights: Weights, passages: Sequence[Passage], chances: np.ndarray) -> np.ndarray:
    """`chances`, with those of the suspect passages weighed against the witnesses."""
    suspects = np.flatnonzero(chances.sum(axis=1) >= SUSPECT_FROM)
    if not len(suspects):
        return chances
    odds = testimony(weights, [passages[at] for at in suspects.tolist()], chances[suspects])
    logits = (odds * weights["trust"]).sum(axis=2) + weights["bias"]
    chances = chances.copy()
    chances[suspects] = np.exp(-np.logaddexp(0, -logits))
    chances[:, 1] = np.minimum(chances[:, 1], 1 - chances[:, 0])
    return chances
