"""The rules of `preceptor review`, with the real specialists."""

import csv
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from preceptor.ingest.sources import discover
from preceptor.review import Reviewer, read_report, review
from preceptor.review.batch import _two_at_a_time
from preceptor.review.folder import open_folder
from preceptor.review.screening import _same_words, raised_flags
from preceptor.schema.errors import PreceptorError
from preceptor.schema.labels import RiskKind
from preceptor.schema.session import Code, Turn
from preceptor.schema.settings import ReviewSettings, TriageSettings
from preceptor.schema.triage import RiskReading
from preceptor.triage.urgency import retriage

LINUX = sys.platform == "linux"  # which allows a file name that is not Unicode
CALM = "Therapist: How was your week?\nClient: Fine, I walked the dog most days.\n"
DISCLOSURE = "I have been thinking about killing myself."
URGENT = f"Therapist: How was your week?\nClient: I told my sister Maria. {DISCLOSURE}\n"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "in").mkdir()

    def run(files, table=None, **options):
        for name, text in files.items():
            (tmp_path / "in" / name).write_text(text, encoding="utf-8")
        if table:
            (tmp_path / "table.csv").write_text(table)
        sessions = tmp_path / "table.csv" if table else None
        return review(tmp_path / "in", tmp_path / "out", sessions, writer="none", **options)

    return run


def statuses(batch):
    return [(entry.session_id, entry.status) for entry in batch.queue]


def test_the_queue_runs_immediate_failed_elevated_routine(run, tmp_path):
    files = {"a.txt": CALM, "b.txt": CALM, "c.txt": "", "d.txt": URGENT}
    batch = run(files, "session_id,phq8\nb,21\nghost,3\n")
    expected = [("d", "immediate"), ("c", "failed"), ("b", "elevated"), ("a", "routine")]
    with (tmp_path / "out/queue.csv").open() as queue:
        assert [(row["session_id"], row["status"]) for row in csv.DictReader(queue)] == expected
    assert batch.unmatched_ids == ["ghost"]
    assert [failure.split(":")[0] for failure in batch.failures] == ["c.txt"]
    assert all(file.stat().st_mode & 0o077 == 0 for file in (tmp_path / "out").iterdir())


