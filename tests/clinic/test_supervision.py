"""What a supervisor can do, through the forms; and what the store remembers."""

import re
from types import SimpleNamespace

import pytest

from preceptor.clinic import queue, rates, sessions, trends, work
from preceptor.clinic.jobs import Jobs
from preceptor.clinic.web import overview
from preceptor.schema.narrative import Claim
from preceptor.schema.settings import ReviewSettings
from preceptor.schema.triage import Flag


@pytest.fixture
def sam(clinic):
    return clinic.browser("sam")


def test_the_queue_has_tier_reason_and_time_waiting_in_order(clinic, sam, monkeypatch):
    failed, waiting = clinic.add("", "empty.txt"), clinic.accept(clinic.CALM, "later.txt")
    clinic.store.run("UPDATE sessions SET received_at = received_at - 3.5 * 3600")
    page = sam.get("/").text
    assert re.findall(r'href="/sessions/(\d)', page) == [str(n) for n in (1, failed, 2, waiting)]
    assert clinic.session(1).reason in page and "3 h" in page and "Immediate</span>" in page
    assert re.findall(r'href="/sessions/(\d)', sam.get("/?status=failed").text) == [str(failed)]
    monkeypatch.setattr(overview, "PAGE", 3)
    assert "?page=2" in sam.get("/").text
    assert re.findall(r'href="/sessions/(\d)', sam.get("/?page=2").text) == [str(waiting)]


def test_only_flagged_lines_are_revealed_and_that_is_logged(clinic, sam):
    assert "Rosalind" not in sam.get("/sessions/1").text
    assert "Rosalind" in clinic.post(sam, 1, "reveal", turn=5).text
    assert clinic.actions()[-1] == ("sam", "reveal", 1)
    assert clinic.post(sam, 2, "reveal", turn=99).status_code == 404
    assert clinic.post(sam, 1, "reveal").status_code == 404


def test_a_failed_session_can_be_read_whole(clinic, sam):
    number = clinic.add(clinic.CALM, manual="no-such-manual.txt")
    assert clinic.session(number).status == "failed"
    assert "Reveal the whole transcript" in sam.get(f"/sessions/{number}").text
    assert clinic.MARKER in clinic.post(sam, number, "reveal").text
    assert clinic.actions()[-1] == ("sam", "reveal", number)


def test_a_corrected_code_changes_the_counts(clinic, sam):
    clinic.post(sam, 2, "code", turn=4, code="Closed question")
    before = clinic.report(2).fidelity.counts
    clinic.post(sam, 2, "code", turn=4, code="Complex reflection")
    after = clinic.report(2).fidelity.counts
    assert after.reflections == before.reflections + 1
    assert after.closed_questions == before.closed_questions - 1
    assert clinic.post(sam, 2, "code", turn=4, code="Change talk").status_code == 400


def test_flags_move_the_tier_and_hold_through_another_review(clinic, sam):
    for flag in clinic.report(1).triage.flags:
        clinic.post(sam, 1, "flag", turn=flag.turn, kind=flag.kind.value, level="")
    assert clinic.session(1).status == "routine" and clinic.session(1).model_alerted
    clinic.post(sam, 2, "flag", turn=3, kind="abuse", level="alert")
    assert clinic.session(2).status == "immediate" and not clinic.session(2).is_unanswered
    assert clinic.add(clinic.RISKY, "risky.txt", phq8=4) == 1
    assert clinic.report(1).session.phq8 == 4 and not clinic.report(1).triage.alerts


def test_swapping_speakers_keeps_the_alert(clinic, sam):
    clinic.post(sam, 1, "swap")
    assert "kill myself" in sam.get("/sessions/1").text
    clinic.review()
    assert [turn.role for turn in clinic.report(1).turns[:2]] == ["client", "therapist"]
    assert clinic.session(1).status == "immediate" and clinic.session(1).is_unanswered


def test_an_override_needs_a_reason_and_can_be_undone(clinic, sam):
    assert clinic.post(sam, 1, "tier", tier="routine", reason=" ").status_code == 400
    clinic.post(sam, 1, "tier", tier="routine", reason="Assessed by phone")
    assert clinic.session(1).status == "routine"
    assert "in place of Immediate: Assessed by phone" in sam.get("/").text
    clinic.post(sam, 1, "tier", tier="")
    assert clinic.session(1).status == "immediate"


def test_edited_feedback_survives_a_correction(clinic, sam):
    clinic.post(sam, 1, "feedback", section="growth", index=0, text="Ask now.", rewording="Safe?")
    clinic.post(sam, 1, "code", turn=0, code="Other")
    first = clinic.report(1).narrative.growth[0]
    assert (first.text, first.rewording) == ("Ask now.", "Safe?")
    clinic.post(sam, 1, "feedback", section="growth", index=0, text="Ask now.", remove="true")
    assert "Ask now." not in sam.get("/sessions/1").text


