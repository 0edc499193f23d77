"""Telling people of an Immediate or failed session until one of them acknowledges it."""

import logging
import time

from ..schema.errors import SettingsError
from . import sessions
from .channels import Notice, delivery_fault, post_webhook, send_mail
from .people import Job, Person, everyone, find_person
from .sessions import UNANSWERED
from .store import SYSTEM, Store

WEBHOOK = ""
"""The recipient that is no person."""
_FIRST_RETRY_S, _LONGEST_RETRY_S = 5, 300
_WAITING = f"sessions INDEXED BY sessions_unanswered WHERE {UNANSWERED}"
_GONE = "This address is no longer in use."
_log = logging.getLogger(__name__)


def dispatch(store: Store, base_url: str) -> None:
    """One round: escalate what is overdue, address what is new, and send what is due."""
    _escalate(store)
    _address(store)
    for number, escalation, recipient in store.run(
        "SELECT session, escalation, recipient FROM sessions JOIN messages ON session = number "
        f"WHERE {UNANSWERED} AND sent_at IS NULL AND retry_at <= ? "
        "ORDER BY attempts_made, priority",
        time.time(),
    ):
        _send(store, (number, escalation, recipient), base_url)


def recipients(people: list[Person], therapist_id: str | None) -> tuple[list[Person], list[Person]]:
    """Who is told first, and who else if nobody acknowledges. Administrators are the last resort:
    they cannot open the session, but they can find someone who can."""
    trainee = (therapist_id or "").casefold()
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
    supervisors = store.run(
        "SELECT name, email, on_duty FROM people WHERE role = ? AND active", Job.SUPERVISOR
    )
    found = []
    if not (settings.mail or settings.webhook):
        found.append("Alerts are not sent: settings.yaml names no mail server and no webhook.")
    for fault in store.column(
        f"SELECT DISTINCT fault FROM messages WHERE fault IS NOT NULL AND fault != ? "
        f"AND session IN (SELECT number FROM {_WAITING})",
        _GONE,
    ):
        found.append(f"An alert has not been delivered, and will be tried again. {fault}")
    if settings.mail and (silent := [name for name, email, _ in supervisors if not email]):
        found.append(f"No e-mail address, so no alerts, for: {', '.join(silent)}.")
    if not any(on_duty for *_, on_duty in supervisors):
        found.append(
            "No supervisor is on duty, to take unanswered alerts and sessions without a supervisor."
        )
    return found


def send_test(store: Store, base_url: str) -> dict[str, str | None]:
    """A marked test to everyone who could be told. Gives each one's fault, or None."""
    settings, faults = store.settings, {}
    staff = [p for p in everyone(store) if p.role is not Job.TRAINEE and p.active and p.email]
    names = [person.name for person in staff if settings.mail] + [WEBHOOK] * bool(settings.webhook)
    for name in names:
        try:
            faults[name or "the webhook"] = _deliver(store, name, Notice("test", False, base_url))
        except Exception as error:
            faults[name or "the webhook"] = delivery_fault(error)
    return faults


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
    for therapist_id in store.column(f"SELECT DISTINCT therapist_id FROM {_WAITING}"):
        for escalation, told in enumerate(recipients(people, therapist_id)):
            for name in [person.name for person in told] + [WEBHOOK] * bool(settings.webhook):
                store.run(
                    "INSERT OR IGNORE INTO messages (session, escalation, recipient) "
                    f"SELECT number, ?1, ?2 FROM {_WAITING} AND therapist_id IS ?3 "
                    "AND (escalated_at IS NOT NULL OR NOT ?1)",
                    *(escalation, name, therapist_id),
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
    event = "failed" if sessions.get(store, number).status == "failed" else "immediate"
    notice = Notice(event, bool(escalation), f"{base_url.rstrip('/')}/sessions/{number}")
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
        raise SettingsError(_GONE)
