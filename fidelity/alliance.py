"""The working alliance: markers of a good one, ruptures and their repair."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

from ..schema.fidelity import Alliance, MarkerKind, Moment, Rupture
from ..schema.labels import Behaviour, Role, Skill, Stance
from ..schema.moments import chance_of, moments, ranked, replies, showing, shows, spoken, strength
from ..schema.session import Sentence, Turn
from ..schema.text import words
from ..schema.wording import is_worded_as
from .counts import is_too_short
from .empathy import EMPATHIC, couple

_MARKERS: dict[MarkerKind, tuple[Skill, ...]] = {
    "collaboration": (Skill.COLLABORATION, Skill.AUTONOMY),
    "empathy": EMPATHIC,
    "goal": (Skill.GOAL, Skill.AGENDA),
}
_STRAIN_FROM, _LONE_COMPLAINT_FROM = 0.8, 0.92
_BRIEF_WORDS = 20
_CURT = re.compile(r"(?:(?:okay|ok|sure|yeah)\W+)*(?:fine|whatever)(?:[.,!]|$)", re.IGNORECASE)
_EPISODE_GAP_TURNS = 8
_REPAIR_WITHIN_TURNS = 3


def assess_alliance(turns: Sequence[Turn]) -> Alliance:
    if not any(spoken(turns, Role.THERAPIST)) or not any(spoken(turns, Role.CLIENT)):
        return Alliance()
    markers: dict[MarkerKind, list[Moment]] = {
        kind: showing(turns, Role.THERAPIST, *skills) for kind, skills in _MARKERS.items()
    }
    ruptures = list(_ruptures(turns))
    return Alliance(
        estimate=None if is_too_short(turns) else _estimate(turns, markers, ruptures),
        markers=markers,
        ruptures=ruptures,
        coupling=couple(turns),
    )


def _ruptures(turns: Sequence[Turn]) -> Iterator[Rupture]:
    complaints = _complaints(turns)
    complaint_in = {moment.turn: moment for moment in complaints}
    for episode in _episodes([*complaints, *_withdrawals(turns)]):
        protests = [moment for moment in episode if moment == complaint_in.get(moment.turn)]
        # One "whatever" is an answer; a string of them is a retreat.
        if len(ranked(episode)) > 1 or any(_is_plain(moment) for moment in episode):
            first, last = episode[0].turn, episode[-1].turn
            answers = [*turns[first:last], *replies(turns, last, _REPAIR_WITHIN_TURNS)]
            yield Rupture(
                kind="confrontation" if protests else "withdrawal",
                turns=sorted({moment.turn for moment in episode}),
                best=ranked(protests or episode)[0],
                repair=next(iter(showing(answers, Role.THERAPIST, Skill.REPAIR)), None),
            )


def _is_plain(strain: Moment) -> bool:
    is_sure = strain.confidence >= _LONE_COMPLAINT_FROM
    return _says_so(strain.quote) or (is_sure and is_worded_as(Stance.COMPLAINT, strain.quote))


def _says_so(text: str) -> bool:
    """Whether the words alone, such as "can I go now", show a strain."""
    stances = (Stance.COMPLAINT, Stance.WITHDRAWAL)
    return any(is_worded_as(stance, text, tellingly=True) for stance in stances)


def _complaints(turns: Sequence[Turn]) -> list[Moment]:
    """Straight after a confrontation a complaint is likely, so it needs no particular wording."""

    def confidence(turn: Turn, sentence: Sentence) -> float:
        heard = sentence.skills.get(Stance.COMPLAINT, 0.0)
        is_provoked = heard and turn.id and shows(turns[turn.id - 1], [Skill.CONFRONTATION])
        return max(strength(turn, sentence, [Stance.COMPLAINT]), heard if is_provoked else 0.0)

    return moments(turns, Role.CLIENT, confidence, _STRAIN_FROM)


def _withdrawals(turns: Sequence[Turn]) -> Iterator[Moment]:
    """A client who goes on to say more has not withdrawn, unless they say that they have."""
    for before, turn in itertools.pairwise(turns):
        if turn.role is not Role.CLIENT:
            continue
        is_brief = len(words(turn.text)) <= _BRIEF_WORDS
        found = showing([turn], Role.CLIENT, Stance.WITHDRAWAL, least=_STRAIN_FROM)
        if found and (is_brief or _says_so(found[0].quote)):
            yield found[0]
        elif is_brief and _CURT.match(turn.text) and chance_of(before, Behaviour.QUESTION) < 0.5:
            yield Moment(turn=turn.id, quote=turn.text, confidence=_STRAIN_FROM)


def _episodes(strains: list[Moment]) -> list[list[Moment]]:
    episodes: list[list[Moment]] = []
    for moment in sorted(strains, key=lambda moment: moment.turn):
        if episodes and moment.turn - episodes[-1][-1].turn <= _EPISODE_GAP_TURNS:
            episodes[-1].append(moment)
        else:
            episodes.append([moment])
    return episodes


def _estimate(
    turns: Sequence[Turn], markers: dict[MarkerKind, list[Moment]], ruptures: list[Rupture]
) -> float:
    """3, moved towards 5 or 1 by the balance of warm and strained turns. Fitted to nothing."""
    warm = {moment.turn for found in markers.values() for moment in found}
    strained = {moment.turn for moment in showing(turns, Role.THERAPIST, Skill.CONFRONTATION)}
    strained.update(at for rupture in ruptures if not rupture.repair for at in rupture.turns)
    spoke = len({turn.id for turn, _ in spoken(turns, Role.THERAPIST)})
    return round(3 + 2 * math.tanh(2 * (len(warm) - 2 * len(strained)) / spoke), 1)
