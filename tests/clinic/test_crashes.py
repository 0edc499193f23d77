"""The real server, killed and starved of disk; and nothing readable left behind."""

import resource
import signal
import socket
import ssl
import subprocess
import sys
from urllib.parse import urlsplit

import httpx
import pytest
import trustme

from preceptor.clinic import sessions
from preceptor.clinic.errors import StoreError

KILLED_AT_ITS_LOG_ENTRY = """
import os, signal, sys
from preceptor.cli.main import main
from preceptor.clinic import audit

action, append = sys.argv.pop(1), audit.append
def append_and_die(db, actor, done, *rest):
    append(db, actor, done, *rest)
    if done == action:
        os.kill(os.getpid(), signal.SIGKILL)
audit.append = append_and_die
main()
"""


def test_kill_9_during_an_upload_and_a_review_loses_nothing(
    clinic, mailbox, launch, until, command, root
):
    mailbox.is_refusing = True
    server = launch("serve", *clinic.arguments)
    tia = clinic.browser("tia", server.url)
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as halfway:
        halfway.sendall(
            f"POST /upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n"
            f"Cookie: preceptor={tia.cookies['preceptor']}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b\r\n"
            'Content-Disposition: form-data; name="file"; filename="half.txt"\r\n\r\n'
            f"{clinic.RISKY * 5000}".encode()
        )
        long = (root / "examples/sessions/poor_mi.txt").read_text("utf-8") + clinic.RISKY
        assert clinic.upload(tia, long, "long.txt").status_code == 303
        until(lambda: clinic.session(3).attempts)
        server.send_signal(signal.SIGKILL)
        server.wait()
    assert clinic.session(3).due and not mailbox.messages
    mailbox.is_refusing = False
    clinic.store.run("UPDATE messages SET retry_at = 0")

    inbox = clinic.root / "inbox"
    inbox.mkdir()
    (inbox / "sessions.csv").write_text("session_id,therapist_id,consent\ndropped,omar,yes\n")
    again = launch("serve", *clinic.arguments, "--watch", inbox)
    (inbox / "dropped.txt").write_text(clinic.RISKY)
    until(lambda: len(mailbox.messages) == 3)
    assert mailbox.told() == [("olga", 4), ("sam", 1), ("sam", 3)]
    assert [one.status for one in sessions.select(clinic.store, ("number > 2",))] == [
        "immediate"
    ] * 2
    assert "intact" in command("audit", *clinic.arguments)

    # The id, the client and the comment are stored uncompressed, so only encryption hides them.
    sam = clinic.browser("sam", again.url)
    clinic.upload(sam, f'speaker,text\n"{clinic.MARKER}', "quokka.csv", client_id="wombat")
    until(lambda: not any(one.due for one in sessions.select(clinic.store)))
    assert clinic.post(sam, 1, "comment", turn=0, text=clinic.MARKER).status_code == 303
    assert clinic.post(sam, 1, "comment", turn=clinic.MARKER, text="x").status_code == 400
    assert "Rosalind" in clinic.post(sam, 1, "reveal", turn=5).text
    files = [*clinic.folder.iterdir(), *again.temporary.rglob("*"), server.log, again.log]
    assert clinic.folder / "clinic.db-wal" in files
    left = b"".join(file.read_bytes() for file in files if file.is_file())
    left += b"".join(message.as_bytes() for message in mailbox.messages)
    stored = [clinic.MARKER, "quokka", "wombat"]
    assert [word for word in (*stored, "Rosalind", "kill myself") if word.encode() in left] == []
    clinic.store.run("ATTACH ? AS plain KEY ''", str(clinic.root / "plain.db"))
    clinic.store.run("SELECT sqlcipher_export('plain')")
    assert all(word.encode() in (clinic.root / "plain.db").read_bytes() for word in stored)


