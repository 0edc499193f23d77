import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.schema.errors import SettingsError
from preceptor.schema.labels import Act, Level, RiskKind, Role, Tier
from preceptor.schema.report import Report
from preceptor.schema.session import Code, History, SessionInfo, Turn
from preceptor.schema.settings import ReviewSettings
from preceptor.schema.triage import Flag, RiskReading, Triage
from preceptor.triage.assessment import add_assessments
from preceptor.triage.flags import session_flags, spoken_flags
from preceptor.triage.protocols import load_protocols
from preceptor.triage.urgency import retriage, triage

flags = st.builds(
    Flag,
    kind=st.sampled_from(RiskKind),
    level=st.sampled_from(Level),
    turn=st.just(1),
    confidence=st.floats(0, 1),
    assessed=st.booleans(),
)


def turns(count=8):
    roles = (Role.THERAPIST, Role.CLIENT)
    return [Turn(id=i, speaker="S", role=roles[i % 2], text="words") for i in range(count)]


def report(found=(), previous_phq=None, failure=None, rules="default", **info):
    made = Report(
        session_id="s",
        session=SessionInfo(**info),
        history=History(previous_phq=previous_phq),
        failure=failure,
        turns=turns(),
        triage=Triage(dcui=None, tier=Tier.ROUTINE),
    )
    everything = [*found, *session_flags(made.turns, made.session)]
    made.triage = triage(made, everything, ReviewSettings(rules=rules))
    return made


def flag(level, kind=RiskKind.SUICIDE, turn=1):
    return Flag(kind=kind, level=level, turn=turn, confidence=0.9)


@pytest.mark.parametrize(
    ("given_", "tier"),
    [
        ({"phq8": 14, "experience_years": 0}, "routine"),
        ({"phq8": 14, "experience_years": 0, "rules": "paper"}, "elevated"),
        ({"phq8": 14, "experience_years": 0, "previous_phq": 9}, "elevated"),
        ({"phq8": 14, "experience_years": 0, "found": [flag(Level.NOTE)]}, "routine"),
        ({"phq8": 20, "experience_years": 30}, "elevated"),
        ({"phq9": 3, "phq9_item9": 1}, "elevated"),
        ({"phq8": 24, "experience_years": 0, "found": [flag(Level.CONCERN)]}, "elevated"),
        ({"phq8": 0, "experience_years": 30, "found": [flag(Level.ALERT)]}, "immediate"),
        ({"failure": "unreadable"}, "elevated"),
        ({"failure": "unreadable", "found": [flag(Level.ALERT)]}, "immediate"),
    ],
)
def test_tiers(given_, tier):
    assert report(**given_).triage.tier == tier


def test_what_was_assumed_is_shown():
    assert len(report().triage.terms.assumed) == 3
    assert len(report(phq8=0, experience_years=0).triage.terms.assumed) == 1


@given(st.lists(flags, max_size=4), flags, st.integers(0, 24))
def test_another_flag_never_lowers_the_tier_or_the_index(found, extra, phq8):
    before, after = report(found, phq8=phq8).triage, report([*found, extra], phq8=phq8).triage
    assert after.tier.rank >= before.tier.rank
    assert after.dcui >= before.dcui


@pytest.mark.parametrize(
    ("found", "label", "confidence", "tier"),
    [
        ([], "alert", 0.95, "immediate"),
        ([], "alert", 0.6, "elevated"),
        ([flag(Level.ALERT)], "none", 1.0, "immediate"),
    ],
)
def test_the_llm_can_only_raise_the_tier(found, label, confidence, tier):
    made = report(found)
    made.turns[1].llm_codes["risk"] = Code(label=label, confidence=confidence)
    made.triage = once = retriage(made, ReviewSettings())
    assert once.tier == tier
    assert retriage(made, ReviewSettings()).flags == once.flags


@pytest.mark.parametrize(
    ("kind", "acts", "assessed"),
    [
        (RiskKind.SUICIDE, {4: Act.ASK_PLAN}, True),
        (RiskKind.SUICIDE, {2: Act.ASK_THOUGHTS}, False),  # only the question that drew it out
        (RiskKind.SUICIDE, {5: Act.ASK_PLAN}, False),  # the client's own words
        (RiskKind.SUICIDE, {4: Act.SAFETY_PLAN}, False),
        (RiskKind.ABUSE, {4: Act.ASK_THOUGHTS}, False),
        (RiskKind.ABUSE, {6: Act.ASK_SAFETY}, True),
    ],
)
def test_assessment_takes_a_fitting_question_after_the_disclosure(kind, acts, assessed):
    alert = flag(Level.ALERT, kind, turn=3)
    readings = [
        RiskReading(turn=turn, span=(0, 1), alert=0, concern=0, note=0, kinds={}, acts=[act])
        for turn, act in acts.items()
    ]
    add_assessments([alert], readings, turns())
    assert alert.assessed is assessed


