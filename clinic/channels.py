"""E-mail and webhooks. A notice is a link and fixed words: not even a session's id."""

import os
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Literal, NamedTuple

import httpx

from ..schema.errors import safe_cause
from .settings import MailSettings

_TIMEOUT_S = 10
_SUBJECTS = {
    "immediate": "A session needs you now",
    "failed": "A session could not be reviewed",
    "test": "This is only a test",
}


class Notice(NamedTuple):
    event: Literal["immediate", "failed", "test"]
    escalated: bool
    link: str

    @property
    def subject(self) -> str:
        what = _SUBJECTS[self.event]
        return f"Not acknowledged: {what}" if self.escalated else what

    @property
    def text(self) -> str:
        if self.event == "test":
            return f"{self.subject}. Check that this link opens the workspace:\n{self.link}\n"
        return f"{self.subject}. A supervisor should open it and acknowledge it:\n{self.link}\n"


def send_mail(settings: MailSettings, address: str, notice: Notice) -> None:
    message = EmailMessage()
    message["From"], message["To"] = settings.sender, address
    message["Subject"] = f"[preceptor] {notice.subject}"
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=settings.sender.partition("@")[2])
    message.set_content(notice.text)
    with _connect(settings) as server:
        if settings.security == "starttls":
            server.starttls(context=_lenient(ssl.create_default_context()))
        if settings.user:
            server.login(settings.user, os.environ.get("PRECEPTOR_SMTP_PASSWORD", ""))
        server.send_message(message)


def post_webhook(url: str, notice: Notice) -> None:
    """`text` is the field that Slack, Teams and Mattermost show."""
    body = {
        "text": notice.text,
        "event": notice.event,
        "escalated": notice.escalated,
        "link": notice.link,
    }
    context = _lenient(httpx.create_ssl_context())
    httpx.post(url, json=body, timeout=_TIMEOUT_S, verify=context).raise_for_status()


def delivery_fault(error: Exception) -> str:
    """Never the library's own message, which can hold a webhook's secret address."""
    if isinstance(error, httpx.HTTPStatusError):
        return f"The webhook answered {error.response.status_code}."
    if isinstance(error, smtplib.SMTPResponseException):
        return f"The mail server answered {error.smtp_code}."
    if isinstance(error, smtplib.SMTPException | httpx.HTTPError | TimeoutError):
        return f"The server did not take it ({type(error).__name__})."
    return safe_cause(error)


def _lenient(context: ssl.SSLContext) -> ssl.SSLContext:
    """Chain and name are still checked. A clinic's own authority often lacks the extensions that
    RFC 5280 asks for, and no alert should fail over that."""
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _connect(settings: MailSettings) -> smtplib.SMTP:
    # Naming ourselves spares a DNS look-up that can take longer than the alert may.
    name = settings.sender.partition("@")[2]
    if settings.security == "tls":
        context = _lenient(ssl.create_default_context())
        return smtplib.SMTP_SSL(
            settings.host, settings.port, name, timeout=_TIMEOUT_S, context=context
        )
    return smtplib.SMTP(settings.host, settings.port, name, timeout=_TIMEOUT_S)
