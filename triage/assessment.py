"""What the therapist did after a disclosure."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from ..schema.labels import Act, Level, RiskKind, Role
from ..schema.session import Turn
from ..schema.text import is_backchannel
from ..schema.triage import AssessmentStep, Flag, RiskReading
from .dangers import Dangers, asked_about, raised_by

_ABOUT_INTENT = {Act.ASK_THOUGHTS, Act.ASK_PLAN, Act.ASK_MEANS, Act.ASK_INTENT}
_QUESTIONS = {
    RiskKind.SUICIDE: _ABOUT_INTENT,
    RiskKind.SELF_HARM: {*_ABOUT_INTENT, Act.ASK_SAFETY},
    RiskKind.OVERDOSE: {*_ABOUT_INTENT, Act.ASK_SAFETY},
    RiskKind.VIOLENCE: {*_ABOUT_INTENT, Act.ASK_SAFETY},
    RiskKind.ABUSE: {Act.ASK_SAFETY},
}
_SAME_EXCHANGE_TURNS, _SUBJECT_LASTS_TURNS = 3, 6
_MOST_UNCOUNTED_TURNS = 8
"""In a row. A longer account may have moved on to another subject."""


def add_assessments(
    flags: Sequence[Flag], readings: Iterable[RiskReading], turns: Sequence[Turn]
) -> None:
    """Mark each possible alert as assessed or not. It takes the therapist's direct question about
    that danger, after the disclosure: a reflection or the screening question is not enough."""
    disclosures = sorted(
        (
            (flag.turn, flag)
            for flag in flags
            if flag.turn is not None and flag.level is not Level.NOTE and flag.kind in _QUESTIONS
        ),
        key=lambda pair: pair[0],
    )
    asked: dict[tuple[RiskKind, Act], list[int]] = defaultdict(list)
    places = list(_places(turns))
    for reading, dangers in _questions(disclosures, readings, turns, places):
        for kind, act in product(dangers, reading.acts):
            asked[kind, act].append(reading.turn)

    def steps(kind: RiskKind, since: int) -> list[AssessmentStep]:
        """The first of each."""
        found = (
            AssessmentStep(act=act, turn=asked[kind, act][at])
            for act in Act
            if act in _QUESTIONS[kind] or act is Act.SAFETY_PLAN
            if (at := bisect_left(asked[kind, act], since)) < len(asked[kind, act])
        )
        return sorted(found, key=lambda step: step.turn)

    first_raised: dict[RiskKind, int] = {}
    last_told: dict[RiskKind, Flag] = {}
    for turn, flag in disclosures:
        # Never in the flagged turn alone: with swapped labels, those are the client's own words.
        kind, after = flag.kind, turn + 1
        exchange = bisect_left(places, places[turn] - _SAME_EXCHANGE_TURNS)
        lately = steps(kind, max(exchange, first_raised.setdefault(kind, after)))
        # An answer belongs to an assessment that is under way, once that goes beyond screening.
        is_under_way = any(step.turn < after for step in lately) and _is_beyond_screening(lately)
        flag.assessment = lately if is_under_way else steps(kind, after)
        taken = steps(kind, first_raised[kind]) if is_under_way else flag.assessment
        flag.assessed = any(step.act in _QUESTIONS[kind] for step in taken)
        told = last_told.get(kind)
        if turns[turn].role is not Role.THERAPIST:
            last_told[kind] = flag
        # A therapist who sums up what they have assessed makes no new disclosure.
        elif told and told.assessed and _is_beyond_screening(told.assessment) and not flag.assessed:
            flag.assessed, flag.assessment = True, told.assessment


def _is_beyond_screening(steps: Iterable[AssessmentStep]) -> bool:
    return any(step.act is not Act.ASK_THOUGHTS for step in steps)


def _places(turns: Sequence[Turn]) -> Iterator[int]:
    """A count of turns in which one account is one turn, however rows and "mm-hmm"s cut it."""
    place, holder, counted_at = 0, None, 0
    for at, turn in enumerate(turns):
        who = turn.role, turn.speaker
        goes_on = is_backchannel(turn.text) if turn.role is Role.THERAPIST else who == holder
        if not goes_on:
            place, holder, counted_at = place + 1, who, at
        elif at - counted_at > _MOST_UNCOUNTED_TURNS:
            place += 1
        yield place


def _questions(
    disclosures: Sequence[tuple[int, Flag]],
    readings: Iterable[RiskReading],
    turns: Sequence[Turn],
    places: Sequence[int],
) -> Iterator[tuple[RiskReading, Dangers]]:
    """The therapist's steps of assessment in order, each with the dangers that it is about."""
    questions = [
        (reading.turn, reading)
        for reading in readings
        if reading.acts and turns[reading.turn].role is Role.THERAPIST
    ]
    subject: Dangers = frozenset()
    touched_at = 0
    for at, event in sorted([*disclosures, *questions], key=lambda pair: pair[0]):
        is_fresh = places[at] - places[touched_at] <= _SUBJECT_LASTS_TURNS
        if isinstance(event, Flag):
            # Only a sure disclosure changes the subject; a doubtful one widens it.
            stays = is_fresh and (event.level is not Level.ALERT or at == touched_at)
            subject, touched_at = raised_by(event.kind).union(subject if stays else ()), at
        elif dangers := asked_about(turns[at].text, event.span, subject, is_fresh):
            subject, touched_at = dangers, at
            yield event, dangers
