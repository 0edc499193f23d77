"""The written feedback that ships, and how it becomes a target."""

import json

from preceptor.finetune.qlora.feedback import (
    Feedback,
    report_lesson,
    with_feedback,
    written_feedback,
)
from preceptor.finetune.qlora.weak_labels import weak_labels
from preceptor.finetune.splits import identify
from preceptor.ingest.corpora import read_coded
from preceptor.schema.narrative import SECTIONS, Evidence
from preceptor.schema.report import Report
from preceptor.schema.text import words
from preceptor.schema.triage import Flag, Triage


def points(feedback):
    return [point for section in SECTIONS for point in getattr(feedback, section)]


def phrases(text, length=8):
    said = words(text)
    return {tuple(said[at : at + length]) for at in range(len(said) - length + 1)}


def test_feedback_cites_found_or_added_evidence_and_loses_what_serving_would_drop(coded):
    report = Report(
        session_id="s",
        turns=coded(
            "C change: I am tired of it.", "T reflection: It wears you out.", "T input: Quit."
        ),
        evidence=[Evidence(id="E1", kind="reflection", turns=[1], source="classifier")],
        triage=Triage(dcui=0.1, tier="routine"),
    )
    feedback = Feedback(
        session_id="s",
        fingerprint="",
        summary=[{"turn": 1, "kind": "reflection", "text": "There were 3 good moments."}],
        strengths=[{"turn": 1, "kind": "reflection", "text": "The therapist hears the weariness."}],
        growth=[
            {
                "turn": 2,
                "kind": "advice",
                "text": "The order to quit comes unasked.",
                "rewording": "What would you like to do about it?",
            }
        ],
    )
    lesson = report_lesson(with_feedback(report, feedback), "written feedback")
    answer = json.loads(lesson.output)
    assert answer["summary"] == []
    assert f"{answer['strengths'][0]['on']} #1: It wears you out." in lesson.input
    assert f"{answer['growth'][0]['on']} #2: Quit." in lesson.input
    assert [item.id for item in report.evidence] == ["E1"]


def test_at_least_sixty_sessions_have_feedback_of_their_own():
    sessions = written_feedback().values()
    texts = [point.text for feedback in sessions for point in points(feedback)]
    assert len(sessions) >= 60
    assert len(set(texts)) > 0.98 * len(texts)
    assert all(point.rewording for feedback in sessions for point in feedback.growth)


def test_feedback_fits_annomis_turns_and_holds_none_of_its_text(shared_data):
    sessions = (coded.session for coded in read_coded(shared_data / "annomi"))
    by_words = {identify(session).fingerprint: session for session in sessions}
    for key, feedback in written_feedback().items():
        turns = by_words[key].turns
        spoken = set().union(*(phrases(turn.text) for turn in turns))
        for point in points(feedback):
            assert not spoken & phrases(f"{point.text} {point.rewording or ''}"), (
                feedback.session_id
            )
            assert point.turn is None or point.kind.role in (None, turns[point.turn].role)


def test_a_flag_that_the_feedback_disputes_teaches_nothing(coded):
    flags = [Flag(kind="suicide", level="alert", turn=turn) for turn in (0, 8)]
    report = Report(
        session_id="s",
        turns=coded(*["C neutral: Words."] * 9),
        triage=Triage(dcui=0.8, tier="immediate", flags=flags),
    )
    seen = {"turn": 8, "kind": "alert", "text": "Ask about this today."}
    labels = weak_labels(report, Feedback(session_id="s", fingerprint="", risk=[seen]))
    assert [one.get("risk") for one in labels] == [None, *["none"] * 5, None, None, "alert"]
    assert weak_labels(report)[0]["risk"] == "alert"
