"""The working alliance: markers of a good one, ruptures and their repair."""

import math
from collections.abc import Iterator, Sequence

from ..schema.fidelity import Alliance, MarkerKind, Moment, Rupture
from ..schema.labels import Role, Skill, Stance
from ..schema.moments import ranked, replies, showing, spoken, strength
from ..schema.session import Turn
from .counts import is_too_short
from .empathy import EMPATHIC, couple

_MARKERS: dict[MarkerKind, tuple[Skill, ...]] = {
    "collaboration": (Skill.COLLABORATION, Skill.AUTONOMY),
    "empathy": EMPATHIC,
    "goal": (Skill.GOAL,),
}
_STRAIN_FROM, _LONE_COMPLAINT_FROM = 0.7, 0.85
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
    complaints = showing(turns, Role.CLIENT, Stance.COMPLAINT, least=_STRAIN_FROM)
    for episode in _episodes([*complaints, *_withdrawals(turns)]):
        protests = [moment for moment in episode if moment in complaints]
        # One "whatever" is an answer; a string of them is a retreat.
        is_plain = any(moment.confidence >= _LONE_COMPLAINT_FROM for moment in protests)
        if is_plain or len(ranked(episode)) > 1:
            first, last = episode[0].turn, episode[-1].turn
            answers = [*turns[first:last], *replies(turns, last, _REPAIR_WITHIN_TURNS)]
            yield Rupture(
                kind="confrontation" if protests else "withdrawal",
                turns=sorted({moment.turn for moment in episode}),
                best=ranked(protests or episode)[0],
                repair=next(iter(showing(answers, Role.THERAPIST, Skill.REPAIR)), None),
            )


def _withdrawals(turns: Sequence[Turn]) -> Iterator[Moment]:
    """A client who goes on to say more has not withdrawn, so most of the turn must show it."""
    for turn in turns:
        said = [sentence for _, sentence in spoken([turn], Role.CLIENT)]
        weight = sum(strength(one, [Stance.WITHDRAWAL]) * len(one.text) for one in said)
        if said and (share := weight / sum(len(one.text) for one in said)) >= _STRAIN_FROM:
            yield Moment(turn=turn.id, quote=turn.text, confidence=round(share, 3))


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
