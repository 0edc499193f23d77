"""Three ways in: the command, the browser and the watched folder. None without consent."""

import itertools
import os
import sys
import tempfile
import time
from types import SimpleNamespace

import pytest

from preceptor.clinic.erasure import erase
from preceptor.clinic.inbox import Inbox
from preceptor.clinic.intake import count_refused
from preceptor.clinic.jobs import Jobs
from preceptor.clinic.originals import Original, load_original
from preceptor.clinic.sessions import update, write_document
from preceptor.schema.errors import InputError, SettingsError
from preceptor.schema.labels import RiskKind


def stored_ids(clinic):
    return clinic.store.column("SELECT session_id FROM sessions WHERE number > 2 ORDER BY 1")


@pytest.fixture
def dropped(clinic, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for name, text in {"urgent": clinic.RISKY, "quiet": clinic.CALM}.items():
        (folder / f"{name}.txt").write_text(text)
    for name in ("refused", "unlisted"):
        (folder / f"{name}.txt").write_text(clinic.RISKY)
    (folder / "sessions.csv").write_text(
        "session_id,therapist_id,consent\nurgent,tia,yes\nquiet,tia,Yes\nrefused,tia,no\n"
    )
    return folder


def test_init_add_and_queue_work_on_a_new_store(command, dropped, tmp_path):
    store = (tmp_path / "new", "--key-file", tmp_path / "keys" / "key")
    command("init", *store)
    add = ("add", *store, dropped, "--sessions", dropped / "sessions.csv")
    said = command(*add)
    assert "Added: 2." in said and "Immediate: urgent." in said and "Alerts are not sent" in said
    assert "Added: 0. Already there: 2." in command(*add)
    first, second, count = command("queue", *store).splitlines()
    assert first.split()[:2] == ["urgent", "Immediate"] and second.startswith("quiet")
    assert count == "Left out for want of consent: 2"
    assert "already there" in command("init", *store, status=1)
    files = [store[2], store[0], *store[0].iterdir()]
    assert not any(file.stat().st_mode & 0o077 for file in files)


def test_add_sends_alerts_and_shows_a_bad_row_as_a_failure(clinic, command, dropped, mailbox):
    table = dropped / "sessions.csv"
    table.write_text("session_id,therapist_id,phq8,consent\nurgent,omar,,yes\nquiet,omar,99,yes\n")
    said = command("add", *clinic.arguments, dropped, "--sessions", table, status=1)
    assert "Failed: quiet. sessions.csv:3" in said
    assert mailbox.told() == [("olga", 3), ("olga", 4), ("sam", 1)]
    table.write_text("session_id,therapist_id,phq8,consent\nquiet,omar,9,yes\n")
    said = command("add", *clinic.arguments, dropped, "--sessions", table)
    assert "1 of those were added earlier" in said
    assert clinic.session(3).status != "failed" and not clinic.session(3).is_unanswered


def test_a_table_without_a_consent_column_admits_nothing(clinic, command, dropped):
    (dropped / "sessions.csv").write_text("session_id,therapist_id\nurgent,tia\n")
    said = command("add", *clinic.arguments, dropped, "--sessions", dropped / "sessions.csv")
    assert "has no consent column" in said and stored_ids(clinic) == []


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"consent": "no"}, "has not consented"),
        ({"consent": ""}, "consent: Field required"),
        ({"client_id": " "}, "client_id: Field required"),
        ({"phq8": "25"}, "phq8: Input should be less"),
        ({"manual": "notes.txt"}, "manual: Input should be"),
        ({"therapist_id": "omar"}, "your own trainees"),
        (
            {"text": "session_id,speaker,text\na,T,Hi\nb,T,Hi\n", "name": "t.csv"},
            "holds 2 sessions",
        ),
    ],
)
def test_a_faulty_upload_says_why(clinic, fields, message):
    answer = clinic.upload(clinic.browser("tia"), **{"text": clinic.CALM} | fields)
    assert answer.status_code == 400 and message in answer.text and stored_ids(clinic) == []


