"""The moments of technique that are worth a supervisor's time, good and bad."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..schema.fidelity import Moment
from ..schema.labels import Behaviour, Role, Skill, Talk
from ..schema.moments import (
    chance_of,
    client_talk,
    codes_of,
    is_run_on,
    replies,
    showing,
    shows,
    spoken,
)
from ..schema.narrative import EvidenceKind as Kind
from ..schema.session import Sentence, Turn
from ..schema.text import is_backchannel, words
from ..schema.wording import plain

PERSUADING = "in reply to reluctance"
"""The detail of advice or information that answers a client's reasons not to change."""

_REFLECTABLE_WORDS, _FULL_ANSWER_WORDS, _SHORT_ANSWER_WORDS = 8, 15, 24
_LONG_INPUT_WORDS = 70
_CLOSED_RUN = _STACKED = 3
_SHORTLIST = _MODEL_WORDS = 5
_EDGE_TURNS = 3
_PLAINLY = 0.7
_HINT = 0.3
_TAKING_UP = (Behaviour.REFLECTION, Skill.AFFIRMATION, Skill.EVOCATION, Skill.PLANNING, "open")
_INVITED = (Skill.COLLABORATION, Skill.AUTONOMY, Skill.HOMEWORK_SET, Skill.INTERVENTION)
_INVITING = re.compile(
    r"\b(?:what(?! time| can i| about| kind of \w+ do you| were you thinking)|tell me|describe"
    r"|why do you|where (?:do|would)"
    r"|how(?! about| much| many| often| long| old| (?:are|could|can) you))\b"
)
_ANYTHING = re.compile(r"\bis there (?:any|some)thing\b", re.IGNORECASE)  # closed in form alone
_ASKS_FOR_ADVICE = re.compile(
    r"\b(?:what (?:do|would) you (?:think|suggest|recommend|do)|(?:should|can|could|do|am) i\b"
    r"|any (?:\w+ )?(?:advice|ideas|tips|suggestions)|my options|(?:can|could) you (?:tell|help))"
)


class Finding(NamedTuple):
    kind: Kind
    moment: Moment
    then: Sequence[int] = ()
    """The turns that followed from it."""
    detail: str | None = None


def good_moments(turns: Sequence[Turn], about_change: bool) -> Iterator[Finding]:
    """Each kind's best first. In a talk about change, the best are those that drew change talk."""
    for kind, label, landed in (
        (Kind.REFLECTION, Behaviour.REFLECTION, _reflects),
        (Kind.OPEN_QUESTION, "open", _opens_up),
    ):
        found = [
            Finding(
                kind,
                _trimmed(moment, kind),
                _answered_with(turns, moment, Talk.CHANGE) * about_change,
            )
            for moment in showing(turns, Role.THERAPIST, label)
            if landed(turns, moment)
        ]
        yield from sorted(found[:_SHORTLIST], key=lambda finding: not finding.then)
        yield from found[_SHORTLIST:]
    for kind, skill in ((Kind.AFFIRMATION, Skill.AFFIRMATION), (Kind.AUTONOMY, Skill.AUTONOMY)):
        yield from (Finding(kind, moment) for moment in showing(turns, Role.THERAPIST, skill))


def poor_moments(turns: Sequence[Turn], about_change: bool) -> Iterator[Finding]:
    for moment in showing(turns, Role.THERAPIST, Skill.CONFRONTATION):
        if chance_of(turns[moment.turn], Behaviour.REFLECTION) < _PLAINLY:
            yield Finding(Kind.CONFRONTATION, moment)
    advice = [
        Finding(Kind.ADVICE, moment, _answered_with(turns, moment, Talk.SUSTAIN) * about_change)
        for moment in showing(turns, Role.THERAPIST, Skill.ADVICE, least=_PLAINLY)
        if chance_of(turns[moment.turn], Behaviour.INPUT) >= _HINT
        and not _was_invited(turns, moment.turn)
    ]
    yield from sorted(advice, key=lambda finding: not finding.then)
    if about_change:
        advised = {finding.moment.turn for finding in advice}
        yield from (one for one in _persuasion(turns) if one.moment.turn not in advised)
    yield from _closed_runs(turns)
    yield from _long_inputs(turns)
    yield from _stacked_questions(turns)