@pytest.mark.parametrize(
    ("step", "left"), [("add", []), ("screen", [None]), ("review", ["immediate"])]
)
def test_kill_9_inside_a_transaction_leaves_it_undone(clinic, command, mailbox, step, left):
    visit, table = clinic.root / "visit.txt", clinic.root / "sessions.csv"
    visit.write_text(clinic.RISKY)
    table.write_text("session_id,therapist_id,consent\nvisit,omar,yes\n")
    add = ("add", *clinic.arguments, visit, "--sessions", table)
    script = [sys.executable, "-c", KILLED_AT_ITS_LOG_ENTRY, step, "clinic", *map(str, add)]
    assert subprocess.run(script, capture_output=True).returncode == -signal.SIGKILL
    assert clinic.store.column("SELECT status FROM sessions WHERE number > 2 AND due > ''") == left
    command(*add)
    assert clinic.report(3).fidelity.counts and not clinic.report(3).failure
    assert ("olga", 3) in mailbox.told() and "intact" in command("audit", *clinic.arguments)


def test_a_session_that_keeps_killing_its_review_fails_with_its_alert(clinic):
    number = clinic.accept(clinic.RISKY)
    sessions.update(clinic.store, number, attempts=3)
    clinic.review()
    assert "stopped each time" in clinic.report(number).failure
    assert clinic.session(number).status == "immediate"


def test_a_full_disk_does_not_count_against_a_session(clinic):
    number = clinic.accept(clinic.RISKY * 5)
    clinic.store.run("VACUUM")
    clinic.store.run("PRAGMA max_page_count = 1")
    for _ in range(2):
        with pytest.raises(StoreError, match="the disk is full"):
            clinic.review()
    assert clinic.session(number).attempts == 0
    clinic.store.run("PRAGMA max_page_count = 1000000")
    clinic.review()
    assert clinic.session(number).is_unanswered and not clinic.report(number).failure


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_server_under_tls_outlives_a_disk_that_takes_no_writes(clinic, launch, command):
    authority, trusting, pem = trustme.CA(), ssl.create_default_context(), clinic.root / "tls.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(trusting)
    server, signed_in = launch("serve", *clinic.arguments, "--tls-cert", pem), clinic.browser("sam")
    with httpx.Client(base_url=server.url, verify=trusting, timeout=60, trust_env=False) as sam:
        cookie = sam.get("/sign-in").headers["set-cookie"]
        assert cookie.startswith("__Host-preceptor=") and "Secure" in cookie
        sam.headers["Cookie"] = f"__Host-preceptor={signed_in.cookies['preceptor']}"
        sam.csrf = signed_in.csrf
        limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
        for answer in (clinic.upload(sam, clinic.RISKY), sam.get("/sessions/1")):
            assert answer.status_code == 503 and "the disk is full" in answer.text
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
        assert clinic.upload(sam, clinic.RISKY).headers["location"] == "/sessions/3"
    server.terminate()
    assert server.wait() == 0 and "Traceback" not in server.log.read_text()
    assert clinic.store.value("PRAGMA integrity_check") == "ok"
    assert "intact" in command("audit", *clinic.arguments)


def test_any_address_but_loopback_is_refused_without_tls(clinic, command, monkeypatch):
    monkeypatch.delattr(socket, "create_server")  # so that a broken guard binds nothing
    assert "needs TLS" in command("serve", *clinic.arguments, "--host=0.0.0.0", status=1)
    assert "PEM" in command("serve", *clinic.arguments, "--tls-cert", clinic.key, status=1)


def test_a_fault_in_a_page_shows_and_logs_no_words(clinic, monkeypatch, caplog):
    def fail(report):
        raise ValueError(report.turns[3].text)

    monkeypatch.setattr("preceptor.clinic.web.session_pages.page_context", fail)
    answer = clinic.browser("sam").get("/sessions/1")
    assert answer.status_code == 500 and "Unexpected ValueError" in caplog.text
    assert clinic.MARKER not in answer.text + caplog.text
