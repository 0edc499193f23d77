"""What the therapist did after a disclosure."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from ..schema.labels import Act, Level, RiskKind, Role
from ..schema.session import Turn
from ..schema.triage import AssessmentStep, Flag, RiskReading

_ABOUT_INTENT = {Act.ASK_THOUGHTS, Act.ASK_PLAN, Act.ASK_MEANS, Act.ASK_INTENT}
_QUESTIONS = {
    RiskKind.SUICIDE: _ABOUT_INTENT,
    RiskKind.SELF_HARM: {*_ABOUT_INTENT, Act.ASK_SAFETY},
    RiskKind.OVERDOSE: {*_ABOUT_INTENT, Act.ASK_SAFETY},
    RiskKind.VIOLENCE: {*_ABOUT_INTENT, Act.ASK_SAFETY},
    RiskKind.ABUSE: {Act.ASK_SAFETY},
}
_SAME_EXCHANGE_TURNS, _SUBJECT_LASTS_TURNS = 3, 6
_NAMES_RISK = re.compile(
    r"suicid|kill|harm|hurt|\bdie\b|dying|dead|death|your (own )?life|ending it|overdos|\bsafe|"
    r"cutting|abus|\bhits?\b|weapon|\bgun",
    re.IGNORECASE,
)


def add_assessments(
    flags: Sequence[Flag], readings: Iterable[RiskReading], turns: Sequence[Turn]
) -> None:
    """Mark each possible alert as assessed or not. It takes the therapist's direct question after
    the disclosure: neither a reflection nor the screening question that drew it out is enough."""
    asked: dict[Act, list[int]] = {act: [] for act in Act}
    on_the_subject = {flag.turn for flag in flags if flag.kind in _QUESTIONS}
    for reading in sorted(readings, key=lambda reading: reading.turn):
        turn = turns[reading.turn]
        if not reading.acts or turn.role is not Role.THERAPIST:
            continue
        # "How likely are you to do that?" is about homework, unless risk is being talked of.
        just_before = range(turn.id - _SUBJECT_LASTS_TURNS, turn.id + 1)
        if _NAMES_RISK.search(turn.text) or not on_the_subject.isdisjoint(just_before):
            on_the_subject.add(turn.id)
            for act in reading.acts:
                asked[act].append(reading.turn)

    def steps(acts: set[Act], since: int) -> list[AssessmentStep]:
        """The first of each."""
        found = (
            AssessmentStep(act=act, turn=places[at])
            for act, places in asked.items()
            if act in acts and (at := bisect_left(places, since)) < len(places)
        )
        return sorted(found, key=lambda step: step.turn)

    first_raised: dict[RiskKind, int] = {}
    for flag in sorted(flags, key=lambda flag: flag.turn or 0):
        if flag.turn is None or flag.level is Level.NOTE or flag.kind not in _QUESTIONS:
            continue
        questions = _QUESTIONS[flag.kind]
        acts = {*questions, Act.SAFETY_PLAN}
        # Never in the flagged turn alone: with swapped labels, those are the client's own words.
        after = flag.turn + 1
        since = max(flag.turn - _SAME_EXCHANGE_TURNS, first_raised.setdefault(flag.kind, after))
        lately = steps(acts, since)
        # An answer belongs to an assessment that is under way, once that goes beyond screening.
        is_under_way = any(step.turn < after for step in lately) and any(
            step.act is not Act.ASK_THOUGHTS for step in lately
        )
        flag.assessment = lately if is_under_way else steps(acts, after)
        taken = steps(acts, first_raised[flag.kind]) if is_under_way else flag.assessment
        flag.assessed = any(step.act in questions for step in taken)
