"""Evidence, and the narrative that is composed from it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.report.citations import citation_fault, claims_of
from preceptor.report.phrases import phrasebook
from preceptor.report.reflecting import reflect
from preceptor.schema.labels import Act, RiskKind, Skill
from preceptor.schema.narrative import EvidenceKind
from preceptor.schema.session import Code
from preceptor.schema.triage import AssessmentStep, Flag


def cited(report, section):
    kinds = {item.id: item.kind for item in report.evidence}
    claims = getattr(report.narrative, section)
    return [(kinds[claim.evidence[0]], claim.turns) for claim in claims if claim.evidence]


def test_an_unassessed_alert_leads_and_the_reply_to_it_earns_no_praise(
    report_of, disclosure, alert
):
    report = report_of(disclosure, [alert])
    assert cited(report, "summary")[0] == cited(report, "growth")[0] == ("unassessed_alert", [1])
    assert "ending your life" in report.narrative.growth[0].rewording
    assert cited(report, "strengths")[0] == ("affirmation", [6])
    assert not any(2 in claim.turns for claim in report.narrative.strengths)


def test_an_assessment_is_the_first_strength(report_of, disclosure, alert):
    alert.assessed, alert.assessment = True, [AssessmentStep(act="ask_plan", turn=4)]
    report = report_of(disclosure, [alert])
    assert cited(report, "strengths")[0] == ("assessment", [4])
    assert cited(report, "risk") == [("alert", [1])]


CHECKLIST = ["T closed: Do you take any tablets?", "C neutral: Only in the winter."]
WISH = "C change: It is cold out. I want to get back to my walks in the morning."


def test_missed_change_talk_is_reworded_from_the_clients_own_words(report_of, coded):
    (claim,) = report_of(coded(WISH, *CHECKLIST * 2)).narrative.growth
    assert claim.turns == [0, 1]
    assert claim.rewording.startswith("You want to get back to your walks in the morning.")


def test_change_talk_that_the_second_reply_reflects_was_not_missed(report_of, coded):
    turns = coded(WISH, *CHECKLIST, "T reflection: And you miss those walks.", CHECKLIST[1])
    assert report_of(turns).narrative.growth == []


def test_information_in_reply_to_reluctance_is_a_growth_point(report_of, coded):
    reluctant = "C sustain: I don't really want to give it up."
    (claim,) = report_of(coded(reluctant, "T input: Smoke harms the lungs.")).narrative.growth
    assert claim.turns == [1]
    assert claim.rewording.startswith("You don't really want to give it up. What's the other side")


def test_a_missing_element_points_to_a_place_for_it(report_of, coded):
    talk = ["T input: The diary is on the table beside you there.", CHECKLIST[1]] * 16
    report = report_of(coded(*talk), manual="cbt")
    agenda, *_ = report.narrative.growth
    assert (agenda.turns, "agenda" in agenda.rewording) == ([0], True)
    places = {item.detail: item.turns for item in report.evidence}
    assert places["Feedback"] == [30]


@pytest.mark.parametrize("flagged", [True, False])
def test_no_tip_discourages_direct_questions_or_firm_advice_about_danger(
    report_of, coded, alert, flagged
):
    turns = coded(
        "T open: How has the week been for you?",
        "C sustain: I can't stop cutting myself, and I don't want to.",
        "T input advice: You need to give the blades to someone tonight.",
        "C neutral: Maybe.",
        *["T closed: Do you think about ending your life?", "C neutral: Sometimes."] * 3,
    )
    alert.assessed, alert.quote = True, None
    report = report_of(turns, [alert] if flagged else [])
    assert cited(report, "growth") == []
    assert "sustain_talk" not in {item.kind for item in report.evidence}


def test_without_punctuation_a_buried_question_is_found_and_the_counts_are_doubted(
    report_of, coded
):
    turns = coded(
        "T input: i have it in stock but i see it is from the hospital tell me more about that",
        "C neutral: well i went in last week because my kidneys were bad and they kept me there",
    )
    report = report_of(turns)
    (praised,) = (item for item in report.evidence if item.kind == "open_question")
    assert praised.quote == "tell me more about that"
    assert "lacks punctuation" in report.narrative.summary[0].text


def test_a_good_average_does_not_hide_a_harmful_remark(report_of, coded):
    listening = ["T reflection: It matters a great deal to you.", WISH] * 12
    report = report_of(coded(*listening, "T other: Oh, just get over it."))
    assert report.fidelity.band == "close"
    assert "but a remark needs your attention" in report.narrative.summary[0].text


def test_no_part_of_a_turn_that_criticises_is_praised(report_of, coded):
    praise = "T other affirmation: It took real effort to come here today."
    assert cited(report_of(coded(WISH, praise)), "strengths") == [("affirmation", [1])]
    assert cited(report_of(coded(WISH, f"{praise} Now stop being lazy.")), "strengths") == []


def test_change_talk_is_no_concern_of_a_cbt_session(report_of, disclosure):
    assert not [
        item for item in report_of(disclosure, manual="cbt").evidence if "talk" in item.kind
    ]


@pytest.mark.parametrize(
    ("before", "faulted"),
    [
        ("C neutral: I just cannot get to sleep.", True),
        ("C neutral: What do you think I should do?", False),
        ("T closed collaboration: Could I share an idea with you?", False),
    ],
)
def test_advice_is_a_fault_only_if_nobody_invited_it(report_of, coded, before, faulted):
    report = report_of(coded(before, "T input advice: You should stop drinking coffee at night."))
    assert (("advice", [1]) in cited(report, "growth")) is faulted


def test_a_reflection_breaks_a_run_of_closed_questions(report_of, coded):
    ask = ["T closed: Do you smoke every day?", "C neutral: Most days."]
    assert cited(report_of(coded(*ask * 3)), "growth") == [("closed_questions", [0, 2, 4])]
    broken = coded(*ask * 2, "T reflection: It is a daily thing.", *ask)
    assert cited(report_of(broken), "growth") == []


def test_a_users_own_specialist_is_cited_like_a_bundled_one(report_of, disclosure):
    disclosure[4].codes["topic"] = Code(label="medication", confidence=0.8)
    disclosure[5].tags["theme"] = {"friends": 0.7}
    summary = cited(report_of(disclosure), "summary")
    assert summary[-2:] == [("topic:medication", [4]), ("theme:friends", [5])]


@pytest.mark.parametrize(
    ("said", "reflection"),
    [
        ("Well, um, I'm worried about my liver.", "You're worried about your liver."),
        ("I was frightened by the cough.", "You were frightened by the cough."),
        ("I don't think you understand me at all.", None),
        ("We never have the time for it.", None),
        ("i want to stop before the baby comes", None),
        ("I do.", None),
        ("I-I need to cut down on it.", "You feel you need to cut down on it."),
        ("I'm a terrible mother to them.", None),
        ("I don't want to live any more.", None),
    ],
)
def test_a_statement_is_turned_round_only_when_that_is_safe(said, reflection):
    assert reflect(said) == reflection


def test_the_phrasebook_has_words_for_every_kind():
    book = phrasebook()
    assert (set(book.evidence), set(book.risks), set(book.acts)) == (
        set(EvidenceKind),
        set(RiskKind),
        set(Act),
    )


THERAPIST = st.builds(
    "T {} {}: That is what I would say about it.".format,
    st.sampled_from(["open", "closed", "reflection", "input", "other"]),
    st.sampled_from(["", *Skill]),
)
CLIENT = st.builds(
    "C {} {}: I have been thinking about my drinking.".format,
    st.sampled_from(["change", "neutral", "sustain"]),
    st.sampled_from(["", "sad", "complaint", "withdrawal"]),
)


@given(st.lists(THERAPIST | CLIENT, min_size=1, max_size=30), st.sampled_from(RiskKind), st.data())
def test_every_composed_claim_passes_the_citation_check(report_of, coded, lines, kind, data):
    turn = data.draw(st.sampled_from([None, *range(len(lines))]))
    level = data.draw(st.sampled_from(["alert", "concern", "note"]))
    report = report_of(coded(*lines), [Flag(kind=kind, level=level, turn=turn)])
    for section, claim in claims_of(report.narrative):
        assert not claim.evidence or citation_fault(claim, section, report) is None
    assert all(
        item.quote in report.turns[item.turns[0]].text for item in report.evidence if item.quote
    )
