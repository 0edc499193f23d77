"""Requests to one or more servers: spread out, retried with back-off, and given up in time."""

import asyncio
import os
import random
import time
from dataclasses import dataclass
from typing import Any

import httpx

from ..schema.errors import WriterError

REQUESTS_PER_SERVER = 32
ATTEMPTS = 6
FIRST_PAUSE_S = 0.5
LONGEST_PAUSE_S = 60.0
ANSWER_TIMEOUT_S = 600.0
"""Generous, since a request can queue. A server that hangs is found by `watch`, much sooner."""
PROBE_EVERY_S = 10.0
_FAILED_PROBES = 3
_FAILED_REQUESTS = 8
"""This many in a row, each after all its attempts, and the servers are given up."""
_PASSING_STATUSES = (408, 429)


class RefusedError(WriterError):
    """The server is up, and would give the same answer again."""


def client_options() -> dict[str, Any]:
    """A proxy named in the environment must not be handed a session, nor a redirect followed."""
    key = os.environ.get("PRECEPTOR_API_KEY", "").strip()
    return {
        "headers": {"Authorization": f"Bearer {key}"} if key else {},
        "trust_env": False,
        "verify": httpx.create_ssl_context(),  # This still honours SSL_CERT_FILE.
        "timeout": httpx.Timeout(ANSWER_TIMEOUT_S, connect=PROBE_EVERY_S),
        "limits": httpx.Limits(max_connections=None),
    }


@dataclass
class _Server:
    url: str
    busy: int = 0
    avoid_until: float = 0.0


class Servers:
    def __init__(self, urls: tuple[str, ...]) -> None:
        self._servers = [_Server(url) for url in urls]
        self._client = httpx.AsyncClient(**client_options())
        self.slots = asyncio.Semaphore(REQUESTS_PER_SERVER * len(urls))
        self._failed_in_a_row = 0
        self._deadlines: dict[asyncio.Timeout, _Server] = {}
        self.fault: WriterError | None = None

    async def request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """The JSON of the answer. No error repeats a body, since it can quote the prompt."""
        cause = url = ""
        for attempt in range(ATTEMPTS):
            if self.fault:
                raise self.fault
            now = time.monotonic()
            server = min(self._servers, key=lambda s: (s.avoid_until > now, s.busy))
            url, pause = server.url, FIRST_PAUSE_S * 2**attempt * random.uniform(0.5, 1)
            try:
                answer = (await self._send(server, path, body)).raise_for_status().json()
            except httpx.HTTPStatusError as error:
                cause = _passing_cause(url, error.response.status_code)
                pause = max(pause, _retry_after_s(error.response))
            except (httpx.RequestError, TimeoutError, ValueError) as error:
                cause = type(error).__name__
            else:
                self._failed_in_a_row = 0
                return answer
            server.avoid_until = time.monotonic() + PROBE_EVERY_S
            if attempt + 1 < ATTEMPTS:
                await asyncio.sleep(pause)
        raise self._count(WriterError(f"{url} gave no answer in {ATTEMPTS} attempts ({cause})."))

    async def watch(self) -> None:
        """Runs until it is cancelled, or no server is left."""
        misses = {server.url: 0 for server in self._servers}
        while not self.fault:
            await asyncio.sleep(PROBE_EVERY_S)
            alive = await asyncio.gather(*map(self._is_alive, self._servers))
            for server, answered in zip(self._servers, alive, strict=True):
                misses[server.url] = 0 if answered else misses[server.url] + 1
                if misses[server.url] >= _FAILED_PROBES:
                    self._abandon(server)
            if min(misses.values()) >= _FAILED_PROBES:
                self.fault = WriterError(f"{', '.join(misses)} stopped answering.")

    async def close(self) -> None:
        await self._client.aclose()

    async def _send(self, server: _Server, path: str, body: Any) -> httpx.Response:
        async with asyncio.timeout(None) as deadline:
            self._deadlines[deadline] = server
            server.busy += 1
            try:
                method = "POST" if body else "GET"
                return await self._client.request(method, server.url + path, json=body)
            finally:
                server.busy -= 1
                del self._deadlines[deadline]

    async def _is_alive(self, server: _Server) -> bool:
        try:
            await self._client.get(f"{server.url}/v1/models", timeout=PROBE_EVERY_S)
        except httpx.RequestError:
            return False
        return True

    def _abandon(self, server: _Server) -> None:
        """Time out whatever waits on `server`, and keep new requests away from it."""
        server.avoid_until = time.monotonic() + 3 * PROBE_EVERY_S
        for deadline, awaited in self._deadlines.items():
            if awaited is server and not deadline.expired():
                deadline.reschedule(0)

    def _count(self, error: WriterError) -> WriterError:
        self._failed_in_a_row += 1
        if self._failed_in_a_row >= _FAILED_REQUESTS:
            self.fault = self.fault or error
        return error


def _passing_cause(url: str, status: int) -> str:
    """Names a fault that is worth retrying, and raises any other."""
    if status < 500 and status not in _PASSING_STATUSES:
        hint = " Check PRECEPTOR_API_KEY." if status == 401 else ""
        raise RefusedError(f"{url} refused the request (HTTP {status}).{hint}") from None
    return f"HTTP {status}"


def _retry_after_s(response: httpx.Response) -> float:
    asked = response.headers.get("Retry-After", "")
    return min(float(asked), LONGEST_PAUSE_S) if asked.isdecimal() else 0.0
