"""What the page says that the therapist did about a flag."""

from preceptor.report.compose import compose
from preceptor.report.evidence import collect_evidence
from preceptor.report.pages import page_context
from preceptor.schema.report import Report
from preceptor.schema.session import Turn
from preceptor.schema.triage import AssessmentStep, Flag, Triage


def flag(turn, confidence, assessed, level="alert", **steps):
    taken = [AssessmentStep(act=act, turn=at) for act, at in steps.items()]
    found = {"turn": turn, "confidence": confidence, "assessed": assessed, "assessment": taken}
    return Flag(kind="suicide", level=level, **found)


def report(*flags):
    turns = [Turn(id=at, speaker="S", text="words") for at in range(12)]
    triage = Triage(dcui=None, tier="immediate", flags=list(flags))
    made = Report(session_id="s", turns=turns, triage=triage)
    made.evidence = collect_evidence(made)
    return made


def steps_shown(*flags):
    group = page_context(report(*flags))["flag_groups"][0]
    return {act: turn for act, turn in group.steps.items() if turn is not None}


def test_the_steps_are_those_of_the_whole_assessment():
    first = flag(1, 0.8, True, ask_thoughts=2, ask_plan=4, ask_intent=8)
    assert steps_shown(first, flag(9, 0.99, True, ask_intent=8)) == steps_shown(first)
    assert steps_shown(first, flag(11, 0.7, False)) == {}


def test_one_concern_that_was_followed_up_does_not_hide_one_that_was_not():
    concerns = flag(1, 0.4, True, "concern", ask_plan=2), flag(11, 0.3, False, "concern")
    [group] = page_context(report(*concerns))["flag_groups"]
    assert (group.assessed, group.flags[0].flag.turn) == (False, 11)


def test_a_safety_plan_without_a_question_is_not_called_absent():
    [growth] = compose(report(flag(1, 0.9, False, safety_plan=2))).growth
    assert "direct question" in growth.text and "safety plan" not in growth.text
