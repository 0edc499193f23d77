"""Alerts through a real mail server and a real webhook."""

import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from preceptor.clinic import alerts
from preceptor.schema.errors import SettingsError


def dispatch(clinic, minutes_later=0):
    seconds = 60 * minutes_later
    clinic.store.run("UPDATE sessions SET alerted_at = alerted_at - ?", seconds)
    clinic.store.run("UPDATE messages SET retry_at = retry_at - ?", seconds)
    alerts.dispatch(clinic.store, clinic.URL)


def test_an_alert_is_sent_once_with_a_link_and_nothing_of_the_session(clinic, mailbox):
    dispatch(clinic)
    dispatch(clinic, minutes_later=10)
    (message,) = mailbox.messages
    assert message["To"] == "sam@clinic.test"
    assert message["Subject"] == "[preceptor] A session needs you now"
    assert message.get_content().split() == (
        "A session needs you now. A supervisor should open it and acknowledge it: "
        "http://localhost/sessions/1".split()
    )


def test_it_is_retried_until_delivered_and_the_queue_says_so(clinic, mailbox):
    mailbox.is_refusing = True
    for _ in range(3):
        dispatch(clinic, minutes_later=5)
    assert "The mail server answered 451" in clinic.browser("sam").get("/").text
    mailbox.is_refusing = False
    dispatch(clinic, minutes_later=5)
    assert mailbox.told() == [("sam", 1)]
    assert alerts.gaps(clinic.store) == []


@pytest.mark.parametrize("is_acknowledged", [False, True])
def test_it_escalates_unless_it_is_acknowledged(clinic, mailbox, is_acknowledged):
    dispatch(clinic, minutes_later=25)
    assert mailbox.told() == [("sam", 1)]
    if is_acknowledged:
        clinic.desk(1).acknowledge()
    dispatch(clinic, minutes_later=6)
    assert mailbox.told() == [("dana", 1)] * (not is_acknowledged) + [("sam", 1)]


def test_a_failed_session_without_a_supervisor_is_just_as_visible(clinic, mailbox):
    clinic.desk(1).acknowledge()
    number = clinic.add(b"\x00\x01\xff" * 99, "broken.docx", therapist_id=None)
    dispatch(clinic)
    assert mailbox.told() == [("dana", number)]
    assert "could not be reviewed" in mailbox.messages[0]["Subject"]
    assert "Not acknowledged" in clinic.browser("dana").get("/").text
    dispatch(clinic, minutes_later=31)
    assert ("ada", number) in mailbox.told()


def test_whoever_is_told_for_a_supervisor_without_an_address_can_open_the_link(clinic, mailbox):
    clinic.store.run("UPDATE people SET email = NULL WHERE name = 'sam'")
    dispatch(clinic)
    assert mailbox.told() == [("dana", 1)]
    assert clinic.browser("dana").get("/sessions/1").status_code == 200


def test_a_webhook_is_retried_and_its_address_is_never_shown(clinic):
    received = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(500 if len(received) == 1 else 204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        clinic.configure(webhook=f"http://127.0.0.1:{server.server_port}/secret")
        dispatch(clinic)
        (gap,) = alerts.gaps(clinic.store)
        dispatch(clinic, minutes_later=5)
        dispatch(clinic, minutes_later=5)
        server.shutdown()
    assert gap.endswith("The webhook answered 500.") and "secret" not in gap
    assert [(one["event"], one["link"]) for one in received] == [
        ("immediate", "http://localhost/sessions/1")
    ] * 2


def test_mail_goes_by_tls_and_only_to_a_trusted_server(clinic, mail_server, command, monkeypatch):
    # As a clinic would make it, without the key usage that strict checking wants.
    recipe = "req -x509 -newkey rsa:2048 -nodes -subj /CN=clinic -keyout ca.key -out authority.pem"
    subprocess.run(["openssl", *recipe.split()], cwd=clinic.root, check=True)
    pems = ((clinic.root / name).read_bytes() for name in ("authority.pem", "ca.key"))
    authority = trustme.CA.from_pem(*pems)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    box = mail_server(tls_context=context, require_starttls=True)
    clinic.configure(mail=box.settings)
    command("test-alert", *clinic.arguments, status=1)
    assert not box.messages
    monkeypatch.setenv("SSL_CERT_FILE", str(clinic.root / "authority.pem"))
    assert "sam: sent" in command("test-alert", *clinic.arguments)
    assert [one["Subject"] for one in box.messages] == ["[preceptor] This is only a test"] * 4


@pytest.mark.parametrize(
    "settings",
    [
        {"webhook": "http://chat.clinic.test/hook"},
        {"mail": {"host": "smtp.clinic.test", "sender": "a@clinic.test", "security": "none"}},
    ],
)
def test_settings_refuse_another_machine_in_the_clear(clinic, settings):
    with pytest.raises(SettingsError, match="another machine"):
        clinic.configure(**settings)


def test_an_alert_goes_out_before_the_rest_of_its_review(clinic, mailbox, monkeypatch):
    number, sam, seen = clinic.accept(clinic.RISKY), clinic.browser("sam"), []

    def meanwhile(session, streams):
        dispatch(clinic)
        seen.extend([mailbox.told(), sam.get(f"/sessions/{number}").text])
        seen.append(clinic.post(sam, number, "acknowledge").status_code)
        return session

    monkeypatch.setattr("preceptor.review.session.pool", meanwhile)
    clinic.review()
    told, page, status = seen
    assert ("sam", number) in told and status == 303
    assert "kill myself" in page and "still running" in page and "Rosalind" not in page
    assert clinic.session(number).acknowledged_by == "sam" and not clinic.report(number).failure