def change_moments(turns: Sequence[Turn]) -> Iterator[Finding]:
    for moment in client_talk(turns, Talk.SUSTAIN):
        yield Finding(Kind.SUSTAIN_TALK, moment)
    for moment in client_talk(turns, Talk.CHANGE):
        yield Finding(Kind.CHANGE_TALK, moment)
        following = replies(turns, moment.turn, 2)
        is_closing = moment.turn >= len(turns) - _EDGE_TURNS
        if following and not is_closing and _moves_on(following):
            yield Finding(Kind.MISSED_CHANGE_TALK, moment, [following[0].id])


def is_model(moment: Moment, turn: Turn) -> bool:
    """Whether it is fit to hold up: not a scrap, nor part of a turn that criticises or directs."""
    doubts = (sentence.skills.get(Skill.CONFRONTATION, 0) for sentence in turn.sentences)
    is_directive = max(doubts, default=0) >= 0.5 or shows(turn, [Skill.CONFRONTATION, Skill.ADVICE])
    is_scrap = len(words(moment.quote)) < _MODEL_WORDS or moment.quote.endswith(("-", "—"))
    return not (is_directive or is_scrap)


def is_examining(turns: Sequence[Turn], at: int) -> bool:
    """Whether the two are testing a thought, when saying a painful one aloud is the exercise."""
    nearby = (turn for turn in turns[max(at - 6, 0) : at + 4] if turn.role is Role.THERAPIST)
    return any(shows(turn, [Skill.GUIDED_DISCOVERY, Skill.INTERVENTION]) for turn in nearby)


def _moves_on(following: Sequence[Turn]) -> bool:
    """Either reading of a reply, whole or by sentence, is enough to acquit it."""
    return chance_of(following[0], Behaviour.OTHER) < _PLAINLY and not any(
        chance_of(reply, Behaviour.REFLECTION) >= _HINT or shows(reply, _TAKING_UP, _HINT)
        for reply in following
    )


def _persuasion(turns: Sequence[Turn]) -> Iterator[Finding]:
    for reluctance in client_talk(turns, Talk.SUSTAIN):
        for reply in replies(turns, reluctance.turn, 1, within=1):
            is_input = chance_of(reply, Behaviour.INPUT) >= _PLAINLY
            is_softened = shows(reply, [Skill.VALIDATING, Skill.SUPPORTIVE])
            if is_input and not (is_softened or _was_invited(turns, reply.id)):
                for moment in showing([reply], Role.THERAPIST, Behaviour.INPUT):
                    yield Finding(Kind.ADVICE, moment, (), PERSUADING)


def _closed_runs(turns: Sequence[Turn]) -> Iterator[Finding]:
    def is_checklist(turn: Turn) -> bool:
        return (
            chance_of(turn, Behaviour.REFLECTION) < _HINT
            and shows(turn, ["closed"], 0.5)
            and not _ANYTHING.search(turn.text)
            and not shows(turn, ["open", Behaviour.REFLECTION], 0.5)
            and _answer_words(turns, turn.id) <= _SHORT_ANSWER_WORDS
        )

    asking = [t for t in turns if t.role is Role.THERAPIST and not is_backchannel(t.text)]
    runs = [list(run) for closed, run in itertools.groupby(asking, is_checklist) if closed]
    for run in sorted(runs, key=len, reverse=True):
        asked = showing(run[:1], Role.THERAPIST, "closed", least=0.5)
        if asked and sum(not turn.text.startswith("-") for turn in run) >= _CLOSED_RUN:
            yield Finding(Kind.CLOSED_QUESTIONS, asked[0], [turn.id for turn in run[1:]])


