"""Finding the sentences that show a skill or a code, and ranking those worth quoting."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from .fidelity import Moment
from .labels import Behaviour, Role, Talk
from .session import Sentence, Turn
from .text import is_backchannel, words
from .wording import corroborated, plain

SURE = 0.6
"""The confidence below which a code is too doubtful to build feedback on."""
_LONE_REFLECTION_FROM = 0.8
_TALK_FROM = 0.7
_REPLY_WITHIN_TURNS = 200  # or each row of a monologue would search all the rest
_FEWEST_WORDS, _STATEMENT_WORDS, _AMPLE_WORDS, _RAMBLING_WORDS = 3, 6, 12, 30


def spoken(turns: Iterable[Turn], role: Role) -> Iterator[tuple[Turn, Sentence]]:
    """The sentences of one role, without back-channels."""
    for turn in turns:
        if turn.role is role:
            yield from ((turn, one) for one in turn.sentences if not is_backchannel(one.text))


def codes_of(turn: Turn, sentence: Sentence) -> dict[str, float]:
    """A sentence's behaviour, then that behaviour's subtype, with their confidence.

    Read alone, a line of a lecture ("There's yoga.") passes for a reflection, so the turn's own
    code has the last word on those.
    """
    behaviour, whole = sentence.codes.get("behaviour"), turn.codes.get("behaviour")
    if behaviour is None:
        return {}
    if behaviour.label == Behaviour.REFLECTION and whole and whole.label != behaviour.label:
        if whole.label == Behaviour.INPUT:
            return {whole.label: whole.confidence}
        if behaviour.confidence < _LONE_REFLECTION_FROM:
            return {Behaviour.OTHER: 1 - behaviour.confidence}
    codes = {behaviour.label: behaviour.confidence}
    if subtype := sentence.codes.get(behaviour.label):
        codes[subtype.label] = min(behaviour.confidence, subtype.confidence)
    return codes


def strength(turn: Turn, sentence: Sentence, labels: Iterable[str]) -> float:
    """The confidence that `sentence` shows one of `labels`: codes, skills or stances."""
    codes = codes_of(turn, sentence)
    behaviour = next(iter(codes), None)
    return max(
        codes.get(label)
        or corroborated(label, sentence.skills.get(label, 0.0), sentence.text, behaviour)
        for label in labels
    )


def is_run_on(text: str) -> bool:
    """Whether a speech recogniser left it without punctuation."""
    return not any(mark in text for mark in ".?!,")


def shows(turn: Turn, labels: Sequence[str], least: float = SURE) -> bool:
    return any(strength(turn, one, labels) >= least for _, one in spoken([turn], turn.role))


def chance_of(turn: Turn, label: str) -> float:
    """The probability of a behaviour or a kind of talk, for the turn as a whole."""
    code = turn.codes.get("behaviour") or turn.codes.get("talk")
    return code.probabilities.get(label, 0.0) if code else 0.0


def showing(turns: Iterable[Turn], role: Role, *labels: str, least: float = SURE) -> list[Moment]:
    return moments(turns, role, lambda turn, sentence: strength(turn, sentence, labels), least)


def client_talk(turns: Iterable[Turn], talk: Talk) -> list[Moment]:
    """Talk is coded by the turn, so the wording picks the sentence that stands for it."""

    def confidence(turn: Turn, sentence: Sentence) -> float:
        code = turn.codes.get("talk")
        is_statement = len(words(sentence.text)) >= _STATEMENT_WORDS and sentence.text[-1] != "?"
        if code is None or code.label != talk or not is_statement:
            return 0.0
        return corroborated(talk, code.confidence, sentence.text)

    return moments(turns, Role.CLIENT, confidence, _TALK_FROM)


def moments(
    turns: Iterable[Turn],
    role: Role,
    confidence: Callable[[Turn, Sentence], float],
    least: float = SURE,
) -> list[Moment]:
    return ranked(
        Moment(turn=turn.id, quote=one.text, confidence=round(value, 3))
        for turn, one in spoken(turns, role)
        if (value := confidence(turn, one)) >= least and len(words(one.text)) >= _FEWEST_WORDS
    )


def ranked(found: Iterable[Moment]) -> list[Moment]:
    """One for each turn, the best first: sure, substantial and easy to read."""
    best: dict[int, Moment] = {}
    for moment in sorted(found, key=_worth, reverse=True):
        best.setdefault(moment.turn, moment)
    return list(best.values())


def replies(
    turns: Sequence[Turn], after: int, limit: int, within: int = _REPLY_WITHIN_TURNS
) -> list[Turn]:
    """The therapist's next turns, without back-channels. A turn's id is its place in `turns`."""
    found = []
    for at in range(after + 1, min(after + 1 + within, len(turns))):
        if turns[at].role is Role.THERAPIST and not is_backchannel(turns[at].text):
            found.append(turns[at])
            if len(found) == limit:
                break
    return found


def _worth(moment: Moment) -> float:
    quote, said = moment.quote, words(moment.quote)
    substance = min(len(set(said)), _AMPLE_WORDS) / _AMPLE_WORDS
    fluency = min(1.0, len(plain(quote).split()) / max(len(said), 1))
    is_whole = quote[:1].isupper() and quote.endswith((".", "?", "!")) and "--" not in quote
    is_clear = is_whole and len(said) <= _RAMBLING_WORDS
    return moment.confidence * (1 + substance) * fluency * (1 if is_clear else 0.8)
