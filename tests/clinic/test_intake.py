"""Three ways in: the command, the browser and the watched folder. None without consent."""

import os
import tempfile

import pytest

from preceptor.clinic.erasure import erase
from preceptor.clinic.inbox import Inbox
from preceptor.clinic.intake import count_refused
from preceptor.clinic.originals import Original, load_original
from preceptor.clinic.sessions import write_document
from preceptor.schema.errors import InputError, SettingsError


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
