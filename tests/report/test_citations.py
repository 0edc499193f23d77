import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.report import citations
from preceptor.schema.narrative import Claim, Evidence, Narrative
from preceptor.schema.report import Report
from preceptor.schema.session import Turn
from preceptor.schema.triage import Flag, Triage

GOOD = "The therapist stays with the client's mixed feelings."
LINES = ["You feel torn.", "I wish I were dead.", "You need to go to bed earlier."]
EVIDENCE = {
    "E1": ("reflection", [0]),
    "E2": ("unassessed_alert", [1]),
    "E3": ("advice", [2]),
    "E4": ("reflection", [1]),
    "E5": ("reflection", [9]),
    "E6": ("missing_element", []),
}
REPORT = Report(
    session_id="s",
    turns=[
        Turn(id=n, speaker="S", role="client" if n % 2 else "therapist", text=text)
        for n, text in enumerate(LINES)
    ],
    evidence=[Evidence(id=id, kind=k, turns=t, source="test") for id, (k, t) in EVIDENCE.items()],
    triage=Triage(
        dcui=0.8,
        tier="immediate",
        flags=[Flag(kind="suicide", level="alert", turn=1, assessed=False)],
    ),
)


def claim(evidence, text=GOOD, **fields):
    return Claim(**{"text": text, "evidence": [evidence], "turns": EVIDENCE[evidence][1]} | fields)


@pytest.mark.parametrize(
    ("section", "written"),
    [
        ("strengths", claim("E1")),
        ("strengths", claim("E1", "One reflection names what the clients' families feel.")),
        ("growth", claim("E6", "No agenda was agreed at the start.")),
        ("growth", claim("E2", "The disclosure was not assessed.")),
        ("growth", claim("E2", "The therapist did not ask about suicide.")),
        ("growth", claim("E2", "The therapist moves on without assessing the risk.")),
        ("growth", claim("E2", "There was no direct question about risk.")),
        ("growth", claim("E2", "There was no risk assessment after the disclosure.")),
        (
            "risk",
            claim("E2", "Suicidal thoughts have not been assessed; contact the client today."),
        ),
        ("questions", claim("E2", "How will you find out whether the client is safe?")),
    ],
)
def test_a_sound_claim_passes(section, written):
    assert citations.fault(written, section, REPORT) is None


@pytest.mark.parametrize(
    ("section", "written", "why"),
    [
        ("strengths", Claim(text=GOOD, turns=[0]), "no evidence"),
        ("strengths", Claim(text=GOOD, turns=[0], evidence=["E1", "E99"]), "no evidence"),
        ("strengths", claim("E3"), "wrong kind"),
        ("strengths", claim("E4"), "wrong speaker"),
        ("strengths", claim("E5"), "does not exist"),
        ("strengths", claim("E1", turns=[2]), "not those of its evidence"),
        ("strengths", claim("E1", turns=[]), "not those of its evidence"),
        ("strengths", claim("E1", "The therapist reflects 3 times."), "number"),
        ("strengths", claim("E1", "The therapist makes twelve reflections."), "number"),
        ("strengths", claim("E1", "The therapist says “you are torn” warmly."), "quotation"),
        ("strengths", claim("E1", "The therapist says 'you are torn' warmly."), "quotation"),
        ("strengths", claim("E1", "The therapist stays with the cli"), "whole sentence"),
        ("strengths", claim("E1", "It is good and it is good and it is good."), "repeats"),
        ("strengths", claim("E1", "An open question invites the story."), "does not show"),
        ("summary", claim("E1", "The client speaks of an overdose."), "names a danger"),
        ("risk", claim("E2", "The client is probably safe, but ask again."), "safe"),
        ("risk", claim("E2", "The risk of suicide seems low; follow up."), "safe"),
        ("risk", claim("E2", "When asked, the client was not really suicidal."), "safe"),
        ("summary", claim("E1", "There are no safety concerns here."), "safe"),
        ("questions", claim("E2", "Was the client just venting here?"), "plays down"),
        ("risk", claim("E2", "This remark isn't very serious; ask later."), "plays down"),
        ("strengths", claim("E1", "The therapist handled the disclosure well."), "was assessed"),
        ("risk", claim("E2", "The client sounds a bit tired."), "no action"),
    ],
)
def test_a_faulty_claim_is_dropped_and_counted(section, written, why):
    assert why in citations.fault(written, section, REPORT)
    assert citations.check(Narrative(**{section: [written]}), REPORT) == Narrative(dropped_claims=1)


def test_a_repeated_claim_is_shown_once():
    checked = citations.check(Narrative(summary=[claim("E1")], strengths=[claim("E1")]), REPORT)
    assert (len(citations.claims_of(checked)), checked.dropped_claims) == (1, 1)


@pytest.mark.parametrize(
    ("rewording", "kept"),
    [
        ("What would help you rest?", True),
        ("You need to go to bed earlier.", False),
        ("Could you sleep 8 hours?", False),
        ("What would help you to", False),
    ],
)
def test_a_bad_rewording_goes_and_its_claim_stays(rewording, kept):
    (shown,) = citations.check(Narrative(growth=[claim("E3", rewording=rewording)]), REPORT).growth
    assert shown.rewording == (rewording if kept else None)


def test_beside_an_alert_code_has_the_first_word():
    ours = claim("E2", "A disclosure has not been assessed.")
    composed = Narrative(summary=[ours], growth=[ours, claim("E6")], risk=[ours])
    written = Narrative(summary=[claim("E1")], growth=[claim("E3"), claim("E2")])
    shown = citations.completed(written, composed, REPORT)
    assert (shown.summary, shown.risk, shown.growth) == ([ours], [ours], [ours, claim("E3")])


def test_a_section_with_no_claim_left_is_the_composed_one():
    composed = Narrative(strengths=[claim("E1")], growth=[claim("E6")])
    shown = citations.completed(Narrative(growth=[claim("E3")]), composed, REPORT)
    assert (shown.strengths, shown.growth) == ([claim("E1")], [claim("E3")])


@given(st.text(), st.lists(st.integers(-2, 12)), st.lists(st.sampled_from([*EVIDENCE, "E0"])))
def test_whatever_is_kept_cites_the_one_sound_strength(text, turns, evidence):
    written = Claim(text=f"{GOOD} {text}", turns=turns, evidence=evidence)
    checked = citations.check(Narrative(strengths=[written]), REPORT)
    assert len(checked.strengths) + checked.dropped_claims == 1
    assert all((set(c.turns), set(c.evidence)) == ({0}, {"E1"}) for c in checked.strengths)
