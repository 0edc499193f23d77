"""A store that any release made opens in this one. `stores/freeze.py` makes the frozen stores."""

import shutil
from pathlib import Path

import pytest
from sqlcipher3 import dbapi2 as sqlite

from preceptor.clinic import alerts, database, passwords
from preceptor.clinic.errors import StoreError

STORES = Path(__file__).parent / "stores"
LATEST = len(list(database.MIGRATIONS.glob("*.sql")))


def schema(store):
    return sorted(map(tuple, store.run("SELECT name, ifnull(sql, '') FROM sqlite_schema")))


@pytest.mark.parametrize("version", range(1, LATEST + 1))
def test_a_store_of_each_version_opens_and_works(version, clinic, command, mail_server):
    new_schema, mailbox = schema(clinic.store), mail_server()
    clinic.store.close()
    shutil.rmtree(clinic.folder)
    shutil.copytree(STORES / f"v{version}", clinic.folder)
    clinic.key.write_text("0123456789abcdef" * 4)
    assert "intact" in command("audit", *clinic.arguments)  # with its own settings.yaml
    clinic.configure(mail=mailbox.settings)
    assert schema(clinic.store) == new_schema, "a released migration was edited: add the next one"

    assert passwords.sign_in(clinic.store, "sam", "a long enough password")
    sam = clinic.browser("sam")
    page = sam.get("/sessions/1").text
    for kept in ("kill myself", "Ask about the pills.", "We will practise this.", "3 of 5"):
        assert kept in page
    assert clinic.report(1).turns[2].codes["question"].label == "closed"
    assert "Rosalind" in clinic.post(sam, 2, "reveal", turn=1).text
    assert clinic.post(sam, 2, "code", turn=0, code="Other").status_code == 303
    assert sam.get("/sessions/1/client").status_code == 200
    clinic.review()
    assert clinic.report(3).history.therapist_sessions == 2
    alerts.dispatch(clinic.store, clinic.URL)
    assert set(mailbox.told()) == {("sam", 2), ("sam", 3)}  # the old alert escalates too


def test_restoring_an_older_backup_leaves_it_as_it_was(command, tmp_path):
    backup, key = shutil.copytree(STORES / "v1", tmp_path / "backup"), tmp_path / "key"
    key.write_text("0123456789abcdef" * 4)
    command("restore", backup, "--key-file", key, "--out", tmp_path / "store")
    assert "unanswered" in command("queue", tmp_path / "store", "--key-file", key)
    assert "intact" in command("audit", tmp_path / "store", "--key-file", key)
    for file in (STORES / "v1").iterdir():
        assert (backup / file.name).read_bytes() == file.read_bytes()


@pytest.fixture
def next_migration(clinic, tmp_path, monkeypatch):
    clinic.store.close()
    folder = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", folder)
    return folder / f"{LATEST + 1:04}_next.sql"


def test_a_migration_keeps_the_data_and_bars_the_older_program(clinic, next_migration):
    next_migration.write_text("ALTER TABLE people ADD COLUMN phone TEXT DEFAULT 'none';")
    with clinic.open() as store:
        assert store.value("SELECT phone FROM people WHERE name = 'sam'") == "none"
        assert store.value("SELECT action FROM audit ORDER BY number DESC") == "migrate"
    next_migration.unlink()
    with pytest.raises(StoreError, match="Upgrade preceptor"):
        clinic.open()


def test_a_migration_that_fails_changes_nothing(clinic, next_migration):
    next_migration.write_text("DELETE FROM documents; SELECT no_such_column FROM sessions;")
    with pytest.raises(sqlite.OperationalError):
        clinic.open()
    next_migration.unlink()
    clinic.store = clinic.open()
    assert clinic.store.value("PRAGMA user_version") == LATEST and clinic.report(1).triage.alerts