def test_a_large_file_never_goes_to_a_temporary_one(clinic, monkeypatch):
    monkeypatch.delattr(tempfile, "TemporaryFile")
    sam, recording = clinic.browser("sam"), b"RIFF" + bytes(3_000_000)
    assert clinic.upload(sam, recording, "visit.wav").headers["location"] == "/sessions/3"
    assert clinic.store.value("SELECT content FROM files") == recording
    assert "several minutes" in sam.get("/sessions/3").text
    assert sam.post("/sign-in", files={"file": recording}).status_code == 413


def test_the_watched_folder_keeps_what_it_has_not_stored(clinic, dropped):
    inbox = Inbox(clinic.store, dropped, quiet_s=0, keep_s=0)
    assert [inbox.collect(), inbox.collect()] == [2, 0]
    assert (dropped / "urgent.txt").exists()
    clinic.review()
    inbox.collect()
    assert stored_ids(clinic) == ["quiet", "urgent"] and count_refused(clinic.store) == 2
    assert {file.stem for file in dropped.iterdir()} == {"refused", "unlisted", "sessions"}
    (dropped / "broken.docx").write_bytes(b"\x00\x01\xff" * 99)
    (dropped / "sessions.csv").write_text("session_id,consent\nunlisted,yes\nbroken,yes\n")
    assert [inbox.collect(), inbox.collect()] == [2, 0]
    clinic.review()
    inbox.collect()
    assert {file.stem for file in dropped.iterdir()} == {"refused", "broken", "sessions"}
    assert count_refused(clinic.store) == 1


def test_a_file_that_is_still_growing_is_neither_read_nor_lost(clinic, dropped):
    assert Inbox(clinic.store, dropped, quiet_s=3600).collect() == 0
    inbox = Inbox(clinic.store, dropped, quiet_s=0, keep_s=3600)
    assert [inbox.collect(), inbox.collect()] == [2, 0]
    clinic.review()
    inbox.collect()
    with (dropped / "quiet.txt").open("a") as file:
        file.write("Client: One more thing.\n")
    assert inbox.collect() == 1 and (dropped / "urgent.txt").exists()


def test_the_watched_folder_says_what_it_lacks(clinic, dropped):
    (dropped / "sessions.csv").unlink()
    with pytest.raises(InputError, match=r"waiting for a sessions\.csv"):
        Inbox(clinic.store, dropped, quiet_s=0).collect()
    with pytest.raises(SettingsError, match="without the store"):
        Inbox(clinic.store, clinic.root)


def test_a_new_file_repeats_no_failed_review_and_brings_back_nothing_erased(clinic, dropped):
    (dropped / "quiet.txt").write_text("Sam: Hello.\nJo: Hello.\n")
    inbox = Inbox(clinic.store, dropped, quiet_s=0, keep_s=3600)
    assert inbox.collect() == 2
    clinic.review()
    assert clinic.session(3).status == "failed"
    erase(clinic.store, "test", ("session_id = 'urgent'",), "asked")
    with (dropped / "sessions.csv").open("a") as table:
        table.write("unlisted,tia,yes\n")
    assert inbox.collect() == 1
    assert stored_ids(clinic) == ["quiet", "unlisted"] and clinic.session(3).due is None
    os.utime(dropped / "quiet.txt", (0, 0))  # dropped in again, to retry
    assert inbox.collect() == 1 and clinic.session(3).due


def test_correcting_a_recordings_details_keeps_its_transcript(clinic):
    number = clinic.accept(b"RIFF", "visit.wav")
    heard = load_original(clinic.store, clinic.session(2)).session
    write_document(clinic.store, number, Original(file_name="visit.wav", session=heard))
    assert clinic.accept(b"RIFF", "visit.wav", phq8=12) == number
    assert load_original(clinic.store, clinic.session(number)).session == heard


