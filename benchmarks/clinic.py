"""Upload to alert, and the queue page under load, against the real `preceptor clinic serve`.

The store holds copies of the reviewed examples, none signed off. Needs the extras clinic and dev.
The baselines are the way without a workspace: `preceptor review`, and rebuilding its queue page.
"""

import argparse
import http.client
import queue
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from socket import create_server
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import yaml
from aiosmtpd.controller import Controller

from preceptor.clinic import passwords, sessions
from preceptor.clinic.demo import EXAMPLES
from preceptor.clinic.intake import Arrival, accept_all
from preceptor.clinic.people import Job, Person, save_person
from preceptor.clinic.reports import load_report
from preceptor.clinic.store import Store
from preceptor.clinic.web.visits import csrf_token
from preceptor.clinic.work import review_all
from preceptor.ingest.sources import discover
from preceptor.report.queue import QueueEntry, write_queue
from preceptor.review import Reviewer
from preceptor.schema.session import SessionInfo
from preceptor.schema.tables import csv_text

PRECEPTOR = [sys.executable, "-m", "preceptor.cli"]
UPLOADS, TRAINEES_EACH, WORDS_A_MINUTE = 5, 6, 150


class Mailbox:
    def __init__(self) -> None:
        self.arrivals: queue.Queue[float] = queue.Queue()
        with create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.server = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")

    async def handle_DATA(self, *_: Any) -> str:
        self.arrivals.put(time.perf_counter())
        return "250 OK"


def add_people(store: Store, users: int) -> list[str]:
    """Gives each supervisor's cookie. Two are on duty, whose queue is the dearest to find."""
    tokens = []
    for at in range(users):
        chief = Person(name=f"s{at}", role=Job.SUPERVISOR, email=f"s{at}@c.test", on_duty=at < 2)
        save_person(store, "benchmark", chief)
        passwords.set_password(store, "benchmark", chief.name, passwords.new_password())
        tokens.append(passwords.start_sign_in(store, chief))
        for own in range(at, users * TRAINEES_EACH, users):
            trainee = Person(name=f"t{own}", role=Job.TRAINEE, supervisor=chief.name)
            save_person(store, "benchmark", trainee)
    return tokens


def add_sessions(store: Store, count: int, trainees: int) -> list[QueueEntry]:
    info = SessionInfo(therapist_id="t0", client_id="c0")
    examples = [Arrival(source, info, True) for source in discover([EXAMPLES / "sessions"])]
    accept_all(store, "benchmark", examples)
    review_all(store, Reviewer(store.settings.review), "")
    store.run(
        "UPDATE sessions SET acknowledged_at = alerted_at, acknowledged_by = 's0' WHERE alerts"
    )
    entries = [QueueEntry.of(load_report(store, one)) for one in sessions.select(store)]
    own = ("number", "session_id", "therapist_id", "client_id")
    same = ", ".join(name for name in sessions.StoredSession.model_fields if name not in own)
    with store.transaction():
        for number in range(len(examples) + 1, count + 1):
            model = number // trainees % len(examples) + 1
            store.run(
                f"INSERT INTO sessions ({', '.join(own)}, {same}) "
                f"SELECT ?, ?, ?, ?, {same} FROM sessions WHERE number = ?",
                *(number, f"v{number}", f"t{number % trainees}", f"c{number % (8 * trainees)}"),
                model,
            )
            store.run(
                "INSERT INTO documents "
                "SELECT ?, kind, zipped_json FROM documents WHERE session = ?",
                *(number, model),
            )
    return [entries[number % len(entries)] for number in range(count)]


def long_transcript() -> tuple[str, int]:
    """The three examples end to end, one of them with a disclosure; and its minutes."""
    turns = [turn for source in discover([EXAMPLES / "sessions"]) for turn in source.read().turns]
    minutes = sum(len(turn.text.split()) for turn in turns) // WORDS_A_MINUTE
    return csv_text(("speaker", "text"), map(dict, turns)), minutes


