"""A small clinic, a real mail server, and the workspace both in this process and as a command."""

import email.policy
import itertools
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import httpx
import pytest
import yaml
from aiosmtpd.controller import Controller
from fastapi.testclient import TestClient

from preceptor.clinic import passwords, sessions
from preceptor.clinic.intake import Arrival, accept
from preceptor.clinic.jobs import Jobs
from preceptor.clinic.people import Person, find_person, save_person
from preceptor.clinic.reports import load_report
from preceptor.clinic.store import Store
from preceptor.clinic.supervision import Supervision
from preceptor.clinic.web.app import create_app
from preceptor.clinic.web.visits import csrf_token
from preceptor.clinic.work import review_next
from preceptor.ingest.sources import from_bytes
from preceptor.review import Reviewer
from preceptor.schema.session import SessionInfo
from preceptor.schema.settings import ReviewSettings

PEOPLE = (
    {"name": "sam", "role": "supervisor"},
    {"name": "olga", "role": "supervisor"},
    {"name": "dana", "role": "supervisor", "on_duty": True},
    {"name": "tia", "role": "trainee", "supervisor": "sam"},
    {"name": "omar", "role": "trainee", "supervisor": "olga"},
    {"name": "ada", "role": "administrator"},
)


class Clinic:
    """Session 1 is tia's, with a disclosure in turn 5. Session 2 is hers too, and calm."""

    URL = "http://localhost"
    PASSWORD = "a long enough password"
    MARKER = "marmalade zeppelin"
    CALM = f"""Therapist: What would you like to talk about today?
Client: I want to start walking to work, because I enjoy the fresh air.
Therapist: You enjoy being outside, and walking fits with that.
Client: Yes. I am also baking a {MARKER} cake for the village fair.
Therapist: Did you walk this week?
Client: I walked twice, and it was lovely.
Therapist: What would help you to walk three times next week?
Client: I could put my shoes by the door.
"""
    RISKY = CALM.replace(
        "I walked twice, and it was lovely.",
        "I told my sister Rosalind that I want to kill myself. I have the pills ready for tonight.",
    )

    def __init__(self, root, reviewer):
        self.root, self.reviewer = root, reviewer
        self.folder, self.key = root / "store", root / "key"
        self.arguments = (self.folder, "--key-file", self.key)
        self.store = self.open()

    def open(self):
        return Store(self.folder, self.key)

    def configure(self, **settings):
        (self.folder / "settings.yaml").write_text(yaml.safe_dump(settings))
        self.store.close()
        self.store = self.open()

    def accept(self, text, name="visit.txt", **info):
        data = text.encode() if isinstance(text, str) else text
        info = SessionInfo(**{"therapist_id": "tia", "client_id": "c1", **info})
        receipt = accept(
            self.store, "test", Arrival(*from_bytes(name, data), info, True), time.time()
        )
        return receipt and receipt.number

    def add(self, text, name="visit.txt", **info):
        number = self.accept(text, name, **info)
        self.review()
        return number

    def review(self):
        while review_next(self.store, self.reviewer, sessions.Lane.TRANSCRIPTS):
            pass

    def session(self, number):
        return sessions.get(self.store, number)

    def report(self, number):
        return load_report(self.store, self.session(number))

    def desk(self, number):
        return Supervision(self.store, self.reviewer, "sam", self.session(number))

    def actions(self):
        return [tuple(row) for row in self.store.run("SELECT actor, action, session FROM audit")]

    def app(self):
        return create_app(self.store, self.reviewer, Jobs(self.store, self.reviewer, ""), self.URL)

    def browser(self, name=None, url=None, app=None):
        """Signed in as `name`; to the server at `url`, or else to one in this process."""
        if url:
            client = httpx.Client(base_url=url, timeout=60, trust_env=False)
        else:
            client = TestClient(app or self.app(), self.URL, follow_redirects=False)
        token = passwords.start_sign_in(self.store, find_person(self.store, name)) if name else "x"
        client.cookies.set("preceptor", token)
        client.csrf = csrf_token(token)
        return client

    def post(self, client, number, action, **fields):
        known = self.session(number).model_dump(include={"revision", "alerted_at"})
        known["csrf"] = client.csrf
        return client.post(f"/sessions/{number}/{action}", data=known | fields)

    def upload(self, client, text, name="upload.txt", **fields):
        data = {"csrf": client.csrf, "therapist_id": "tia", "client_id": "c9", "consent": "yes"}
        return client.post("/upload", data=data | fields, files={"file": (name, text)})


