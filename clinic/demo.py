"""A filled workspace: the fictional example sessions, reviewed here and now."""

import time
from datetime import date, timedelta
from pathlib import Path

from ..ingest.sessions_table import read_sessions_table
from ..ingest.sources import Source, discover, from_bytes
from ..review.session import Reviewer
from ..schema.session import SessionInfo
from ..schema.tables import csv_text
from . import sessions
from .intake import Arrival, accept
from .passwords import new_password, set_password
from .people import Job, Person, save_person
from .sessions import Lane
from .store import Store, operator
from .supervision import Supervision
from .work import review_next

EXAMPLES = Path(__file__).parent.parent / "examples"
SETTINGS = "smallest_group: 2\nreview:\n  writer: none\n"
SUPERVISOR = "morgan"
PEOPLE = (
    Person(name=SUPERVISOR, role=Job.SUPERVISOR, on_duty=True),
    Person(name="callum", role=Job.TRAINEE, supervisor=SUPERVISOR),
    Person(name="priya", role=Job.TRAINEE, supervisor=SUPERVISOR),
    Person(name="admin", role=Job.ADMINISTRATOR),
)
_EXCERPT_TURNS = 34
_ALLIANCE = {"poor_mi": 2, "cbt_disclosure": 4, "good_mi": 5}
# The example, the excerpt's first turn, trainee, client, age and PHQ-8: a week apart, in order.
_EARLIER = (
    ("poor_mi", 0, "callum", "loretta", 58, 11),
    ("poor_mi", 110, "priya", "tomas", 27, 9),
    ("poor_mi", 50, "callum", "loretta", 58, 9),
    ("good_mi", 0, "priya", "dermot", 47, 10),
    ("cbt_disclosure", 0, "callum", "anika", 24, 11),
    ("good_mi", 45, "priya", "dermot", 47, 7),
    ("cbt_disclosure", 116, "callum", "anika", 24, 13),
    ("good_mi", 96, "priya", "tomas", 27, 6),
)


def fill(store: Store, reviewer: Reviewer) -> str:
    """Gives the password that everyone has."""
    password, table = new_password(), read_sessions_table(EXAMPLES / "sessions.csv")
    for person in PEOPLE:
        save_person(store, operator(), person)
        set_password(store, operator(), person.name, password)
    examples = {source.id: source for source in discover([EXAMPLES / "sessions"])}
    for week, (example, first, trainee, client, age, phq8) in enumerate(_EARLIER):
        info = SessionInfo(
            therapist_id=trainee,
            client_id=client,
            client_age=age,
            phq8=phq8,
            date=(date.today() - timedelta(weeks=len(_EARLIER) - week)).isoformat(),
            manual=table.info(example).manual,
        )
        excerpt = _excerpt(examples[example], first, f"{client}-excerpt-{week + 1}")
        desk = _reviewed(store, reviewer, excerpt, info)
        desk.acknowledge()
        desk.sign_off({}, release=True, alliance=_ALLIANCE[example])
    ages = {client: age for *_, client, age, _ in _EARLIER}
    for source in examples.values():
        info = table.info(source.id)
        info.date, info.client_age = date.today().isoformat(), ages.get(info.client_id or "")
        _reviewed(store, reviewer, source, info)
    return password


def _excerpt(source: Source, first: int, name: str) -> Source:
    turns = source.read().turns[first : first + _EXCERPT_TURNS]
    return from_bytes(f"{name}.csv", csv_text(("speaker", "text"), map(dict, turns)).encode())[0]


def _reviewed(store: Store, reviewer: Reviewer, source: Source, info: SessionInfo) -> Supervision:
    receipt = accept(store, operator(), Arrival(source, info, consents=True), time.time())
    assert receipt
    review_next(store, reviewer, Lane.TRANSCRIPTS)
    return Supervision(store, reviewer, SUPERVISOR, sessions.get(store, receipt.number))
