"""The audit log, keys, backups, exports and erasure."""

import re

import pytest

from preceptor.clinic.settings import ClinicSettings, MailSettings
from preceptor.eval.fidelity_ratings import read_ratings
from preceptor.eval.risk.labelled import read_exchanges, read_labelled_sessions
from preceptor.finetune.qlora.config import Config
from preceptor.finetune.qlora.sources import read_corpus
from preceptor.ingest.corpora import read_coded
from preceptor.review import read_reports
from preceptor.schema.labels import Level, RiskKind


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("tampering", "verdict"),
    [
        ("UPDATE audit SET actor = 'olga' WHERE number = 4", "edited: entry 4"),
        ("DELETE FROM audit WHERE number = 4", "edited: entry 4"),
        ("DELETE FROM audit WHERE number = 1", "edited: entry 1"),
        ("DELETE FROM audit WHERE number = (SELECT max(number) FROM audit)", "shortened"),
        ("DELETE FROM audit", "shortened"),
    ],
)
def test_an_edited_or_shortened_log_is_detected(clinic, command, tampering, verdict):
    assert "intact" in command("audit", *clinic.arguments)
    clinic.store.run(tampering)
    assert verdict in command("audit", *clinic.arguments, status=1)
    for _ in range(3):  # later entries do not cover it up
        clinic.store.log("sam", "view_queue")
    assert verdict in command("audit", *clinic.arguments, status=1)


def test_a_noted_link_shows_a_log_that_was_cut_together_with_its_head(clinic, command):
    head = clinic.folder / "audit.head"
    earlier = head.read_text()
    clinic.store.log("sam", "reveal", 1)
    link = command("audit", *clinic.arguments).split()[-1]
    assert "sam,reveal,1" in command("audit", *clinic.arguments, "--show", "--expect", link)
    clinic.store.run("DELETE FROM audit WHERE action = 'reveal'")
    head.write_text(earlier)
    assert "shortened" in command("audit", *clinic.arguments, "--expect", link, status=1)
    head.unlink()
    assert "is gone" in command("audit", *clinic.arguments, status=1)


@pytest.mark.parametrize(
    ("key", "message"), [("0" * 64, "this key does not open"), ("hello", "this is not a key")]
)
def test_a_wrong_key_gets_one_line_and_damages_nothing(clinic, command, key, message):
    clinic.store.close()
    before, wrong = files_of(clinic.folder), clinic.root / "wrong"
    wrong.write_text(key)
    (line,) = command("queue", clinic.folder, "--key-file", wrong, status=1).splitlines()
    assert message in line and files_of(clinic.folder) == before


def test_a_backup_of_a_running_store_restores_unless_it_is_damaged(clinic, command, tmp_path):
    backup, key = tmp_path / "backup", clinic.arguments[1:]
    clinic.desk(1).acknowledge()
    command("backup", *clinic.arguments, "--out", backup)
    assert not any(b"risky" in content for content in files_of(backup).values())
    command("restore", backup, *key, "--out", tmp_path / "again")
    queue = command("queue", tmp_path / "again", *key)
    assert "risky" in queue and "Not acknowledged" not in queue
    assert "intact" in command("audit", tmp_path / "again", *key)
    assert "already there" in command("restore", backup, *key, "--out", clinic.folder, status=1)
    content = bytearray((backup / "clinic.db").read_bytes())
    content[-100] ^= 1
    (backup / "clinic.db").write_bytes(content)
    assert "damaged" in command("restore", backup, *key, "--out", tmp_path / "bad", status=1)
    assert not files_of(tmp_path / "bad")


def test_rotating_the_key_retires_the_old_one(clinic, command):
    new = clinic.root / "new-key"
    rotate = ("rotate-key", *clinic.arguments, "--new-key-file")
    clinic.store.close()
    assert "the present key" in command(*rotate, clinic.key, status=1)
    assert "inside the store" in command(*rotate, clinic.folder / "key", status=1)
    command(*rotate, new)
    assert "does not open" in command("queue", *clinic.arguments, status=1)
    assert "risky" in command("queue", clinic.folder, "--key-file", new)
    assert "intact" in command("audit", clinic.folder, "--key-file", new)


def test_the_key_is_not_rotated_under_a_running_workspace(clinic, command, monkeypatch):
    monkeypatch.setattr("preceptor.clinic.database._BUSY_WAIT_S", 0)
    said = command("rotate-key", *clinic.arguments, "--new-key-file", clinic.root / "k", status=1)
    assert "another program" in said and "risky" in command("queue", *clinic.arguments)