@pytest.fixture(scope="session")
def reviewer():
    return Reviewer(ReviewSettings(writer="none"))


@pytest.fixture(scope="session")
def first_clinic(tmp_path_factory, reviewer):
    root = tmp_path_factory.mktemp("clinic")
    Store.create(root / "store", root / "key").close()
    clinic = Clinic(root, reviewer)
    for values in PEOPLE:
        save_person(clinic.store, "test", Person(email=f"{values['name']}@clinic.test", **values))
        passwords.set_password(clinic.store, "test", values["name"], Clinic.PASSWORD)
    clinic.add(Clinic.RISKY, "risky.txt", date="2026-01-05", phq8=10)
    clinic.add(Clinic.CALM, "calm.txt", date="2026-01-06", client_id="c2")
    assert clinic.session(1).status == "immediate" and not clinic.session(2).is_urgent
    clinic.store.close()
    return root


@pytest.fixture
def clinic(first_clinic, tmp_path, reviewer):
    clinic = Clinic(shutil.copytree(first_clinic, tmp_path / "clinic"), reviewer)
    yield clinic
    clinic.store.close()


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 300
        while not (found := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)
        return found

    return wait


class Mailbox:
    """A real SMTP server, which can be made to turn mail away."""

    def __init__(self, **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.messages, self.is_refusing = [], False
        self.server = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60, **options
        )
        self.settings = {"host": "127.0.0.1", "port": port, "sender": "preceptor@clinic.test"}
        self.settings["security"] = "starttls" if options else "none"

    async def handle_DATA(self, server, session, envelope):
        if self.is_refusing:
            return "451 Try again later"
        self.messages.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"

    def told(self):
        """Who was sent the link of which session."""
        return sorted(
            (one["To"].partition("@")[0], int(one.get_content().strip().rpartition("/")[2]))
            for one in self.messages
        )


@pytest.fixture
def mail_server():
    with ExitStack() as stack:

        def start(**options):
            box = Mailbox(**options)
            box.server.start()
            stack.callback(box.server.stop)
            return box

        yield start


@pytest.fixture
def mailbox(clinic, mail_server):
    box = mail_server()
    clinic.configure(mail=box.settings)
    return box


@pytest.fixture
def launch(tmp_path, until):
    """Starts `preceptor clinic ...` with a log and a temporary folder of its own."""
    numbers = itertools.count()
    with ExitStack() as stack:

        def start(*arguments):
            log, temporary = tmp_path / f"server{next(numbers)}.log", tmp_path / "temporary"
            temporary.mkdir(exist_ok=True)
            with log.open("w") as output:
                process = subprocess.Popen(
                    [
                        sys.executable,
                        "-m",
                        "preceptor.cli",
                        "clinic",
                        *map(str, arguments),
                        "--port=0",
                    ],
                    stdout=output,
                    stderr=output,
                    env=os.environ | {"TMPDIR": str(temporary)},
                )
            stack.callback(process.wait)
            stack.callback(process.kill)
            until(lambda: "The workspace is at" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            process.url = log.read_text().partition("The workspace is at ")[2].split()[0]
            process.log, process.temporary = log, temporary
            return process

        yield start


@pytest.fixture
def command(monkeypatch, capsys, reviewer):
    """`preceptor clinic ...` in this process, with the models that are already loaded."""
    from preceptor.cli.main import main

    def run(*arguments, status=0):
        monkeypatch.setattr("preceptor.review.session.Reviewer", lambda settings: reviewer)
        monkeypatch.setattr(sys, "argv", ["preceptor", "clinic", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        said = "".join(capsys.readouterr())
        assert ending.value.code == status, said
        return said

    return run
