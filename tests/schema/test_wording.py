"""The wording that bears out, or overrules, the skills specialist."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.schema.labels import Behaviour, Skill, Stance, Talk
from preceptor.schema.moments import SURE, codes_of
from preceptor.schema.session import Code
from preceptor.schema.wording import corroborated, plain, witnesses


@pytest.mark.parametrize(
    ("label", "heard", "text", "shown"),
    [
        ("advice", 0.0, "Well, you-you really need to, um, take the tablets.", True),
        ("advice", 0.0, "so you need to cut it out before the operation", True),
        ("advice", 0.9, "What do you think you need to do?", False),
        ("advice", 0.0, "You must be exhausted.", False),
        ("confrontation", 0.0, "That is just another lot of excuses.", True),
        ("confrontation", 0.7, "It was not your fault.", False),
        ("complaint", 0.0, "You're not even listening.", True),
        ("complaint", 0.9, "Thank you for listening to me.", False),
        ("withdrawal", 0.0, "Can I go now?", True),
        ("affirmation", 0.99, "You found your own way round it.", True),
        ("affirmation", 0.99, "And, um, you-you found, you know, your own way round it.", False),
        ("affirmation", 0.7, "You found your own way round it.", False),
        ("feedback", 0.99, "What stuck with you from last session?", False),
    ],
)
def test_the_specialist_and_the_wording_decide_together(label, heard, text, shown):
    assert (corroborated(label, heard, text) >= SURE) is shown


def test_a_reflection_of_the_clients_own_resolve_is_not_advice():
    assert corroborated("advice", 0.9, "So you need to get out more.", "reflection") == 0


def test_fillers_and_stutters_are_ignored():
    assert plain("I-I'm, uh, you know, gonna- gonna stop.") == "i i'm going to stop"


def test_every_witness_is_for_a_label_that_exists():
    assert set(witnesses()) <= {*Skill, *Stance, *Talk, "open", "distress", "danger"}
    assert {name for one in witnesses().values() for name in one.in_a} <= set(Behaviour)


@given(st.sampled_from(sorted(witnesses())), st.floats(0, 1), st.floats(0, 1), st.text())
def test_a_surer_specialist_never_gives_a_lower_confidence(label, one, other, text):
    low, high = (corroborated(label, heard, text) for heard in sorted((one, other)))
    assert 0 <= low <= high <= 1


def test_a_line_of_a_lecture_is_not_a_reflection(coded):
    (turn,) = coded("T input: There are other ways to relax. There's yoga.")
    turn.sentences[1].codes = {"behaviour": Code(label="reflection", confidence=0.95)}
    assert list(codes_of(turn, turn.sentences[1])) == ["input"]
