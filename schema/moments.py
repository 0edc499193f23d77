"""Finding the sentences that show a skill or a code, and ranking those worth quoting."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from .fidelity import Moment
from .labels import Behaviour, Role
from .session import Sentence, Turn
from .text import is_backchannel, words
from .wording import corroborated

SURE = 0.6
"""The confidence below which a code is too doubtful to build feedback on."""
_FEWEST_WORDS, _AMPLE_WORDS = 4, 14


def spoken(turns: Iterable[Turn], role: Role) -> Iterator[tuple[Turn, Sentence]]:
    """The sentences of one role, without back-channels."""
    for turn in turns:
        if turn.role is role:
            yield from ((turn, one) for one in turn.sentences if not is_backchannel(one.text))


def labels_of(sentence: Sentence) -> dict[str, float]:
    """Its skills or stances, its behaviour and that behaviour's subtype, with their confidence."""
    labels = {name: corroborated(name, one, sentence.text) for name, one in sentence.skills.items()}
    if behaviour := sentence.codes.get("behaviour"):
        labels[behaviour.label] = behaviour.confidence
        has_subtype = behaviour.label in (Behaviour.QUESTION, Behaviour.REFLECTION)
        if has_subtype and (subtype := sentence.codes.get(behaviour.label)):
            labels[subtype.label] = min(behaviour.confidence, subtype.confidence)
    return labels


def strength(sentence: Sentence, labels: Iterable[str]) -> float:
    """The confidence that `sentence` shows one of `labels`."""
    found = labels_of(sentence)
    return max(found.get(label, 0.0) for label in labels)


def showing(turns: Iterable[Turn], role: Role, *labels: str, least: float = SURE) -> list[Moment]:
    return moments(turns, role, lambda sentence: strength(sentence, labels), least)


def moments(
    turns: Iterable[Turn], role: Role, confidence: Callable[[Sentence], float], least: float = SURE
) -> list[Moment]:
    return ranked(
        Moment(turn=turn.id, quote=sentence.text, confidence=round(value, 3))
        for turn, sentence in spoken(turns, role)
        if (value := confidence(sentence)) >= least and len(words(sentence.text)) >= _FEWEST_WORDS
    )


def ranked(found: Iterable[Moment]) -> list[Moment]:
    """One for each turn, the best first: both sure and substantial."""
    best: dict[int, Moment] = {}
    for moment in sorted(found, key=_worth, reverse=True):
        best.setdefault(moment.turn, moment)
    return list(best.values())


def replies(turns: Sequence[Turn], after: int, limit: int) -> list[Turn]:
    """The therapist's next turns, without back-channels. A turn's id is its place in `turns`."""
    found = []
    for at in range(after + 1, len(turns)):
        if turns[at].role is Role.THERAPIST and not is_backchannel(turns[at].text):
            found.append(turns[at])
            if len(found) == limit:
                break
    return found


def _worth(moment: Moment) -> float:
    substance = min(len(set(words(moment.quote))), _AMPLE_WORDS) / _AMPLE_WORDS
    return moment.confidence * (1 + substance)