@pytest.fixture
def exported(clinic, command, tmp_path):
    desk = clinic.desk(1)
    desk.correct_code(4, "Closed question")
    desk.correct_code(1, "Change talk")
    desk.correct_flag(5, RiskKind.SUICIDE, Level.ALERT)
    desk.edit_feedback("growth", 0, "Stop and ask about the pills.", "Have you thought about when?")
    desk.acknowledge()
    desk.sign_off({"triage": 5}, release=True, alliance=2)
    desk = clinic.desk(2)
    desk.correct_code(2, "Simple reflection")
    desk.correct_flag(3, RiskKind.SUICIDE, None)
    desk.override_tier("routine", "Nothing of note")
    desk.sign_off({}, release=True, alliance=4)
    out = tmp_path / "out"
    command("export-corrections", *clinic.arguments, "--out", out / "labels")
    command("export", *clinic.arguments, "--out", out / "reports")
    return out


def test_finetune_and_eval_read_the_corrections(clinic, exported):
    turns, judged = exported / "labels/training/turns.csv", exported / "labels/evaluation"
    first, second = read_coded(turns)
    assert {at: labels for at, labels in enumerate(first.labels) if labels} == {
        1: {"talk": "change"},
        4: {"behaviour": "question", "question": "closed"},
        5: {"risk": "alert"},
    }
    assert (second.group, second.labels[3]) == ("c2", {"risk": "none"})
    corpus = read_corpus([turns.parent], Config(validation_share=0, test_share=0))
    (record,) = (entry.record for entry in corpus.entries if entry.record)
    assert "ask about the pills" in record.output and not corpus.notices
    assert {"behaviour": "question"} in [one for entry in corpus.entries for one in entry.labels]
    assert [one.level for one in read_exchanges(judged / "flags.csv")[0]] == ["alert", "quiet"]
    labelled, _ = read_labelled_sessions([turns], judged / "sessions.csv", None)
    assert [one.level for one in labelled] == ["alert", "quiet"]
    assert read_ratings(turns, judged / "sessions.csv")[0][0].alliance == 2
    assert not any(b"Rosalind" in content for content in files_of(exported).values())
    assert {("export_corrections", 1), ("export_report", 2)} <= {a[1:] for a in clinic.actions()}


def test_withdrawal_erases_sessions_and_exports_and_bars_more(clinic, command, exported):
    def holding(words):
        return [
            file.name for file, content in files_of(exported).items() if re.search(words, content)
        ]

    assert len(holding(rb"kill myself|session-1")) == 8
    assert "Sessions erased: 1." in command("withdraw", *clinic.arguments, "C1")
    assert holding(rb"kill myself|session-1") == []
    assert [report.session_id for report in read_reports(exported / "reports")] == ["calm"]
    assert len(read_coded(exported / "labels/training/turns.csv")) == 1
    for table in ("documents", "corrections", "exports"):
        assert clinic.store.column(f"SELECT DISTINCT session FROM {table}") == [2]
    assert clinic.accept(clinic.RISKY) is None
    command("readmit", *clinic.arguments, "c1")
    assert clinic.accept(clinic.RISKY) == 3
    assert "intact" in command("audit", *clinic.arguments)
    assert "Check its spelling" in command("withdraw", *clinic.arguments, "nobody", status=1)


def test_an_export_that_was_moved_is_named(clinic, command, exported):
    (exported / "labels").rename(exported / "moved")
    said = command("erase", *clinic.arguments, 1, status=1)
    assert "Sessions erased: 1." in said and "turns.csv" in said


def test_retention_spares_the_recent_and_the_unanswered(clinic, command):
    clinic.configure(retention_days=30)
    clinic.store.run("UPDATE sessions SET received_at = received_at - 31 * 86400")
    recent = clinic.add(clinic.CALM)
    assert "Sessions erased: 1." in command("expire", *clinic.arguments)
    assert clinic.store.column("SELECT number FROM sessions ORDER BY 1") == [1, recent]


def test_people_are_managed_from_the_command_line(clinic, command):
    person = ("person", *clinic.arguments, "noor")
    assert "role" in command(*person, status=1)
    assert "not a supervisor" in command(*person, "--role=trainee", "--supervisor=tia", status=1)
    assert "Temporary password" in command(*person, "--role=trainee", "--supervisor=sam")
    command(*person, "--no-active")
    assert "noor: trainee, supervised by sam, disabled" in command("people", *clinic.arguments)
    assert "nobody named" in command("password", *clinic.arguments, "nuur", status=1)
    assert "You can say no" in command("notice", clinic.folder)


def test_every_command_and_setting_is_documented(command, root):
    manual = (root / "docs" / "clinic.md").read_text("utf-8")
    commands = re.findall(r"^  ([a-z-]+) ", command("--help").partition("Commands:")[2], re.M)
    settings = [
        *ClinicSettings.model_fields,
        *(f"mail.{name}" for name in MailSettings.model_fields),
    ]
    assert len(commands) > 15
    assert [name for name in commands + settings if not re.search(f"`{name}[` ]", manual)] == []
