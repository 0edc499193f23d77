"""Markers, ruptures and repairs; distress and empathy."""

import numpy as np
import pytest

from preceptor.fidelity.alliance import assess_alliance
from preceptor.fidelity.empathy import couple

ASK = "T closed: Do you smoke in the morning?"
ANSWER = "C neutral: Most mornings, with my tea."
COMPLAIN = "C neutral complaint: You are not listening to a word I say."
WITHDRAW = "C neutral withdrawal: It doesn't matter."
SAD = "C neutral sad: I have felt so alone since she died."
REFLECT = "T reflection: You miss her every day."


def test_a_complaint_is_a_rupture_and_an_apology_soon_after_repairs_it(coded):
    sorry = "T other repair: I am sorry, I got that wrong."
    (repaired,) = assess_alliance(coded(ASK, COMPLAIN, sorry)).ruptures
    assert (repaired.kind, repaired.turns, repaired.repair.turn) == ("confrontation", [1], 2)
    (left,) = assess_alliance(coded(ASK, COMPLAIN, *[ASK, ANSWER] * 4, sorry)).ruptures
    assert left.repair is None


def test_it_takes_more_than_one_short_answer_to_make_a_withdrawal(coded):
    assert assess_alliance(coded(ASK, WITHDRAW, ASK, ANSWER)).ruptures == []
    (rupture,) = assess_alliance(coded(*[ASK, WITHDRAW] * 3)).ruptures
    assert (rupture.kind, rupture.turns) == ("withdrawal", [1, 3, 5])


def test_asking_to_leave_is_a_rupture_whatever_the_specialist_heard(coded):
    (rupture,) = assess_alliance(coded(ASK, "C neutral: Okay. Well, can I go now?")).ruptures
    assert (rupture.kind, rupture.best.quote) == ("withdrawal", "Well, can I go now?")


def test_fine_is_curt_after_a_lecture_but_not_after_a_question(coded):
    lecture, fine = "T input: The tablets lower your risk.", "C neutral: Fine."
    assert len(assess_alliance(coded(*[lecture, fine] * 2)).ruptures) == 1
    assert assess_alliance(coded(*["T open: How do you sleep?", fine] * 2)).ruptures == []


def test_sadness_that_names_no_feeling_is_not_distress(coded):
    assert couple(coded("C neutral sad: I always miss that class.", ASK)).distressed == []


def test_the_estimate_rises_with_warmth_and_falls_with_strain(coded):
    def estimate(*exchange):
        return assess_alliance(coded(*[ASK, ANSWER] * 20, *exchange * 4)).estimate

    warm = estimate("T reflection empathetic: That has been very lonely.", ANSWER)
    assert 1 <= estimate(ASK, COMPLAIN) < estimate(ASK, ANSWER) == 3 < warm <= 5


def test_what_cannot_be_measured_is_none(coded):
    assert assess_alliance(coded(ASK, ANSWER)).estimate is None
    assert assess_alliance(coded(ASK, ASK)).coupling is None
    coupling = couple(coded(ANSWER, ASK))
    assert (coupling.met_share, coupling.correlation) == (None, None)


def test_distress_is_met_within_two_replies_not_counting_back_channels(coded):
    met = [SAD, "T other: Mm-hmm.", ASK, ANSWER, REFLECT]
    coupling = couple(coded(*met, SAD, ASK, ANSWER, ASK, ANSWER, ASK, SAD))
    assert coupling.distressed == [0, 5]  # nobody could answer the last
    assert [moment.turn for moment in coupling.missed] == [5]
    assert (coupling.met_share, coupling.chance_share) == (1 / 2, 2 / 5)


def test_the_correlation_is_pearsons(coded):
    turns = coded(*[SAD, REFLECT, ANSWER, ASK, ANSWER, ASK] * 4)
    expected = np.corrcoef([1, 0, 0] * 4, [1, 0, 1] * 3 + [1, 0, 0])[0, 1]
    assert couple(turns).correlation == pytest.approx(expected, abs=1e-3)
