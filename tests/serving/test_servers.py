"""Servers that are slow, overloaded, wrong or dead."""

from contextlib import closing
from itertools import repeat

import pytest

from preceptor.schema.errors import WriterError
from preceptor.schema.prompts import Prompt
from preceptor.schema.settings import WriterSettings
from preceptor.serving import servers
from preceptor.serving.engines import open_engine, resolve_model
from preceptor.serving.models import Adapter

PROMPT = Prompt([{"role": "user", "content": "what the client said"}], [], {}, 10)


def engine_on(*started):
    return closing(open_engine(WriterSettings(writer=",".join(one.url for one in started))))


def ask(engine):
    future = engine.write(PROMPT)
    yield [future]
    return future.exception() or future.result().text


def test_passing_faults_are_retried(faulty_server):
    server = faulty_server()
    server.faults = iter([429, 500, None, 503, 408, "done"])
    with engine_on(server) as engine:
        assert list(engine.run([ask(engine)])) == ["done"]


@pytest.mark.parametrize(("fault", "attempts"), [(400, 1), (500, 6), ({"choices": []}, 1)])
def test_one_bad_request_fails_alone_and_quotes_nothing(faulty_server, finish, fault, attempts):
    server = faulty_server()
    server.faults = repeat(fault, attempts)
    with engine_on(server) as engine:
        (error,) = engine.run([ask(engine)])
        assert isinstance(error, WriterError)
        assert "client said" not in str(error)
        assert len(server.requests) == attempts
        assert finish(engine, engine.write(PROMPT)).text == "{}"


@pytest.mark.parametrize("death", ["closes", "fails", "hangs"])
def test_a_dead_server_ends_the_run_early(faulty_server, monkeypatch, death):
    monkeypatch.setattr(servers, "PROBE_EVERY_S", 0.3)
    server, results = faulty_server(), []
    with engine_on(server) as engine:
        server.faults = repeat(500)
        {"closes": server.stop, "fails": lambda: None, "hangs": server.awake.clear}[death]()
        with pytest.raises(WriterError, match=server.url):
            results.extend(engine.run(ask(engine) for _ in range(10_000)))
    assert 0 < len(results) < 2 * engine.capacity


@pytest.mark.parametrize("death", ["closes", "hangs"])
def test_work_is_shared_and_moves_off_a_server_that_dies(faulty_server, monkeypatch, death):
    monkeypatch.setattr(servers, "PROBE_EVERY_S", 0.5)
    first, second = faulty_server(), faulty_server()
    with engine_on(first, second) as engine:
        list(engine.run(ask(engine) for _ in range(20)))
        assert first.requests and second.requests
        first.stop() if death == "closes" else first.awake.clear()
        assert list(engine.run(ask(engine) for _ in range(20))) == ["{}"] * 20


def test_no_server_is_an_error_not_a_substitute(faulty_server):
    server = faulty_server()
    server.stop()
    with pytest.raises(WriterError, match="No model server answers"):
        engine_on(server)


def test_a_proxy_in_the_environment_is_not_sent_the_session(faulty_server, monkeypatch):
    server, proxy = faulty_server(), faulty_server()
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with engine_on(server) as engine:
        list(engine.run([ask(engine)]))
    assert (len(server.requests), proxy.requests) == (1, [])


def test_a_server_without_the_adapter_is_refused(faulty_server, tiny_adapter):
    server, adapter = faulty_server(), Adapter.load(tiny_adapter)
    settings = WriterSettings(writer=server.url, adapter=tiny_adapter)
    base = {"id": adapter.card.base_model}
    for others in ([], [{"id": "preceptor-older", "root": str(tiny_adapter), "parent": "base"}]):
        server.models = [base, *others]
        with pytest.raises(WriterError, match="does not serve that adapter"):
            resolve_model(settings)
    server.models = [base, {"id": "tuned", "root": str(tiny_adapter), "parent": "base"}]
    assert resolve_model(settings).model == "tuned"


def test_one_of_several_models_must_be_named_and_changes_the_digest(faulty_server):
    server = faulty_server()
    server.models = [{"id": "mistral:latest"}, {"id": "other"}]
    with pytest.raises(WriterError, match="Name one with --model"):
        resolve_model(WriterSettings(writer=server.url))
    one, other = (
        resolve_model(WriterSettings(writer=server.url, model=name))
        for name in ("mistral", "other")
    )
    assert one.model == "mistral:latest"
    assert one.digest != other.digest
