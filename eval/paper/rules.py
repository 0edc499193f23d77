"""Labels made by rules, as the paper's were. It does not print its rules, so these are ours."""

import re
from collections.abc import Sequence

from ...schema.labels import Behaviour, Role
from ...schema.session import Turn
from ...schema.text import sentences, unpunctuated

_OPEN_QUESTION = re.compile(
    r"(?:(?:so|and|okay|well|now|um) )*"
    r"(?:what|how|why|describe|(?:(?:can|could) you )?tell me|in what ways?)\b"
)
# Without punctuation, a question can begin anywhere in a turn.
_ANY_QUESTION = re.compile(
    r"\b(?:(?:what|how|why|where|when|who) (?:is|are|was|were|do|does|did|would|could|might|will)"
    r"|(?:do|did|are|were|have|can|could|would) you)\b"
)
_REFLECTION = re.compile(
    r"\b(?:(?:it|that|you) (?:sounds?|seems?)|sounds like|seems like|you're (?:feeling|saying)"
    r"|what i(?: hear|'m hearing)|that must)\b|^(?:so )?you (?:feel|felt)\b"
)
_BOND = re.compile(
    r"\b(?:together|let's|thank you|thanks|i understand|sorry to hear|makes sense)\b"
)
_STRAIN = re.compile(
    r"\b(?:whatever|rather not|don't want to talk|you don't understand|pointless)\b"
)


def technique(turn: Turn) -> Behaviour | None:
    """An open question or reflective listening; None for a turn that shows neither, or both."""
    said = [unpunctuated(sentence) for sentence in sentences(turn.text)]
    reflects = any(map(_REFLECTION.search, said))
    asks = any(_OPEN_QUESTION.match(one) and not _REFLECTION.match(one) for one in said)
    also_asks = "?" in turn.text or any(map(_ANY_QUESTION.search, said))
    if turn.role is not Role.THERAPIST or asks == reflects or (reflects and also_asks):
        return None
    return Behaviour.QUESTION if asks else Behaviour.REFLECTION


def alliance(turns: Sequence[Turn]) -> float:
    """From 1 to 5: phrases of bond against phrases of strain, drawn to 3 when they are few."""
    text = unpunctuated(" ".join(turn.text for turn in turns))
    bond, strain = len(_BOND.findall(text)), len(_STRAIN.findall(text))
    return 3 + 2 * (bond - strain) / (bond + strain + 4)