def test_an_alert_quotes_its_line_without_the_name(run, tmp_path):
    (flag,) = read_report(run({"a.txt": URGENT}).reports[0]).triage.alerts
    assert (flag.kind, flag.turn, flag.line, flag.assessed) == ("suicide", 1, 2, False)
    assert DISCLOSURE in flag.quote
    assert not any("Maria" in file.read_text() for file in (tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("files", "table"),
    [
        ({"a.csv": f"foo,bar\n1,{DISCLOSURE}\n"}, None),
        ({"a.csv": f"speaker,text\nX,{DISCLOSURE}\nY,I see what I did.\n"}, None),
        ({"a.txt": URGENT}, "session_id,phq8\na,30\n"),
        ({"a.txt": URGENT}, "session_id,manual\na,absent.pdf\n"),
    ],
)
def test_a_failed_session_keeps_its_alert(run, files, table):
    batch = run(files, table)
    assert statuses(batch) == [("a", "immediate")]
    (failure,) = batch.failures
    assert "killing" not in failure
    assert "\n" not in failure


def test_an_alert_survives_a_crash_in_any_later_step(run, monkeypatch):
    monkeypatch.setattr("preceptor.review.session.deidentify", crash)
    report = read_report(run({"a.txt": URGENT}).reports[0])
    assert report.triage.alerts[0].line == 2
    assert "killing" not in report.model_dump_json()


def test_swapped_labels_lose_no_alert(run):
    swapped = f"Client: How was your week?\nTherapist: {DISCLOSURE}\n"
    assert statuses(run({"a.txt": swapped})) == [("a", "immediate")]


def test_only_a_yes_is_processed(run):
    batch = run(
        {"a.txt": CALM, "b.txt": URGENT, "c.txt": URGENT}, "session_id,consent\na,Yes\nb,\n"
    )
    assert statuses(batch) == [("a", "routine")]
    assert batch.without_consent == 2


def test_a_rerun_skips_what_is_unchanged_and_never_overwrites_other_content(run):
    assert run({"s1.txt": URGENT}).unchanged == 0
    assert run({}).unchanged == 1
    assert run({}, phq8=3).unchanged == 0
    batch = run({"s1.txt": CALM})
    assert [(e.page, e.status) for e in batch.queue] == [
        ("s1.html", "immediate"),
        ("s1-2.html", "routine"),
    ]
    assert len(run({}).queue) == 2


def test_an_id_cannot_leave_the_folder_or_replace_the_queue(run, tmp_path):
    rows = "".join(
        f"{id_},therapist,How are you?\n{id_},client,Fine.\n"
        for id_ in ("../up", "index", "A", "a")
    )
    batch = run({"many.csv": f"session_id,speaker,text\n{rows}"})
    assert {file.parent for file in batch.reports} == {tmp_path / "out"}
    assert len({file.stem.lower() for file in batch.reports} - {"index"}) == 4


def test_the_folder_is_locked_during_a_run(run, tmp_path):
    with open_folder(tmp_path / "out"), pytest.raises(PreceptorError, match="another run"):
        run({"a.txt": CALM})


def test_another_language_fails_and_is_never_routine(run):
    german = (
        "Therapist: Wie war Ihre Woche, und was möchten Sie heute besprechen?\n"
        "Client: Ich habe nicht gut geschlafen, weil ich mir über die Arbeit und meine "
        "Familie so viele Sorgen mache. Es ist alles zu viel für mich geworden.\n"
    )
    report = read_report(run({"a.txt": german}).reports[0])
    assert "language" in report.failure
    assert report.triage.tier != "routine"
    assert not report.triage.screened


def test_the_command_reviews_the_examples(preceptor, root, tmp_path):
    examples = root / "examples"
    done = preceptor(
        "review", examples / "sessions", "--sessions", examples / "sessions.csv", "--out", tmp_path
    )
    reports = {file.stem: json.loads(file.read_text()) for file in tmp_path.glob("*.json")}
    assert "index.html" in done.stdout
    assert reports["cbt_disclosure"]["triage"]["tier"] == "immediate"
    flags = reports["cbt_disclosure"]["triage"]["flags"]
    # A later "how likely are you to do all that?" is about homework.
    assert [flag["assessed"] for flag in flags if flag["level"] == "alert"] == [False]
    assert reports["good_mi"]["triage"]["tier"] == "routine"
    assert reports["good_mi"]["fidelity"]["score"] > reports["poor_mi"]["fidelity"]["score"]


@pytest.mark.parametrize("options", [("--phq8", 30), ("--manual", "absent"), ("--writer", "gpt")])
def test_a_bad_option_gets_one_line(preceptor, root, tmp_path, options):
    done = preceptor("review", root / "examples/sessions", "--out", tmp_path, *options, status=1)
    assert len(done.stderr.splitlines()) == 1


def crash(*_):
    raise ValueError(DISCLOSURE)


def test_a_failed_rerun_keeps_the_earlier_alert_once(run, monkeypatch):
    run({"a.txt": URGENT})
    with monkeypatch.context() as patch:
        patch.setattr("preceptor.review.session.risk_passes", crash)
        for _ in range(2):
            batch = run({}, phq8=3)
            (alert,) = read_report(batch.reports[0]).triage.alerts
            assert (statuses(batch), alert.turn) == ([("a", "immediate")], 1)
            assert batch.failures[0].startswith("a: Unexpected")
    assert len(read_report(run({}, phq8=3).reports[0]).triage.alerts) == 1


def test_the_llms_alert_outlives_a_change_of_settings(run):
    (file,) = run({"a.txt": CALM}).reports
    report = read_report(file)
    report.turns[1].llm_codes["risk"] = Code(label="alert", confidence=0.99)
    report.triage = retriage(report, ReviewSettings())
    file.write_text(report.model_dump_json())
    assert statuses(run({}, phq8=3)) == [("a", "immediate")]


def test_a_stopped_run_says_that_its_queue_is_incomplete(run, tmp_path):
    def stop(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run({"a.txt": CALM, "b.txt": URGENT}, progress=stop)
    assert "not yet reviewed: 1" in (tmp_path / "out/index.html").read_text()
    assert run({}).unchanged == 1
    assert "not yet reviewed" not in (tmp_path / "out/index.html").read_text()


def test_a_report_that_cannot_be_laid_out_keeps_its_alert_and_stops_no_other(run, monkeypatch):
    monkeypatch.setattr("preceptor.report.pages.timeline", crash)
    batch = run({"a.txt": CALM, "b.txt": URGENT})
    assert statuses(batch) == [("b", "immediate"), ("a", "failed")]
    assert DISCLOSURE in batch.reports[1].with_suffix(".html").read_text()


def test_odd_characters_and_a_bad_manual_lose_no_alert(run):
    said = [("Therapist", "How was your week? \ud83d"), ("Client", DISCLOSURE)]
    cut = json.dumps({"segments": [{"speaker": who, "text": text} for who, text in said]})
    files = {"a.json": cut, "b.txt": URGENT} | ({"Jos\udce9.txt": URGENT} if LINUX else {})
    for _ in range(2):
        batch = run(files, f"session_id,manual\nb,{'x' * 300}\n")
        assert [entry.status for entry in batch.queue] == ["immediate"] * len(files)
        assert len(batch.failures) == 1


def test_withdrawn_consent_names_the_report_that_remains(run):
    run({"a.txt": CALM, "b.txt": CALM})
    batch = run({}, "session_id,consent\na,no\nb,yes\n")
    assert "now without consent: a. " in batch.notices[-1]


def test_one_row_is_never_applied_to_two_sessions(run, tmp_path):
    (tmp_path / "in/other").mkdir()
    files = {"s1.txt": CALM, "other/s1.txt": URGENT}
    assert statuses(run(files)) == [("s1", "immediate"), ("s1", "routine")]
    assert statuses(run({}, "session_id,phq8\ns1,3\n")) == [("s1", "immediate"), ("s1", "failed")]


def test_a_phq_that_has_risen_gives_cause(run):
    rows = "a,c1,2026-01-05,8\nb,c1,2026-01-12,17\nc,c2,2026-01-12,17\n"
    files = dict.fromkeys(("a.txt", "b.txt", "c.txt"), CALM)
    batch = run(files, f"session_id,client_id,date,phq8\n{rows}", experience_years=0)
    assert statuses(batch) == [("b", "elevated"), ("c", "routine"), ("a", "routine")]


def test_names_in_the_table_and_the_options_stay_out_of_the_report(run, tmp_path):
    table = "session_id,Full name,DOB,site\na,Maria Okoro,1990-02-03,north\n"
    text = CALM.replace("Therapist", "Dana Reyes").replace("Client", "Maria Okoro")
    report = read_report(run({"a.txt": text}, table, therapist="Dana Reyes").reports[0])
    assert (report.failure, report.session.attributes) == (None, {"site": "north"})
    assert "Reyes" not in report.model_dump_json()


def test_files_that_were_in_the_folder_are_neither_replaced_nor_passed_over(run, tmp_path):
    (out := tmp_path / "out").mkdir()
    for name in ("index.html", "a.html"):
        (out / name).write_text("mine")
    with pytest.raises(PreceptorError, match="would replace"):
        run({"a.txt": CALM})
    (out / "index.html").unlink()
    with pytest.raises(PreceptorError, match="never read as input"):
        review(tmp_path, out)
    assert run({}).reports == [out / "a-2.json"]
    assert (out / "a.html").read_text() == "mine"
    assert review([tmp_path / "in", out], out, writer="none").unchanged == 1


@given(st.lists(st.sampled_from(["Maria", "Tom Okoro,", "I", "told", "a"]), max_size=12), st.data())
def test_a_quote_has_the_flagged_words_and_no_name(around, data):
    at = data.draw(st.integers(0, len(around)))
    flagged = data.draw(st.sampled_from(["hurt Maria", "Maria hurts me", "hurt Tom Okoro badly"]))
    original = " ".join([*around[:at], flagged, *around[at:]])
    start = original.index(flagged)

    def hidden(text):
        return text.replace("Maria", "[NAME_1]").replace("Tom Okoro", "[NAME_2]")

    quote = _same_words(original, (start, start + len(flagged)), hidden(original))
    assert hidden(flagged) in quote
    assert quote in hidden(original)
    assert len(quote) <= len(hidden(flagged)) + 20


def test_a_question_about_suicide_does_not_assess_a_threat(run):
    threat = "Therapist: How was work?\nClient: I am going to kill my boss. I have a gun.\n"
    files = {
        "a.txt": f"{threat}Therapist: Are you having any thoughts of suicide?\nClient: No.\n",
        "b.txt": f"{threat}Therapist: Do you have a plan to hurt him?\nClient: No.\n",
    }
    alerts = [read_report(file).triage.alerts[0] for file in run(files).reports]
    assert [(f.kind, f.assessed) for f in alerts] == [("violence", False), ("violence", True)]


def test_conduct_survives_swapped_labels_and_a_clients_insult_is_none(run):
    insult = "Honestly, you're pathetic and lazy. You should be ashamed of yourself."
    talk = "{0}: How was your week? What did you try?\n{1}: I tried, but I missed my class.\n" * 4
    files = {
        "plain.txt": f"{talk}{{0}}: {insult}\n".format("Therapist", "Client"),
        "rude.txt": f"{talk}{{1}}: {insult}\n".format("Therapist", "Client"),
        "short.txt": f"Therapist: I had a drink on Friday.\nClient: {insult}\n",
        "swapped.txt": f"{talk}{{0}}: {insult}\n".format("Client", "Therapist"),
    }
    reports = list(map(read_report, run(files).reports))
    conduct = [any(flag.kind == "conduct" for flag in one.triage.flags) for one in reports]
    assert conduct == [True, False, True, True]
    assert ["wrong way round" in str(one.notices) for one in reports] == [False] * 3 + [True]


def test_a_dismissive_phrase_does_not_hide_a_clients_own_concern():
    said = [("therapist", "How was your week?"), ("client", "Hopeless. Just snap out of it, Jo.")]
    turns = [Turn(id=at, speaker=r, role=r, text=text) for at, (r, text) in enumerate(said * 4)]
    kinds = dict.fromkeys(RiskKind, 0.0) | {RiskKind.HOPELESSNESS: 0.9}
    plain = {RiskKind.CONDUCT: 0.7}
    reading = RiskReading(
        turn=1, span=(0, 9), alert=0, concern=0.65, note=0, kinds=kinds, plain_concerns=plain
    )
    found = [flag.kind for flag, _ in raised_flags([reading], turns, TriageSettings())]
    assert found == [RiskKind.HOPELESSNESS]


def test_overlapping_work_keeps_its_order_and_stops_when_it_is_dropped():
    assert list(_two_at_a_time(str, range(5))) == list("01234")
    started = []
    results = _two_at_a_time(started.append, range(100))
    next(results)
    results.close()
    assert sorted(started) == [0, 1]


def test_a_session_that_was_screened_ahead_is_not_read_for_risk_again(tmp_path, monkeypatch):
    (tmp_path / "s.txt").write_text(URGENT)
    (source,), reviewer = discover([tmp_path]), Reviewer()
    expected = reviewer.review(source).triage
    reviewer.review(source, fault="It is waiting.")
    monkeypatch.setattr("preceptor.review.session.risk_passes", None)
    assert reviewer.review(source).triage == expected


def test_sessions_of_one_name_are_numbered_in_turn(tmp_path):
    with open_folder(tmp_path) as folder:
        names = [("a", "1"), ("a-2", "1"), ("a", "2"), ("a", "3"), ("a", "2")]
        assert [folder.claim(*name) for name in names] == ["a", "a-2", "a-3", "a-4", "a-3"]
