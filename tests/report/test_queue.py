import csv
import re

from preceptor.report.queue import QueueEntry, trainees, write_queue
from preceptor.schema.session import SessionInfo


def entry(name, status="routine", **fields):
    tier = "elevated" if status == "failed" else status
    return QueueEntry(session_id=name, status=status, tier=tier, page=f"{name}.html", **fields)


def rows(folder):
    with (folder / "queue.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def listed(folder):
    page = (folder / "index.html").read_text("utf-8").partition('id="trainees"')[0]
    return re.findall(r'href="\./([^"]+)\.html"', page)


def test_the_page_and_the_table_share_one_order(tmp_path):
    queue = [
        entry("unassessed", "immediate", dcui=0.5, alerts=1, unassessed_alert=True),
        entry("assessed", "immediate", dcui=0.6, alerts=1),
        entry("by_index", "immediate", dcui=0.9),
        entry("failed", "failed", failure="failed.csv: the file is empty."),
        entry("unscreened", "elevated"),
        entry("elevated", "elevated", dcui=0.2),
        entry("higher", dcui=0.5),
        entry("lower", dcui=0.0),
    ]
    write_queue(tmp_path, reversed(queue))
    expected = [one.session_id for one in queue]
    assert [row["session_id"] for row in rows(tmp_path)] == listed(tmp_path) == expected
    assert rows(tmp_path)[3]["dcui"] == ""
    assert "failed.csv: the file is empty." in (tmp_path / "index.html").read_text("utf-8")


def test_names_stay_text_in_the_page_its_links_and_a_spreadsheet(tmp_path):
    write_queue(tmp_path, [entry("=1+1 #<b>?", therapist_id="<b>")])
    assert rows(tmp_path)[0]["session_id"] == "'=1+1 #<b>?"
    assert listed(tmp_path) == ["%3D1%2B1%20%23%3Cb%3E%3F"]
    assert "<h3>&lt;b&gt;</h3>" in (tmp_path / "index.html").read_text("utf-8")


def test_thousands_are_all_listed_but_only_the_first_hundred_are_unfolded(tmp_path):
    write_queue(tmp_path, (entry(f"s{at:04}", dcui=0.1) for at in range(3000)))
    assert len(listed(tmp_path)) == 3000
    unfolded = (tmp_path / "index.html").read_text("utf-8").partition("<details>")[0]
    assert unfolded.count("<li>") == 100


def test_a_trainees_commonest_point_is_shown_unless_an_alert_went_unassessed():
    usual = [
        entry("a", therapist_id="t", to_practise="Advice", date="2026-01-01"),
        entry("b", therapist_id="t", to_practise="Advice", date="2026-02-01"),
        entry("c", therapist_id="t", to_practise="Questions"),
    ]
    theme = trainees(usual)[0].to_practise
    assert (theme.title, theme.sessions, theme.example.session_id) == ("Advice", 2, "b")
    missed = entry("d", "immediate", therapist_id="t", to_practise="Risk", unassessed_alert=True)
    assert trainees([missed, *usual])[0].to_practise.title == "Risk"


def test_an_entry_holds_the_headlines_and_none_of_the_clients_words(report_of, disclosure, alert):
    report = report_of(disclosure, [alert], session=SessionInfo(therapist_id="t2"))
    found = QueueEntry.of(report, "s1-2")
    assert (found.status, found.unassessed_alert, found.page) == ("immediate", True, "s1-2.html")
    assert (found.strength, found.to_practise) == ("Affirmation", "Ask directly about risk")
    assert "killing" not in found.model_dump_json()
