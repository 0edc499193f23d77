"""The moments of technique that are worth a supervisor's time, good and bad."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..schema.fidelity import Moment
from ..schema.labels import Behaviour, Role, Skill, Talk
from ..schema.moments import SURE, labels_of, moments, replies, showing, spoken, strength
from ..schema.narrative import EvidenceKind as Kind
from ..schema.session import Sentence, Turn
from ..schema.text import is_backchannel, words

_REFLECTABLE_WORDS, _FULL_ANSWER_WORDS = 8, 15
_LONG_INPUT_WORDS = 70
_CLOSED_RUN = 3
_STACKED = 3
_TAKING_UP = (Behaviour.REFLECTION, Skill.AFFIRMATION, Skill.EVOCATION, Skill.PLANNING, "open")
_INVITED = (Skill.COLLABORATION, Skill.AUTONOMY, Skill.HOMEWORK_SET, Skill.INTERVENTION)


class Finding(NamedTuple):
    kind: Kind
    moment: Moment
    then: Sequence[int] = ()
    """The turns that followed from it."""
    detail: str | None = None


def good_moments(turns: Sequence[Turn], about_change: bool) -> Iterator[Finding]:
    """Each kind's best first. In a talk about change, the best are those that drew change talk."""
    for kind, label in ((Kind.REFLECTION, Behaviour.REFLECTION), (Kind.OPEN_QUESTION, "open")):
        found = [
            Finding(kind, moment, _answered_with(turns, moment, Talk.CHANGE) * about_change)
            for moment in showing(turns, Role.THERAPIST, label)
            if _landed(turns, moment, kind)
        ]
        found[:5] = sorted(found[:5], key=lambda finding: not finding.then)
        yield from found
    for kind, skill in ((Kind.AFFIRMATION, Skill.AFFIRMATION), (Kind.AUTONOMY, Skill.AUTONOMY)):
        yield from (Finding(kind, moment) for moment in showing(turns, Role.THERAPIST, skill))


def poor_moments(turns: Sequence[Turn], about_change: bool) -> Iterator[Finding]:
    for moment in showing(turns, Role.THERAPIST, Skill.CONFRONTATION):
        yield Finding(Kind.CONFRONTATION, moment)
    for moment in showing(turns, Role.THERAPIST, Skill.ADVICE):
        if not _was_invited(turns, moment.turn):
            pushback = _answered_with(turns, moment, Talk.SUSTAIN) * about_change
            yield Finding(Kind.ADVICE, moment, pushback)
    yield from _closed_runs(turns)
    yield from _long_inputs(turns)
    yield from _stacked_questions(turns)


def change_moments(turns: Sequence[Turn]) -> Iterator[Finding]:
    for moment in _client_talk(turns, Talk.SUSTAIN):
        yield Finding(Kind.SUSTAIN_TALK, moment)
    for moment in _client_talk(turns, Talk.CHANGE):
        yield Finding(Kind.CHANGE_TALK, moment)
        following = replies(turns, moment.turn, 1)
        if following and not _takes_up(following[0]):
            yield Finding(Kind.MISSED_CHANGE_TALK, moment, [following[0].id])


def _takes_up(reply: Turn) -> bool:
    """Either reading of the reply, whole or by sentence, is enough to acquit it."""
    whole = {code.label for code in reply.codes.values()}
    return not whole.isdisjoint(_TAKING_UP) or _shows(reply, _TAKING_UP, least=0.3)


def _client_talk(turns: Sequence[Turn], talk: Talk) -> list[Moment]:
    """Talk is coded by the turn, so its longest sentence stands for it."""
    found = [
        moment.model_copy(update={"confidence": round(code.confidence, 3)})
        for turn in turns
        if (code := turn.codes.get("talk")) and code.label == talk and code.confidence >= SURE
        for moment in moments([turn], Role.CLIENT, lambda sentence: len(words(sentence.text)), 6)
    ]
    return sorted(found, key=lambda moment: -moment.confidence)


def _closed_runs(turns: Sequence[Turn]) -> Iterator[Finding]:
    asking = [t for t in turns if t.role is Role.THERAPIST and not is_backchannel(t.text)]
    runs = [list(run) for closed, run in itertools.groupby(asking, _only_closed) if closed]
    for run in sorted(runs, key=len, reverse=True):
        if len(run) >= _CLOSED_RUN and (asked := showing(run[:1], Role.THERAPIST, "closed")):
            yield Finding(Kind.CLOSED_QUESTIONS, asked[0], [turn.id for turn in run[1:]])


def _only_closed(turn: Turn) -> bool:
    return _shows(turn, ["closed"]) and not _shows(turn, ["open", Behaviour.REFLECTION], least=0.0)


def _long_inputs(turns: Sequence[Turn]) -> Iterator[Finding]:
    lengths = {
        turn.id: sum(len(words(one.text)) for one in _having(turn, Behaviour.INPUT))
        for turn in turns
    }
    for at in sorted(lengths, key=lambda at: -lengths[at]):
        if lengths[at] >= _LONG_INPUT_WORDS and not _was_invited(turns, at):
            for moment in showing([turns[at]], Role.THERAPIST, Behaviour.INPUT):
                yield Finding(Kind.LONG_INPUT, moment)


def _stacked_questions(turns: Sequence[Turn]) -> Iterator[Finding]:
    for turn in turns:
        asked = [one for one in _having(turn, Behaviour.QUESTION) if one.text.endswith("?")]
        if len(asked) >= _STACKED:
            confidence = min(strength(one, [Behaviour.QUESTION]) for one in asked)
            moment = Moment(turn=turn.id, quote=asked[0].text, confidence=round(confidence, 3))
            yield Finding(Kind.STACKED_QUESTIONS, moment)


def _landed(turns: Sequence[Turn], moment: Moment, kind: Kind) -> bool:
    """A reflection needs something to reflect, and an open question a full answer."""
    if kind is Kind.REFLECTION:
        code = turns[moment.turn].codes.get("behaviour")
        heard = _said_by_client(turns[max(moment.turn - 1, 0) : moment.turn])
        return heard >= _REFLECTABLE_WORDS and not (code and code.label == Behaviour.INPUT)
    is_last = moment.quote in [one.text for one in turns[moment.turn].sentences[-2:]]
    answer = _said_by_client(turns[moment.turn + 1 : moment.turn + 2])
    return is_last and answer >= _FULL_ANSWER_WORDS


def _said_by_client(turns: Sequence[Turn]) -> int:
    return sum(len(words(sentence.text)) for _, sentence in spoken(turns, Role.CLIENT))


def _answered_with(turns: Sequence[Turn], moment: Moment, talk: Talk) -> list[int]:
    return [one.turn for one in _client_talk(turns[moment.turn + 1 : moment.turn + 2], talk)]


def _was_invited(turns: Sequence[Turn], at: int) -> bool:
    """Whether permission was sought, the client asked, or it is part of an agreed task."""
    recent = turns[max(at - 2, 0) : at + 1]
    asked = at > 0 and turns[at - 1].role is Role.CLIENT and turns[at - 1].text.endswith("?")
    return asked or any(_shows(turn, _INVITED) for turn in recent)


def _having(turn: Turn, label: str) -> list[Sentence]:
    return [one for _, one in spoken([turn], Role.THERAPIST) if label in labels_of(one)]


def _shows(turn: Turn, labels: Sequence[str], least: float = SURE) -> bool:
    return any(strength(one, labels) > least for _, one in spoken([turn], Role.THERAPIST))
