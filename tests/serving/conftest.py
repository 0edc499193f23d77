"""A tiny random model with an adapter, and real servers to run models on."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from preceptor.schema.adapter import SMALL_MODEL
from preceptor.schema.session import Turn
from preceptor.schema.settings import WriterSettings
from preceptor.serialize.code_task import CodeTask
from preceptor.serialize.tokens import PromptTokenizer
from preceptor.serving.engines import open_engine

LINES = [
    ("therapist", "What brings you here today?"),
    ("client", "My wife says I drink too much, and maybe she's right."),
    ("therapist", "Part of you wonders whether she has a point."),
    ("client", "Yeah. I want to cut down."),
]


@pytest.fixture(scope="session")
def tokenizer():
    return PromptTokenizer.load(SMALL_MODEL)


@pytest.fixture(scope="session")
def window(tokenizer):
    turns = [Turn(id=n, speaker=role, role=role, text=text) for n, (role, text) in enumerate(LINES)]
    return CodeTask(tokenizer).windows(turns)[0]


@pytest.fixture(scope="session")
def tiny_engine(tiny_adapter):
    with closing(
        open_engine(WriterSettings(writer="transformers", adapter=tiny_adapter))
    ) as engine:
        yield engine


@pytest.fixture(scope="session")
def finish():
    """The result of one request."""

    def wait(engine, future):
        while not future.done():
            engine.advance()
        return future.result()

    return wait


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def serving(free_port, tmp_path_factory):
    """Runs a server's command on a free port, and gives its URL once it answers."""

    @contextmanager
    def serve(*command):
        port, log = free_port(), tmp_path_factory.mktemp("server") / "log"
        url, command = f"http://127.0.0.1:{port}", [*map(str, command), "--port", str(port)]
        with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
            try:
                while not _is_up(url):
                    assert process.poll() is None, log.read_text()[-3000:]
                    time.sleep(0.3)
                yield url
            finally:
                process.terminate()

    return serve


def _is_up(url):
    try:
        return httpx.get(f"{url}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.fixture(scope="session")
def llama_server():
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("needs llama-server on PATH, or its path in LLAMA_SERVER")
    return program


class FaultyServer(ThreadingHTTPServer):
    """Stands in for a model server only to inject faults. `faults` are used up, one a request."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _FaultyHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models = [{"id": "model"}]
        self.faults = iter(())
        self.requests = []
        self.awake = threading.Event()
        self.awake.set()

    def handle_error(self, request, client_address):
        """Clients that give up are expected."""

    def stop(self):
        self.awake.set()
        self.shutdown()
        self.server_close()


class _FaultyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(200, {"data": self.server.models})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in body:
            return self._answer(404, {})
        self.server.requests.append(body)
        fault = next(self.server.faults, "{}")
        if isinstance(fault, int):
            return self._answer(fault, {"error": body})
        if fault is None:
            return self.connection.close()
        if isinstance(fault, str):
            fault = {"choices": [{"message": {"content": fault}, "finish_reason": "stop"}]}
        return self._answer(200, fault)

    def _answer(self, status, body):
        self.server.awake.wait()
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def faulty_server(monkeypatch):
    """Starts one each time that it is called."""
    monkeypatch.setattr("preceptor.serving.servers.FIRST_PAUSE_S", 0.001)
    started = []

    def start():
        started.append(FaultyServer())
        threading.Thread(target=started[-1].serve_forever, args=(0.01,), daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.stop()