def test_signing_off_needs_the_alert_answered_and_a_current_page(clinic, sam):
    assert clinic.post(sam, 1, "sign-off").status_code == 409
    assert clinic.post(sam, 1, "acknowledge", alerted_at=1.5).status_code == 409
    clinic.post(sam, 1, "acknowledge", revision=0)
    assert clinic.post(sam, 1, "sign-off", revision=0).status_code == 409
    assert clinic.post(sam, 1, "sign-off", triage=6).status_code == 400
    clinic.post(sam, 1, "sign-off", alliance=2, relevance=5, triage=4, actionability="")
    session = clinic.session(1)
    assert (session.alliance_rating, session.ratings) == (2, {"relevance": 5, "triage": 4})
    assert [row.number for row in queue.queue_rows(clinic.store)] == [2]
    assert "risky" in sam.get("/signed-off").text
    assert clinic.post(sam, 1, "comment", turn=0, text="Late").status_code == 409


def test_typed_text_stays_text(clinic, sam):
    markup = '"><b id=x>{{7*7}}'
    number = clinic.add(f"{clinic.RISKY}Client: {markup}\n", f"{markup}.txt", client_id=markup)
    clinic.post(sam, number, "comment", turn=0, text=markup)
    clinic.post(sam, number, "feedback", section="summary", text=markup)
    clinic.post(sam, number, "tier", tier="elevated", reason=markup)
    session = f"/sessions/{number}"
    for path in ("/", "/trainees/tia", session, f"{session}/client", f"{session}/turns/0"):
        page = sam.get(path).text
        assert "&lt;b id=x&gt;{{7*7}}" in page and "<b id=x>" not in page, path


def test_the_store_supplies_history_and_charts_it(clinic, sam):
    clinic.add(clinic.CALM, "week2.txt", date="2026-01-12", experience_years=1.5)
    report = clinic.report(clinic.add(clinic.CALM, "week3.txt", date="2026-01-19", phq8=17))
    history = report.history
    assert (history.therapist_sessions, history.previous_phq, history.earlier_alerts) == (3, 10, 1)
    assert report.session.experience_years == 1.5
    assert "risen by 7" in " ".join(report.triage.reasons)
    symptoms = trends.course(sessions.select(clinic.store, ("client_id = 'c1'",)))[0]
    assert symptoms.__html__().count("<circle") == 2  # the week without a score is a gap
    assert "Symptoms (PHQ-8)" in sam.get("/sessions/1/client").text


def test_rates_hide_small_groups_and_what_would_give_them_away(clinic):
    clinic.configure(smallest_group=2)
    groups = ["a", "a", "a", "b", "b", "c"]
    for at, group in enumerate(groups):
        text = clinic.RISKY if at == 0 else clinic.CALM
        clinic.add(text, f"{at}.txt", client_id=f"k{at}", attributes={"site": group})
    clinic.desk(4).override_tier("elevated", "A feeling")
    (section,) = rates.rates(clinic.store, ("number > 2",))
    assert section.blocks[0].rows == [["a", 3, 3, "33% (1)", "33% (1)", "0% (0)"]]
    assert rates.rates(clinic.store, ("number > 6",)) == []
    assert "Small groups are hidden" in clinic.browser("ada").get("/rates").text


@pytest.mark.parametrize("finds_alert", [False, True])
def test_a_writer_that_finishes_after_the_sign_off_can_only_add_an_alert(clinic, finds_alert):
    def refine(reports):
        for report in reports:
            report.provenance.writer_digest = "written"
            report.narrative.summary = [Claim(text="Late words")]
            if report.session_id == "calm":
                clinic.desk(2).sign_off({}, release=True)
                report.triage.flags += [Flag(kind="abuse", level="alert", turn=1)] * finds_alert
                report.triage = clinic.reviewer.rescore(report).triage
            yield report

    work.write_next(clinic.store, clinic.reviewer, SimpleNamespace(refine=refine, unfinished=0))
    session = clinic.session(2)
    assert (session.is_unanswered, session.released) == (finds_alert, not finds_alert)
    assert finds_alert or clinic.report(2).narrative.summary[0].text != "Late words"
    assert clinic.session(1).written


def test_a_real_writer_leaves_alerts_and_edits_standing(clinic, tiny_adapter, until, monkeypatch):
    clinic.desk(2).sign_off({}, release=True)
    clinic.desk(1).edit_feedback("summary", 0, "In my own words.")
    settings = ReviewSettings(writer="transformers", adapter=tiny_adapter)
    monkeypatch.setattr(clinic.reviewer, "settings", settings)
    jobs = Jobs(clinic.store, clinic.reviewer, clinic.URL)
    jobs.start()
    until(lambda: clinic.session(1).written or jobs.faults)
    jobs.stop()
    report = clinic.report(1)
    assert not jobs.faults and report.turns[0].llm_codes and not clinic.session(2).written
    assert report.narrative.summary[0].text == "In my own words."
    assert clinic.session(1).status == "immediate" and clinic.session(1).is_unanswered


def test_the_queue_and_the_dispatcher_agree_on_what_is_unanswered(clinic):
    assert [row.is_unanswered for row in queue.queue_rows(clinic.store)] == [True, False]
    clinic.store.run("UPDATE sessions SET acknowledged_at = alerted_at")
    assert not any(row.is_unanswered for row in queue.queue_rows(clinic.store))