def _long_inputs(turns: Sequence[Turn]) -> Iterator[Finding]:
    """Introducing oneself and the service takes a while, and so does saying goodbye."""
    lengths = {
        turn.id: sum(len(words(one.text)) for one in _having(turn, Behaviour.INPUT))
        for turn in turns[_EDGE_TURNS:-_EDGE_TURNS]
        if chance_of(turn, Behaviour.INPUT) >= _PLAINLY
    }
    for at in sorted(lengths, key=lambda at: -lengths[at]):
        if lengths[at] >= _LONG_INPUT_WORDS and not _was_invited(turns, at):
            for moment in showing([turns[at]], Role.THERAPIST, Behaviour.INPUT):
                yield Finding(Kind.LONG_INPUT, moment)


def _stacked_questions(turns: Sequence[Turn]) -> Iterator[Finding]:
    for turn in turns:
        asked = [
            one.text
            for one in _having(turn, Behaviour.QUESTION)
            if one.text.endswith("?") and len(words(one.text)) >= 4
        ]
        if len(asked) >= _STACKED and (surety := chance_of(turn, Behaviour.QUESTION)) > 0.5:
            first, last = turn.text.find(asked[0]), turn.text.rfind(asked[-1]) + len(asked[-1])
            moment = Moment(turn=turn.id, quote=turn.text[first:last], confidence=round(surety, 3))
            yield Finding(Kind.STACKED_QUESTIONS, moment)


def _trimmed(moment: Moment, kind: Kind) -> Moment:
    """In a run-on stretch, a question starts at its question word."""
    start = _INVITING.search(moment.quote)
    if kind is Kind.OPEN_QUESTION and start and is_run_on(moment.quote):
        return moment.model_copy(update={"quote": moment.quote[start.start() :]})
    return moment


def _reflects(turns: Sequence[Turn], moment: Moment) -> bool:
    """A model reflection is a statement, and has something to reflect."""
    heard = _said_by_client(turns[max(moment.turn - 1, 0) : moment.turn])
    is_statement = not moment.quote.endswith("?") and words(moment.quote)[0] != "but"
    is_main = chance_of(turns[moment.turn], Behaviour.REFLECTION) >= 0.5
    return is_main and is_statement and heard >= _REFLECTABLE_WORDS


def _opens_up(turns: Sequence[Turn], moment: Moment) -> bool:
    """A model open question asks for more than a fact, is left to stand, and gets a full answer."""
    is_last = moment.quote in [one.text for one in turns[moment.turn].sentences[-2:]]
    is_answered = _answer_words(turns, moment.turn) >= _FULL_ANSWER_WORDS
    return is_last and is_answered and bool(_INVITING.search(plain(moment.quote)))


def _answer_words(turns: Sequence[Turn], at: int) -> int:
    """What the client says before the therapist next does more than listen."""
    following = replies(turns, at, 1)
    return _said_by_client(turns[at + 1 : following[0].id if following else None])


def _said_by_client(turns: Sequence[Turn]) -> int:
    return sum(len(words(sentence.text)) for _, sentence in spoken(turns, Role.CLIENT))


def _answered_with(turns: Sequence[Turn], moment: Moment, talk: Talk) -> list[int]:
    return [one.turn for one in client_talk(turns[moment.turn + 1 : moment.turn + 2], talk)]


def _was_invited(turns: Sequence[Turn], at: int) -> bool:
    """Whether permission was sought, the client asked, or it is part of an agreed task."""
    before = turns[max(at - 1, 0)]
    if before.role is Role.CLIENT and _ASKS_FOR_ADVICE.search(plain(before.text)):
        return True
    recent = turns[max(at - 4, 0) : at + 1]
    return any(turn.role is Role.THERAPIST and shows(turn, _INVITED) for turn in recent)


def _having(turn: Turn, label: str) -> list[Sentence]:
    return [one for _, one in spoken([turn], Role.THERAPIST) if label in codes_of(turn, one)]
