"""Every route as every role, and as nobody; signing in; and what a trainee sees when."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from preceptor.clinic import alerts, passwords

SUPERVISORS, OWN = {"sam", "olga", "dana"}, {"sam"}
STAFF = SUPERVISORS | {"tia", "omar", "ada"}
EVERYBODY = STAFF | {None}
# Who is let in. Session 1 is tia's, and sam supervises her. The order lets each request succeed.
ROUTES = {
    "GET /sign-in": EVERYBODY,
    "POST /sign-in": EVERYBODY,
    "GET /notice": EVERYBODY,
    "GET /": STAFF,
    "GET /password": STAFF,
    "GET /signed-off": SUPERVISORS,
    "GET /trainees": SUPERVISORS,
    "GET /trainees/{name}": {"sam", "tia"},
    "GET /rates": SUPERVISORS | {"ada"},
    "GET /upload": STAFF - {"ada"},
    "POST /upload": {"sam", "tia"},
    "GET /sessions/{number}": {"sam", "tia"},
    "GET /sessions/{number}/client": OWN,
    "GET /sessions/{number}/turns/{turn}": OWN,
    **{
        f"POST /sessions/{{number}}/{action}": OWN
        for action in "acknowledge reveal code flag comment remove-comment tier feedback "
        "sign-off reopen swap withdraw".split()
    },
    "GET /people": {"ada"},
    "POST /people": {"ada"},
    "GET /people/{name}": {"ada"},
    "POST /people/{name}": {"ada"},
    "POST /people/{name}/password": {"ada"},
    "POST /password": STAFF,
    "POST /sign-out": STAFF,
}
FIELDS = {
    **{"turn": 5, "code": "Change talk", "kind": "suicide", "level": "alert", "comment": 1},
    **{"text": "A point.", "section": "summary", "confirm": "c1", "active": "true"},
    **{"therapist_id": "tia", "client_id": "c3", "consent": "yes", "role": "trainee"},
    **{"new": "another long password", "again": "another long password"},
}


def send(clinic, client, route, **changes):
    method, path = route.format(number=1, turn=5, name="tia").split()
    if method == "GET":
        return client.get(path)
    own = {
        "csrf": client.csrf,
        "revision": clinic.store.value("SELECT revision FROM sessions WHERE number = 1") or 0,
        "name": "sam" if path == "/sign-in" else "newcomer",
        "alerted_at": clinic.store.value("SELECT alerted_at FROM sessions WHERE number = 1"),
        **dict.fromkeys(("password", "current"), clinic.PASSWORD),
    }
    files = {"file": ("new.txt", clinic.CALM)} if path == "/upload" else None
    return client.post(path, data=FIELDS | own | changes, files=files)


def contents(clinic):
    tables = ("sessions", "documents", "people", "comments", "corrections", "withdrawals")
    return [list(map(tuple, clinic.store.run(f"SELECT * FROM {table}"))) for table in tables]


def test_the_table_has_every_route(clinic):
    routes = iter_route_contexts(clinic.app().routes)
    found = {f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}}
    assert found == set(ROUTES)


@pytest.mark.parametrize("name", sorted(EVERYBODY, key=str))
def test_every_route_as(name, clinic):
    app = clinic.app()
    for route, allowed in ROUTES.items():
        client, before = clinic.browser(name, app=app), contents(clinic)
        logged = len(clinic.actions())
        answer = send(clinic, client, route)
        place = answer.headers.get("location", "")
        is_let_in = answer.status_code in (200, 303) and (
            not place.startswith("/sign-in") or (name and route == "POST /sign-out")
        )
        assert bool(is_let_in) == (name in allowed), (route, answer.status_code)
        assert answer.status_code < 500 and answer.headers["cache-control"] == "no-store"
        assert "default-src 'none'" in answer.headers["content-security-policy"]
        if name not in allowed:
            assert contents(clinic) == before, route
        elif route not in ("GET /sign-in", "GET /notice", "GET /password", "GET /upload", "GET /"):
            assert len(clinic.actions()) > logged, f"{route} is not logged"
        if name not in ("sam", "tia"):
            assert not re.search(r"risky|\bc1\b|kill myself|marmalade", answer.text), route


def test_no_form_works_without_its_token_or_from_another_site(clinic):
    app, before = clinic.app(), contents(clinic)
    for route in (route for route in ROUTES if route.startswith("POST")):
        client = clinic.browser("ada" if "/people" in route else "sam", app=app)
        assert send(clinic, client, route, csrf="wrong é").status_code == 403, route
        client.headers["Sec-Fetch-Site"] = "cross-site"
        assert send(clinic, client, route).status_code == 403, route
    assert contents(clinic) == before


def test_another_host_name_is_refused(clinic):
    assert clinic.browser("sam").get("/", headers={"Host": "other.test"}).status_code == 400


def test_a_trainee_sees_alerts_at_once_and_feedback_on_release(clinic):
    tia, sam = clinic.browser("tia"), clinic.browser("sam")
    for number in (1, 2):
        clinic.post(sam, number, "comment", turn=2, text="Nicely reflected")
        clinic.post(sam, number, "feedback", section="summary", text="Private so far")
    alert = tia.get("/sessions/1").text
    assert "kill myself" in alert and "Protocol" in alert and "Rosalind" not in alert
    assert not re.search("Nicely|Private so far|Reflection|Urgency index|Fidelity", alert)
    assert clinic.MARKER not in tia.get("/sessions/2").text
    assert "no sessions to chart" in tia.get("/trainees/tia").text
    clinic.post(sam, 2, "sign-off")
    assert clinic.MARKER not in tia.get("/sessions/2").text
    clinic.post(sam, 2, "reopen")
    clinic.post(sam, 2, "sign-off", release="true")
    released = tia.get("/sessions/2").text
    assert "Nicely reflected" in released and "Private so far" in released
    assert released.count("<form") == 1  # signing out
    assert "<svg" in tia.get("/trainees/tia").text
    clinic.post(sam, 2, "reopen")
    assert clinic.MARKER not in tia.get("/sessions/2").text


def test_the_supervisor_on_duty_sees_what_is_escalated_or_has_no_supervisor(clinic):
    orphan, dana = clinic.add(clinic.CALM, therapist_id="stranger"), clinic.browser("dana")
    assert dana.get(f"/sessions/{orphan}").status_code == 200
    assert dana.get("/sessions/1").status_code == 404
    clinic.store.run("UPDATE sessions SET alerted_at = alerted_at - 1801")
    alerts.dispatch(clinic.store, clinic.URL)
    assert dana.get("/sessions/1").status_code == 200
    assert dana.get("/sessions/2").status_code == 404


def test_five_wrong_passwords_lock_an_account_for_a_while(clinic):
    for _ in range(5):
        assert passwords.sign_in(clinic.store, "sam", "wrong") is None
    assert passwords.sign_in(clinic.store, "sam", clinic.PASSWORD) is None
    assert clinic.actions().count(("sam", "sign_in_refused", None)) == 6
    clinic.store.run("UPDATE people SET tried_at = tried_at - 901")
    assert passwords.sign_in(clinic.store, "sam", clinic.PASSWORD)


@pytest.mark.parametrize(("column", "seconds"), [("seen_at", 1800), ("started_at", 12 * 3600)])
def test_a_sign_in_expires(clinic, column, seconds):
    sam = clinic.browser("sam")
    clinic.store.run(f"UPDATE sign_ins SET {column} = {column} - ?", seconds - 300)
    assert sam.get("/sessions/1").status_code == 200
    clinic.store.run(f"UPDATE sign_ins SET {column} = {column} - ?", seconds)
    assert sam.get("/sessions/1").headers["location"] == "/sign-in?then=/sessions/1"


@pytest.mark.parametrize(("then", "place"), [("/sessions/1", "/sessions/1"), ("//other.test", "/")])
def test_signing_in_returns_only_to_our_own_pages(clinic, then, place):
    answer = send(clinic, clinic.browser(), "POST /sign-in", then=then)
    assert answer.headers["location"] == place
    assert re.search("HttpOnly.*SameSite=lax", answer.headers["set-cookie"])


def test_a_new_person_must_choose_a_password_and_can_be_disabled(clinic):
    ada = clinic.browser("ada")
    added = ada.post("/people", data={"csrf": ada.csrf, "name": "Zoë O'Neil", "role": "supervisor"})
    temporary = re.search("<code>(.*)</code>", added.text)[1]
    zoe = clinic.browser("Zoë O'Neil")
    assert zoe.get("/").headers["location"] == "/password"
    short = send(clinic, zoe, "POST /password", current=temporary, new="short", again="short")
    assert short.status_code == 400
    assert send(clinic, zoe, "POST /password", current=temporary).status_code == 303
    zoe = clinic.browser("Zoë O'Neil")
    assert zoe.get("/").status_code == 200
    assert ada.post("/people/Zoë O'Neil", data={"csrf": ada.csrf}).status_code == 303
    assert zoe.get("/").headers["location"] == "/sign-in"
    assert passwords.sign_in(clinic.store, "Zoë O'Neil", FIELDS["new"]) is None
