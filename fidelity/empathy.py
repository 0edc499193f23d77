"""Distress and empathy: whether the therapist's warmth follows the client's pain."""

import statistics
from collections.abc import Sequence

from ..schema.fidelity import Coupling
from ..schema.labels import Behaviour, Role, Skill
from ..schema.moments import chance_of, moments, replies, strength
from ..schema.session import Sentence, Turn
from ..schema.text import is_backchannel
from ..schema.wording import is_worded_as
from .counts import ratio

EMPATHIC = (Skill.EMPATHETIC, Skill.VALIDATING, Skill.SUPPORTIVE)
_DISTRESS = ("sadness", "grief", "fear", "nervousness", "disappointment", "embarrassment")
_DISTRESSED_FROM = 0.6
_MET_FROM = 0.4
_REPLIES = 2
_FEWEST_PAIRS = 10


def distress(sentence: Sentence) -> float:
    """From 0 to 1."""
    return min(1.0, sum(sentence.emotions.get(emotion, 0.0) for emotion in _DISTRESS))


def _named_distress(_: Turn, sentence: Sentence) -> float:
    """The emotion model hears sadness in "I always miss that class", so a feeling must be named."""
    level = distress(sentence)
    return level if level >= _DISTRESSED_FROM and is_worded_as("distress", sentence.text) else 0


def empathy(turn: Turn) -> float:
    """From 0 to 1. A reflection counts: it is how a therapist shows that they have heard."""
    by_sentence = (strength(turn, one, (*EMPATHIC, Behaviour.REFLECTION)) for one in turn.sentences)
    return max([chance_of(turn, Behaviour.REFLECTION), *by_sentence])


def couple(turns: Sequence[Turn]) -> Coupling | None:
    """None if no emotion was read in a client's turn that the therapist spoke after."""
    answered = {
        turn.id: max(map(empathy, following))
        for turn in turns
        if turn.role is Role.CLIENT
        and not is_backchannel(turn.text)
        and any(sentence.emotions for sentence in turn.sentences)
        and (following := replies(turns, turn.id, _REPLIES))
    }
    if not answered:
        return None
    met = {at for at, warmth in answered.items() if warmth >= _MET_FROM}
    distressed = moments((turns[at] for at in answered), Role.CLIENT, _named_distress)
    missed = [moment for moment in distressed if moment.turn not in met]
    levels = [max(map(distress, turns[at].sentences)) for at in answered]
    return Coupling(
        correlation=_correlation(levels, list(answered.values())),
        distressed=sorted(moment.turn for moment in distressed),
        met_share=ratio(len(distressed) - len(missed), len(distressed)),
        chance_share=ratio(len(met), len(answered)),
        missed=missed,
    )


def _correlation(levels: list[float], warmth: list[float]) -> float | None:
    if len(levels) < _FEWEST_PAIRS or len(set(levels)) == 1 or len(set(warmth)) == 1:
        return None
    return round(statistics.correlation(levels, warmth), 3)
