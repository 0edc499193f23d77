"""Counts, alpha and the score."""

import pytest

from preceptor.fidelity.assess import FidelityScorer
from preceptor.fidelity.counts import count_behaviours
from preceptor.fidelity.manuals import bundled_manual
from preceptor.specialists.embedder import embed

CLIENT = "C neutral: I have been wondering whether I drink more than is good for me these days."
LISTENING = [
    "T open evocation: What makes you want to change it now?",
    CLIENT,
    "T reflection complex: Part of you is worried about where it is heading.",
    CLIENT,
]
LECTURING = [
    "T input advice: You need to cut down, because alcohol damages the liver and the heart.",
    "C sustain: I suppose it does.",
    "T input confrontation: You are only making excuses, and it will get worse if you go on.",
    "C sustain: It is not that bad.",
]


def scored(turns, manual="mi", rules="default"):
    return FidelityScorer(embed, manual and bundled_manual(manual), rules).score(turns)


def test_behaviours_are_counted_by_sentence_without_back_channels(coded):
    counts = count_behaviours(
        coded(
            "T closed: Do you smoke? Do you drink?",
            "C neutral: Only at the weekend.",
            "T reflection: Mm-hmm. Just weekends.",
            "T open collaboration: Where shall we start?",
        )
    )
    assert (counts.closed_questions, counts.open_questions, counts.reflections) == (2, 1, 1)
    assert (counts.reflections_per_question, counts.open_question_share) == (0.333, 0.333)
    assert (counts.adherent, counts.non_adherent, counts.talk_share) == (1, 0, 0.778)


def test_with_no_questions_the_ratios_are_unknown(coded):
    counts = count_behaviours(coded("T reflection: You are tired."))
    assert (counts.reflections_per_question, counts.open_question_share) == (None, None)


def test_listening_scores_close_and_lecturing_deviates(coded):
    good, poor = scored(coded(*LISTENING * 6)), scored(coded(*LECTURING * 6))
    assert (good.basis, good.band, poor.band) == ("calibrated", "close", "deviation")


def test_a_session_does_not_score_higher_for_being_longer(coded):
    mixed = LISTENING + LECTURING
    short, long = scored(coded(*mixed * 4)), scored(coded(*mixed * 40))
    assert long.score == pytest.approx(short.score, abs=0.05)


def test_alpha_reads_to_the_end_of_a_long_session(coded):
    small_talk = ["T other: The bus was late and it rained on the way to the shops."] * 60
    therapy = ["T input: We test automatic thoughts against the evidence in a thought record."] * 60
    assert scored(coded(*small_talk, *therapy), "cbt").alpha > (
        scored(coded(*small_talk * 2), "cbt").alpha + 0.1
    )


@pytest.mark.parametrize(
    ("lines", "manual", "why"),
    [
        (LISTENING, "mi", "too_short"),
        (LISTENING * 6, None, "no_manual"),
        ([CLIENT], "mi", "no_therapist"),
    ],
)
def test_a_session_that_cannot_be_judged_has_no_score_or_band(coded, lines, manual, why):
    fidelity = scored(coded(*lines), manual)
    assert (fidelity.score, fidelity.band, fidelity.unscored) == (None, None, why)
    assert fidelity.manual == "mi"


def test_the_papers_rules_band_by_alpha_alone(coded):
    fidelity = scored(coded(*LISTENING * 6), rules="paper")
    assert (fidelity.basis, fidelity.score) == ("alpha", fidelity.alpha)
    assert (
        fidelity.band
        == ("deviation", "partial", "close")[(fidelity.alpha >= 0.3) + (fidelity.alpha > 0.5)]
    )
