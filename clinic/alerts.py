"""Telling people of an Immediate or failed session until one of them acknowledges it."""

import logging
import time

from ..schema.errors import SettingsError
from . import sessions
from .channels import Notice, delivery_fault, post_webhook, send_mail
from .people import Job, Person, everyone, find_person
from .sessions import UNANSWERED, StoredSession
from .store import SYSTEM, Store

WEBHOOK = ""
"""The recipient that is no person."""
_FIRST_RETRY_S, _LONGEST_RETRY_S = 5, 300
_log = logging.getLogger(__name__)


def dispatch(store: Store, base_url: str) -> None:
    """One round: escalate what is overdue, address what is new, and send what is due."""
    _escalate(store)
    _address(store)
    for number, escalation, recipient in store.run(
        "SELECT session, escalation, recipient FROM sessions JOIN messages ON session = number "
        f"WHERE {UNANSWERED} AND sent_at IS NULL AND retry_at <= ? ORDER BY attempts_made, priority",
        time.time(),
    ):
        _send(store, (number, escalation, recipient), base_url)


def recipients(people: list[Person], session: StoredSession) -> tuple[list[Person], list[Person]]:
    """Who is told first, and who else if nobody acknowledges. Administrators are the last resort:
    they cannot open the session, but they can find someone who can."""
    trainee = (session.therapist_id or "").casefold()
    chief = {
        p.supervisor.casefold() for p in people if p.supervisor and p.name.casefold() == trainee
    }
    reachable = [person for person in people if person.active and person.email]
    own = [person for person in reachable if person.name.casefold() in chief]
    ranks = (
        own,
        [person for person in reachable if person.on_duty and person not in own],
        [person for person in reachable if person.role is Job.ADMINISTRATOR],
    )
    first, second, *_ = *filter(None, ranks), [], []
    return first, second or first


def gaps(store: Store) -> list[str]:
    """What would keep an alert from reaching someone who can act on it."""
    settings = store.settings
    supervisors = [p for p in everyone(store) if p.role is Job.SUPERVISOR and p.active]
    found = []
    if not (settings.mail or settings.webhook):
        found.append("Alerts are not sent: settings.yaml names no mail server and no webhook.")
    if settings.mail and (silent := [p.name for p in supervisors if not p.email]):
        found.append(f"No e-mail address, so no alerts, for: {', '.join(silent)}.")
    if not any(person.on_duty for person in supervisors):
        found.append(
            "No supervisor is on duty, to take unanswered alerts and sessions without a supervisor."
        )
    return found


def _escalate(store: Store) -> None:
    now = time.time()
    overdue = f"{UNANSWERED} AND escalated_at IS NULL AND alerted_at <= ?"
    deadline = now - 60 * store.settings.escalate_after_minutes
    for number in store.column(f"SELECT number FROM sessions WHERE {overdue}", deadline):
        with store.change(SYSTEM, "escalate", number):
            sessions.update(store, number, escalated_at=now)


def _address(store: Store) -> None:
    """Worked out in every round, so that someone who is added or put on duty later is told too."""
    settings = store.settings
    if not (settings.mail or settings.webhook):
        return
    people = everyone(store) if settings.mail else []
    for session in sessions.select(store, (UNANSWERED,), "alerted_at"):
        stages = recipients(people, session)[: 2 if session.escalated_at else 1]
        for escalation, told in enumerate(stages):
            for name in [person.name for person in told] + [WEBHOOK] * bool(settings.webhook):
                store.run(
                    "INSERT OR IGNORE INTO messages (session, escalation, recipient) "
                    "SELECT number, ?, ? FROM sessions WHERE number = ?",
                    *(escalation, name, session.number),
                )


def _send(store: Store, message: tuple[int, int, str], base_url: str) -> None:
    number, escalation, recipient = message
    this, now = "session = ? AND escalation = ? AND recipient = ?", time.time()
    # The retry is booked first: it covers a crash, and keeps another process from sending too.
    if not store.run(
        "UPDATE messages SET retry_at = ? + min(? << min(attempts_made, 10), ?), "
        f"attempts_made = attempts_made + 1 WHERE {this} AND retry_at <= ? RETURNING 1",
        *(now, _FIRST_RETRY_S, _LONGEST_RETRY_S, *message, now),
    ):
        return
    failed = sessions.get(store, number).status == "failed"
    notice = Notice(failed, bool(escalation), f"{base_url.rstrip('/')}/sessions/{number}")
    try:
        _deliver(store, recipient, notice)
    except Exception as error:
        fault = delivery_fault(error)
        _log.warning("An alert was not sent to %s: %s", recipient or "the webhook", fault)
        store.run(f"UPDATE messages SET fault = ? WHERE {this}", fault, *message)
    else:
        with store.change(SYSTEM, "notify", number, recipient or "webhook"):
            store.run(f"UPDATE messages SET sent_at = ?, fault = NULL WHERE {this}", now, *message)


def _deliver(store: Store, recipient: str, notice: Notice) -> None:
    settings, person = store.settings, find_person(store, recipient)
    if recipient == WEBHOOK and settings.webhook:
        post_webhook(settings.webhook, notice)
    elif settings.mail and person and person.active and person.email:
        send_mail(settings.mail, person.email, notice)
    else:
        raise SettingsError("This address is no longer in use.")
