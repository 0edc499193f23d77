"""Freeze a store of the present schema, for every later release to open.

Run it once for each new schema version: `python tests/clinic/stores/freeze.py`.
A frozen store is never made again: when one stops opening, the fix is a migration.
"""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from preceptor.clinic import passwords, sessions
from preceptor.clinic.intake import Arrival, accept
from preceptor.clinic.people import Person, save_person
from preceptor.clinic.store import Store
from preceptor.clinic.supervision import Supervision
from preceptor.clinic.work import review_next
from preceptor.ingest.sources import from_bytes
from preceptor.review import Reviewer
from preceptor.schema.session import SessionInfo
from preceptor.schema.settings import ReviewSettings

HERE = Path(__file__).parent
TRANSCRIPT = b"""Therapist: How has your week been?
Client: I told my sister Rosalind that I want to kill myself. I have the pills ready for tonight.
Therapist: It has been a very heavy week. Did you go to work?
Client: Yes, on most days.
"""


def fill(store):
    """Session 1 is signed off, 2 is an unanswered alert, and 3 waits for review."""
    reviewer = Reviewer(ReviewSettings(writer="none"))
    save_person(store, "freeze", Person(name="sam", role="supervisor", email="sam@clinic.test"))
    save_person(store, "freeze", Person(name="tia", role="trainee", supervisor="sam"))
    passwords.set_password(store, "freeze", "sam", "a long enough password")
    info = SessionInfo(therapist_id="tia", client_id="c1", phq8=12, attributes={"site": "north"})
    for name in ("signed", "unanswered", "waiting"):
        (source,) = from_bytes(f"{name}.txt", TRANSCRIPT)
        accept(store, "freeze", Arrival(source, info, consents=True), time.time())
        if name != "waiting":
            review_next(store, reviewer, sessions.Lane.TRANSCRIPTS)
    desk = Supervision(store, reviewer, "sam", sessions.get(store, 1))
    desk.acknowledge()
    desk.correct_code(2, "Closed question")
    desk.comment(2, "Ask about the pills.")
    desk.edit_feedback("summary", None, "We will practise this.")
    desk.sign_off({"triage": 5}, release=True, alliance=3)
    store.run("VACUUM")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, patch("getpass.getuser", lambda: "freeze"):
        folder, key = Path(scratch, "store"), Path(scratch, "key")
        key.write_text("0123456789abcdef" * 4)
        with Store.create(folder, key) as store:
            fill(store)
            version = store.value("PRAGMA user_version")
        shutil.copytree(folder, HERE / f"v{version}", ignore=shutil.ignore_patterns("*.lock"))
