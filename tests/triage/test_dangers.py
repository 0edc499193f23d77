"""A question assesses only the danger that it is about."""

import pytest

from preceptor.schema.labels import ALERT_KINDS, Act, Role
from preceptor.schema.session import Turn
from preceptor.schema.triage import Flag, RiskReading
from preceptor.triage.assessment import add_assessments

SELF = {"suicide", "self_harm", "overdose"}
ASKING = [Act.ASK_THOUGHTS, Act.ASK_SAFETY]  # so that only the words decide


def assessed(disclosures, questions, level="alert"):
    """The kinds that end up assessed. Both are given by turn; the first disclosure is an alert."""
    turns = [
        Turn(id=at, speaker="T", role=Role.THERAPIST, text=questions.get(at, "Mm."))
        for at in range(40)
    ]
    flags = [
        Flag(kind=kind, level=level if at > 1 else "alert", turn=at)
        for at, kinds in disclosures.items()
        for kind in kinds.split()
    ]
    readings = [
        RiskReading(turn=at, span=(0, len(text)), alert=0, concern=0, note=0, kinds={}, acts=ASKING)
        for at, text in questions.items()
    ]
    add_assessments(flags, readings, turns)
    assert all(bool(flag.assessment) == flag.assessed for flag in flags)
    return {flag.kind for flag in flags if flag.assessed}


@pytest.mark.parametrize(
    ("question", "kinds"),
    [
        ("Are you having thoughts of suicide?", SELF),
        ("have you thought about killing yourself", SELF),
        ("ANY THOUGHTS OF HURTING YOURSELF?", SELF),
        ("Do you ever wish you were dead?", SELF),
        ("Have you had thoughts of dying?", SELF),
        ("Do you want him to die?", {"violence", "abuse"}),
        ("Have you been threatened or hurt by a partner?", {"abuse"}),
        ("Can you keep yourself safe tonight?", SELF),
        ("You want to kill him. Are you thinking of ending your life?", SELF),
        ("Some people in your place think about suicide. Is that so for you?", SELF),
        ("Have you been cutting?", {"self_harm"}),
        ("Do you have a plan to hurt him?", {"violence", "abuse"}),
        ("Would you really attack Marcus?", {"violence", "abuse"}),
        ("have you thought of harming your little boy", {"violence", "abuse"}),
        ("Have you thought of killing your supervisor?", {"violence", "abuse"}),
        ("have you thought of killing your self", SELF),
        ("Any homicidal thoughts?", {"violence", "abuse"}),
        ("Has he ever threatened to kill you?", {"abuse"}),
        ("Do you feel safe at home?", {"abuse"}),
        ("Are you in danger tonight?", {*SELF, "abuse"}),
        ("Any thoughts of harming yourself or anybody else?", {*ALERT_KINDS}),
        ("Any thoughts of harming others, or yourself?", {*ALERT_KINDS}),
        ("Do you have a plan?", {*ALERT_KINDS}),
        # As forms word them.
        ("Any thoughts of harm to others?", {"violence", "abuse"}),
        ("Any thoughts of harm to self?", SELF),
        ("Any thoughts of harm to yourself or others?", {*ALERT_KINDS}),
        ("Are you a danger to yourself or to anyone else?", {*ALERT_KINDS}),
        ("Any thoughts of violence?", {"violence", "abuse"}),
        ("Is there any domestic violence?", {"abuse"}),
        ("Has he been violent?", {"abuse"}),
        ("Do you ever go to bed hoping you won't wake up?", SELF),
        ("Do you ever wish you weren't alive?", SELF),
        ("Have you thought about hanging yourself?", SELF),
        # Whose safety, and from what.
        ("Is she safe with you?", {"violence", "abuse"}),
        ("Is your wife in danger?", {"violence", "abuse"}),
        ("Is anyone in danger?", {*ALERT_KINDS}),
        ("Will you be safe with the medication in the house?", {*ALERT_KINDS}),
        ("Are you afraid of your own thoughts?", {*ALERT_KINDS}),
        ("When those thoughts hit you, do you think about how?", {*ALERT_KINDS}),
    ],
)
def test_a_question_that_names_another_danger_assesses_nothing(question, kinds):
    assert {kind for kind in ALERT_KINDS if assessed({1: kind}, {2: question})} == kinds


@pytest.mark.parametrize(
    ("disclosures", "questions", "kinds"),
    [
        ({1: "violence"}, {2: "Any thoughts of suicide?", 4: "Any plan?"}, set()),
        ({1: "suicide", 3: "violence"}, {4: "Any plan?"}, {"violence"}),
        ({1: "suicide violence"}, {2: "Any plan?"}, {"suicide", "violence"}),
        ({1: "suicide", 3: "overdose"}, {4: "Are they at home?"}, {"suicide", "overdose"}),
        ({1: "violence"}, {30: "Do you have a gun?"}, {"violence"}),
        ({1: "violence"}, {30: "How likely are you to do that?"}, set()),
        ({1: "suicide", 20: "abuse"}, {21: "Do you feel safe?"}, {"abuse"}),
        ({1: "suicide", 20: "abuse"}, {21: "And the suicidal thoughts?"}, {"suicide"}),
    ],
)
def test_a_question_that_names_none_is_about_the_last(disclosures, questions, kinds):
    assert assessed(disclosures, questions) == kinds


def test_a_doubtful_flag_does_not_change_the_subject():
    assert "suicide" in assessed({1: "suicide", 3: "violence"}, {4: "Any plan?"}, "concern")
