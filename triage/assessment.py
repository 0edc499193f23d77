"""What the therapist did after a disclosure."""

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
_SAME_EXCHANGE_TURNS = 3


def add_assessments(
    flags: Sequence[Flag], readings: Iterable[RiskReading], turns: Sequence[Turn]
) -> None:
    """Mark each possible alert as assessed or not. It takes a direct question after the disclosure:
    neither a reflection nor the screening question that drew it out is enough."""
    steps = [
        AssessmentStep(act=act, turn=reading.turn)
        for reading in readings
        if turns[reading.turn].role is not Role.CLIENT
        for act in reading.acts
    ]
    previous: Flag | None = None
    for flag in sorted(flags, key=lambda flag: flag.turn or 0):
        if flag.turn is None or flag.level is Level.NOTE or flag.kind not in _QUESTIONS:
            continue
        questions = _QUESTIONS[flag.kind]
        since = flag.turn
        # An answer given in the course of an assessment belongs to that assessment.
        if previous and previous.assessed:
            since -= _SAME_EXCHANGE_TURNS
        first_of_each: dict[Act, AssessmentStep] = {}
        for step in steps:
            if step.turn >= since and step.act in {*questions, Act.SAFETY_PLAN}:
                first_of_each.setdefault(step.act, step)
        flag.assessment = list(first_of_each.values())
        under_way = bool(previous and previous.assessed and previous.kind is flag.kind)
        flag.assessed = bool(first_of_each if under_way else questions & first_of_each.keys())
        previous = flag
