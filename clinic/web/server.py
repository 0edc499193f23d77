"""Listening: in the clear on this machine alone, and otherwise only with TLS."""

import atexit
import logging
import os
import signal
import socket
import ssl
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import uvicorn

from ...review.session import Reviewer
from ...schema.errors import SettingsError
from ...schema.network import is_loopback
from ..inbox import Inbox
from ..jobs import Jobs
from ..settings import ClinicSettings
from ..store import Store
from .app import create_app


class Listener(NamedTuple):
    socket: socket.socket
    url: str
    """Where people reach the workspace."""
    certificate: Path | None
    key: Path | None

    @classmethod
    def open(
        cls,
        settings: ClinicSettings,
        host: str,
        port: int,
        certificate: Path | None = None,
        key: Path | None = None,
    ) -> Self:
        if not (is_loopback(host) or certificate):
            raise SettingsError(
                f"--host {host}: other machines can reach this address, so it needs TLS. "
                "Give --tls-cert and --tls-key."
            )
        if not (is_loopback(host) or settings.url):
            raise SettingsError(
                f"--host {host}: set `url` in settings.yaml to the address on the certificate, "
                "so that the link in an alert leads here."
            )
        if certificate:
            _check(certificate, key)
        family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
        try:
            bound = socket.create_server((host, port), family=family)
        except OSError:
            raise SettingsError(
                f"Cannot listen on {name}:{port}. Stop what is there, or change --host or --port."
            ) from None
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        own = f"{'https' if certificate else 'http'}://{name}:{bound.getsockname()[1]}"
        return cls(bound, settings.url or own, certificate, key)


def run(store: Store, reviewer: Reviewer, listener: Listener, inbox: Inbox | None = None) -> None:
    """Until Ctrl-C or SIGTERM."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    jobs = Jobs(store, reviewer, listener.url, inbox)
    config = uvicorn.Config(
        create_app(store, reviewer, jobs, listener.url),
        ssl_certfile=listener.certificate,
        ssl_keyfile=listener.key,
        log_config=None,
        access_log=False,  # the audit log says who saw what, and is encrypted
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=5,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    jobs.start()
    try:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener.socket])
    finally:
        if not jobs.stop():  # Python's own exit would abort under a thread that is in a model.
            atexit.register(os._exit, 0)


def _check(certificate: Path, key: Path | None) -> None:
    try:
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(certificate, key, "")
    except OSError:
        raise SettingsError(
            f"{certificate}: the certificate or its key is missing, or they do not match. "
            "Give both as PEM files, the key without a passphrase."
        ) from None