@pytest.mark.parametrize("how", ["erase", "expire", "withdraw"])
def test_a_restart_brings_back_nothing_erased(clinic, command, dropped, how):
    (dropped / "sessions.csv").write_text("session_id,client_id,consent\nquiet,wombat,yes\n")
    assert Inbox(clinic.store, dropped, quiet_s=0).collect() == 1
    clinic.review()
    clinic.store.run("UPDATE sessions SET received_at = 0 WHERE number = 3")
    clinic.configure(retention_days=30)
    command(how, *clinic.arguments, *{"erase": [3], "withdraw": ["wombat"]}.get(how, []))
    if how == "withdraw":
        command("readmit", *clinic.arguments, "wombat")
    clinic.configure()

    inbox = Inbox(clinic.store, dropped, quiet_s=0, keep_s=0)
    assert [inbox.collect(), inbox.collect()] == [0, 0] and stored_ids(clinic) == []
    (warning,) = Jobs(clinic.store, clinic.reviewer, "", inbox).warnings()
    assert "erased: 1." in warning and (dropped / "quiet.txt").exists()
    tables = clinic.store.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
    kept = repr(
        [tuple(row) for name in tables for row in clinic.store.run(f"SELECT * FROM {name}")]
    )
    assert "'quiet" not in kept and "wombat" not in kept
    (dropped / "quiet.txt").write_text(clinic.RISKY)  # next week's, under the same name
    assert inbox.collect() == 1 and inbox.warning is None


def test_an_erased_session_can_be_added_on_purpose(clinic, command, dropped):
    add = ("add", *clinic.arguments, dropped / "quiet.txt", "--sessions", dropped / "sessions.csv")
    assert "erased" not in command(*add)
    command("erase", *clinic.arguments, 3)
    assert "Erased earlier, and now added again: 1" in command(*add)
    inbox = Inbox(clinic.store, dropped, quiet_s=0, keep_s=0)
    assert [inbox.collect(), inbox.collect()] == [1, 0]
    assert inbox.warning is None and not (dropped / "quiet.txt").exists()


def test_a_transcript_is_taken_when_the_copy_of_its_recording_is_cancelled(
    clinic, dropped, monkeypatch
):
    clock = SimpleNamespace(monotonic=itertools.count(step=2).__next__, time=time.time)
    monkeypatch.setattr("preceptor.clinic.inbox.time", clock)
    inbox = Inbox(clinic.store, dropped)
    for size in range(3):
        (dropped / "urgent.wav").write_bytes(b"RIFF" + bytes(size))
        inbox.collect()
    assert stored_ids(clinic) == ["quiet"]
    (dropped / "urgent.wav").unlink()
    assert inbox.collect() == 1 and stored_ids(clinic) == ["quiet", "urgent"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_in_another_encoding_stops_no_review(clinic, command, dropped):
    (dropped / os.fsdecode(b"Jos\xe9.txt")).write_text(clinic.CALM)
    said = command("add", *clinic.arguments, dropped, "--sessions", dropped / "sessions.csv")
    assert "Immediate: urgent." in said


def test_adding_again_retries_a_failed_review_that_has_an_alert(clinic):
    number = clinic.accept(clinic.RISKY)
    update(clinic.store, number, attempts=3)
    clinic.review()
    assert clinic.report(number).failure and clinic.session(number).status == "immediate"
    assert clinic.add(clinic.RISKY) == number and not clinic.report(number).failure


def test_naming_the_therapist_ends_a_swap_of_the_speakers(clinic, command, dropped):
    (dropped / "quiet.txt").write_text(clinic.CALM.replace("Therapist", "A").replace("Client", "B"))
    add = ("add", *clinic.arguments, dropped / "quiet.txt", "--sessions", dropped / "sessions.csv")
    command(*add, "--therapist", "B")
    clinic.desk(3).swap_speakers()
    command(*add, "--therapist", "A")
    assert clinic.report(3).turns[0].role == "therapist"


def test_a_judged_flag_does_not_hide_a_questionnaire_that_came_later(clinic):
    monologue = "Therapist: How was the week?\nClient: [inaudible]\n"
    number = clinic.add(monologue)
    clinic.desk(number).correct_flag(None, RiskKind.NO_CLIENT_SPEECH, None)
    clinic.add(monologue, phq9_item9=3)
    assert [flag.kind for flag in clinic.report(number).triage.flags] == [RiskKind.SUICIDE]
    clinic.desk(number).correct_flag(None, RiskKind.SUICIDE, None)
    clinic.add(monologue, phq9_item9=3, client_age=40)
    assert clinic.report(number).triage.flags == []
