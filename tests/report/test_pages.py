"""The report's page and its file."""

import base64
import hashlib
import html
import json
import re

import jsonschema
import pytest

from preceptor.report.pages import page_context, render_report
from preceptor.report.store import read_reports, write_report
from preceptor.report.templating import environment
from preceptor.schema.errors import InputError
from preceptor.schema.labels import Level
from preceptor.schema.report import Report
from preceptor.schema.session import Code, Features, SessionInfo

MARKUP = '<img src=x onerror="go()">'


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.partition("<body>")[2])).split())


def test_the_page_leads_with_the_alert_its_lines_and_the_protocol(report_of, disclosure, alert):
    text = text_of(render_report(report_of(disclosure, [alert])))
    order = [
        "Immediate",
        "Not assessed",
        "turn 1 · line 3",
        alert.quote,
        "So the going over and over it",
        "Protocol: Suicide risk",
        "To work on",
        "Strengths",
        "Timeline",
        "a PHQ-8 of 10 is assumed",
        "decision support",
        "no language model wrote it",
    ]
    places = [text.index(words) for words in order]
    assert places == sorted(places)


def test_every_link_to_a_turn_has_its_target(report_of, disclosure, alert):
    page = render_report(report_of(disclosure, [alert]))
    links = set(re.findall(r'href="#([^"]+)"', page))
    assert "turn-1" in links
    assert links <= set(re.findall(r'id="([^"]+)"', page))


def test_the_policy_allows_the_pages_own_stylesheet_and_nothing_else(report_of, disclosure):
    page = render_report(report_of(disclosure))
    style = re.search(r"<style>(.*)</style>", page, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}';" in html.unescape(page)
    assert not re.search(r"<script|\sstyle=|https?://|url\(", page)


def test_a_users_words_stay_text_everywhere(report_of, coded, alert):
    turns = coded(f"T reflection advice: you said {MARKUP}", f"C sad complaint: I said {MARKUP}")
    turns[0].codes[MARKUP] = Code(label=MARKUP, confidence=0.9)
    alert.quote = MARKUP
    info = SessionInfo(therapist_id=MARKUP, client_id=MARKUP, source=MARKUP, date=MARKUP)
    report = report_of(turns, [alert], session_id=MARKUP, session=info, notices=[MARKUP])
    page = render_report(report)
    assert "<img" not in page
    assert f"I said {MARKUP}" in text_of(page)


def test_a_failed_session_shows_its_cause_and_keeps_its_alert(report_of, alert):
    alert.turn, alert.line = None, 12
    text = text_of(render_report(report_of([], [alert], failure="s1.csv: no speaker column.")))
    for words in ("Immediate", "s1.csv: no speaker column.", alert.quote, "line 12", "Protocol"):
        assert words in text
    assert "Strengths" not in text


def test_the_page_says_what_wrote_it(report_of, disclosure):
    report = report_of(disclosure)
    report.narrative.writer, report.narrative.dropped_claims = "vllm", 2
    report.provenance.model, report.provenance.demonstration = "tiny", True
    text = text_of(render_report(report))
    for words in ("language model tiny", "2 claims failed", "Demonstration only"):
        assert words in text
    report.narrative.fallback, report.narrative.fallback_cause = True, "It was cut off."
    text = text_of(render_report(report))
    assert "could not be used. It was cut off." in text
    assert "no language model wrote it" in text


def test_disagreements_are_listed_with_risk_first(report_of, disclosure, alert):
    disclosure[0].llm_codes["behaviour"] = Code(label="input", confidence=0.9)
    disclosure[1].llm_codes["risk"] = Code(label="none", confidence=0.5)
    disclosure[2].llm_codes["behaviour"] = Code(label="reflection", confidence=0.9)
    report = report_of(disclosure, [alert])
    found = [(one.turn.id, *one[1:]) for one in page_context(report)["disagreements"]]
    assert found == [(1, "risk", "alert", "none"), (0, "behaviour", "question", "input")]
    assert "disagrees with the specialists on 2 codes" in text_of(render_report(report))


def test_words_that_the_face_belies_are_quoted_near_the_top(report_of, disclosure):
    report = report_of(disclosure)
    report.triage.incongruent_turns = [3]
    top = text_of(render_report(report)).partition("In brief")[0]
    assert "Words and face differ" in top
    assert disclosure[3].text in top


def test_action_units_are_shown_with_their_scale(report_of, disclosure):
    disclosure[1].features = Features(au04=1.5)
    text = text_of(render_report(report_of(disclosure, face_scale="intensity")))
    assert "frown 1.5" in text
    assert "intensities from 0 to 5" in text


def test_another_template_can_add_forms_to_turns_flags_and_claims(
    report_of, disclosure, alert, tmp_path
):
    (tmp_path / "mine.html").write_text(
        '{% extends "report.html" %}'
        "{% block turn_actions %}[turn {{ turn.id }} {{ token }}]{% endblock %}"
        "{% block flag_actions %}[flag {{ flag_index }} {{ flag.kind }} {{ token }}]{% endblock %}"
        "{% block claim_actions %}[{{ section }} {{ claim_index }} {{ claim.turns }} {{ token }}]"
        "{% endblock %}"
    )
    context = page_context(report_of(disclosure, [alert]))
    page = environment(tmp_path).get_template("mine.html").render(context, token="t")
    for form in ("[turn 6 t]", "[flag 0 suicide t]", "[growth 0 [1] t]", "[questions 0 [1] t]"):
        assert page.count(form) == 1


def test_a_saved_report_reads_back_and_fits_the_published_schema(
    report_of, disclosure, alert, tmp_path, root
):
    report = report_of(disclosure, [alert])
    write_report(tmp_path, report)
    assert list(read_reports(tmp_path)) == [report]
    schema = json.loads((root / "docs" / "report.schema.json").read_text())
    jsonschema.validate(json.loads((tmp_path / "s1.json").read_text()), schema)


def test_the_published_schema_is_current(root):
    published = json.loads((root / "docs" / "report.schema.json").read_text())
    assert published == Report.model_json_schema(), "docs/reports.md says how to renew it"


def test_a_file_that_is_no_report_is_named_without_its_content(tmp_path):
    (tmp_path / "notes.json").write_text('{"text": "private words"}')
    with pytest.raises(InputError, match=r"^notes\.json: not a report") as raised:
        list(read_reports(tmp_path))
    assert "private" not in str(raised.value)


def test_each_flag_keeps_its_own_place_even_beside_an_equal_one(report_of, disclosure, alert):
    note = alert.model_copy(update={"level": Level.NOTE})
    groups = page_context(report_of(disclosure, [note, alert, alert.model_copy()]))["flag_groups"]
    assert [[one.position for one in group.flags] for group in groups] == [[1, 2], [0]]