@contextmanager
def serving(folder: Path, key: Path) -> Iterator[str]:
    command = [*PRECEPTOR, "clinic", "serve", folder, "--key-file", key, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[-1]
            httpx.get(f"{url}/sign-in", timeout=60, trust_env=False).raise_for_status()
            yield url
        finally:
            server.terminate()


def upload(url: str, token: str, mailbox: Mailbox, name: str, text: str) -> tuple[float, float]:
    """The seconds until the e-mail arrives, and until the whole report is on its page."""
    form = {"csrf": csrf_token(token), "therapist_id": "t0", "client_id": name, "consent": "yes"}
    with httpx.Client(base_url=url, cookies={"preceptor": token}, trust_env=False) as client:
        start = time.perf_counter()
        answer = client.post("/upload", data=form, files={"file": (f"{name}.csv", text)})
        alerted = mailbox.arrivals.get(timeout=120)
        while 'id="sign-off"' not in client.get(answer.headers["location"], timeout=60).text:
            time.sleep(0.5)
    return alerted - start, time.perf_counter() - start


def reload_queue(url: str, token: str, seconds: float) -> list[float]:
    """One user, who asks again the moment that the page arrives."""
    waits, end = [], time.perf_counter() + seconds
    with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as connection:
        while (start := time.perf_counter()) < end:
            connection.request("GET", "/", headers={"Cookie": f"preceptor={token}"})
            page = connection.getresponse().read()
            waits.append(time.perf_counter() - start)
            assert b'href="/sessions/' in page
    return waits


def measure(scratch: Path, count: int, users: int, seconds: float) -> None:
    folder, key, mailbox = scratch / "store", scratch / "key", Mailbox()
    with Store.create(folder, key) as store:
        store.settings.review.writer = "none"
        tokens = add_people(store, users)
        entries = add_sessions(store, count, users * TRAINEES_EACH)
    mail = {"host": "127.0.0.1", "port": mailbox.port, "sender": "p@c.test", "security": "none"}
    (folder / "settings.yaml").write_text(yaml.dump({"mail": mail, "review": {"writer": "none"}}))
    text, minutes = long_transcript()
    mailbox.server.start()
    with serving(folder, key) as url, ThreadPoolExecutor(users) as pool:
        uploads = (upload(url, tokens[0], mailbox, f"new{at}", text) for at in range(UPLOADS))
        alerts, reports = zip(*uploads, strict=True)
        loads = pool.map(lambda token: reload_queue(url, token, seconds), tokens)
        waits = [wait for own in loads for wait in own]
    mailbox.server.stop()
    with Store(folder, key) as store:
        statuses = store.column("SELECT status FROM sessions WHERE number > ?", count)
        assert statuses == UPLOADS * ["immediate"]

    (scratch / "long.csv").write_text(text, "utf-8")
    start = time.perf_counter()
    review = ["review", scratch / "long.csv", "--out", scratch / "out", "--writer", "none"]
    subprocess.run([*PRECEPTOR, *review], check=True, capture_output=True)
    reviewed = time.perf_counter()
    write_queue(scratch / "out", entries)
    review_s, rebuild_s = reviewed - start, time.perf_counter() - reviewed

    alert_s, p95 = statistics.median(alerts), statistics.quantiles(waits, n=20)[-1]
    print(f"Store: {count:,} sessions, {(folder / 'clinic.db').stat().st_size / 1e6:.0f} MB")
    print(
        f"Upload to e-mail, {minutes} minutes: median {alert_s:.2f} s, slowest {max(alerts):.2f} s"
    )
    print(f"  To the whole report: median {statistics.median(reports):.2f} s")
    print(f"  `preceptor review` of it: {review_s:.2f} s, {review_s / alert_s:.1f}x as long")
    print(
        f"Queue page, {users} users without a pause: median {1000 * statistics.median(waits):.0f} "
        f"ms, 95th percentile {1000 * p95:.0f} ms, {len(waits) / seconds:.0f} pages a second"
    )
    print(
        f"  Rebuilding index.html once: {1000 * rebuild_s:.0f} ms, {rebuild_s / p95:.1f}x as long"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=10_000)
    parser.add_argument("--users", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        measure(Path(scratch), options.sessions, options.users, options.seconds)