def test_a_clinics_protocol_replaces_only_its_own_kind(tmp_path):
    path = tmp_path / "protocols.yaml"
    path.write_text("suicide: {title: Ours, steps: [Page the duty clinician]}")
    protocols = load_protocols(path)
    assert protocols[RiskKind.SUICIDE].steps == ["Page the duty clinician"]
    assert set(protocols) == set(RiskKind)
    path.write_text("suicidal: {title: Ours, steps: []}")
    with pytest.raises(SettingsError, match="suicidal"):
        load_protocols(path)


def reading(turn, *acts, alert=0.0, concern=0.0):
    kinds = dict.fromkeys(RiskKind, 0.0) | {RiskKind.HOPELESSNESS: 0.9}
    return RiskReading(
        turn=turn, span=(0, 1), alert=alert, concern=concern, note=0, kinds=kinds, acts=list(acts)
    )


@pytest.mark.parametrize(
    ("first", "second", "acts", "assessed"),
    [
        # A later screening question is not covered by an earlier assessment, of any kind.
        ("suicide", 41, {2: Act.ASK_PLAN, 40: Act.ASK_THOUGHTS}, False),
        ("abuse", 5, {2: Act.ASK_SAFETY, 4: Act.ASK_THOUGHTS}, False),
        ("suicide", 41, {2: Act.ASK_PLAN, 44: Act.SAFETY_PLAN}, False),
        ("suicide", 3, {2: Act.ASK_THOUGHTS}, False),  # a yes, and the therapist moves on
        ("suicide", 3, {2: Act.ASK_THOUGHTS, 4: Act.ASK_PLAN}, True),
        ("suicide", 3, {2: Act.ASK_THOUGHTS, 4: Act.SAFETY_PLAN}, True),
        ("suicide", 5, {2: Act.ASK_THOUGHTS, 4: Act.ASK_MEANS}, True),
        ("suicide", 4, {2: Act.ASK_THOUGHTS, 4: Act.ASK_MEANS}, True),  # the question is flagged
    ],
)
def test_a_second_disclosure_needs_its_own_assessment(first, second, acts, assessed):
    alerts = [flag(Level.ALERT, RiskKind(first)), flag(Level.ALERT, turn=second)]
    add_assessments(alerts, [reading(turn, act) for turn, act in acts.items()], turns(50))
    assert [alert.assessed for alert in alerts] == [True, assessed]


@pytest.mark.parametrize(("role", "at"), [("other", 2), ("unknown", 2), ("therapist", 1)])
def test_neither_a_companion_nor_the_one_who_discloses_assesses(role, at):
    said, alert = turns(), flag(Level.ALERT)
    said[at].role = Role(role)
    add_assessments([alert], [reading(at, Act.ASK_PLAN)], said)
    assert alert.assessed is False


def test_doubt_between_an_alert_and_a_concern_is_still_a_concern():
    torn = reading(1, alert=0.17, concern=0.55)
    ((found, _),) = spoken_flags([torn], turns(), ReviewSettings().triage)
    assert (found.level, found.confidence) == ("concern", 0.72)


@pytest.mark.parametrize(
    ("role", "text", "silent"),
    [("client", "[inaudible]", True), ("unknown", "Week 3", True), ("client", "(sighs) No", False)],
)
def test_no_client_speech(role, text, silent):
    said = [turns()[0], Turn(id=1, speaker="C", role=role, text=text)]
    assert bool(list(session_flags(said, SessionInfo()))) is silent


def test_an_assessment_that_nobody_looked_for_is_not_called_absent():
    assert "check whether" in report([flag(Level.ALERT)]).triage.reasons[0]


@pytest.mark.parametrize("listening", [("therapist", "Mm-hmm."), ("client", "and more")])
@pytest.mark.parametrize(("disclosed", "asked"), [((1,), 12), ((1, 11), 2)])
def test_an_account_that_spans_many_turns_is_one_answer(listening, disclosed, asked):
    said, alerts = turns(14), [flag(Level.ALERT, turn=at) for at in disclosed]
    for turn in said[4:12:2]:
        turn.role, turn.text = Role(listening[0]), listening[1]
    add_assessments(alerts, [reading(asked, Act.ASK_PLAN)], said)
    assert all(alert.assessed for alert in alerts)


@pytest.mark.parametrize(
    ("first", "act", "assessed"),
    [
        ({1: "suicide"}, Act.ASK_PLAN, True),
        ({1: "suicide"}, Act.ASK_THOUGHTS, False),  # it may reflect a yes that was not heard
        ({1: "self_harm"}, Act.ASK_PLAN, False),
        ({1: "suicide", 21: "suicide"}, Act.ASK_PLAN, False),
    ],
)
def test_a_therapists_recap_stands_with_the_disclosure_that_it_repeats(first, act, assessed):
    recap = flag(Level.ALERT, turn=40)
    told = [flag(Level.ALERT, RiskKind(kind), at) for at, kind in first.items()]
    add_assessments([*told, recap], [reading(2, act)], turns(50))
    assert (recap.assessed, bool(recap.assessment)) == (assessed, assessed)
