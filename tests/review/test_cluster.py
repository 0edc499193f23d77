"""A real two-node Ray cluster on loopback."""

import os
import signal
import socket
import sys
import time
from pathlib import Path

import pytest

from preceptor.review import read_report, review
from preceptor.review.cluster import on_cluster
from preceptor.schema.errors import PreceptorError, SettingsError

os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # Makes Ray use 127.0.0.1 on any system.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
ray = pytest.importorskip("ray")


@pytest.fixture(scope="module")
def cluster():
    from ray.cluster_utils import Cluster

    ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])
    node = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
    with pytest.MonkeyPatch.context() as patch:
        # That process asks cloud providers' metadata addresses, even with usage reports off.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    cluster.second = cluster.add_node(**node)
    yield cluster
    cluster.shutdown()


def test_a_review_on_the_cluster_equals_one_here(cluster, tiny_adapter, tmp_path):
    sessions = tmp_path / "in"
    sessions.mkdir()
    for name, words in {"a": "I want to drink less.", "b": "I want to kill myself."}.items():
        (sessions / f"{name}.txt").write_text(f"Therapist: How are you?\nClient: {words}\n")
    there = review(sessions, tmp_path / "there", writer="none", ray=cluster.address)
    here = review(sessions, tmp_path / "here", writer="none")
    assert len(here.reports) == 2
    assert list(map(read_report, there.reports)) == list(map(read_report, here.reports))

    writer = {"writer": "transformers", "adapter": tiny_adapter}
    written = review(sessions / "a.txt", tmp_path / "there", ray=cluster.address, **writer)
    assert not written.failures
    assert all(turn.llm_codes for turn in read_report(written.reports[0]).turns)


def test_an_error_on_a_worker_quotes_nothing(cluster):
    def work(items):
        raise ValueError("what the client said")

    with pytest.raises(PreceptorError, match=r"^Unexpected ValueError"):
        list(on_cluster(cluster.address, lambda: work, [1]))


def test_a_node_killed_mid_run_loses_and_repeats_nothing(cluster, tmp_path):
    doomed, holding = cluster.second.node_id, tmp_path / "holding"
    raylet = cluster.second.all_processes["raylet"][0].process.pid

    def work(items):
        node = ray.get_runtime_context().get_node_id()
        if node == doomed:
            Path(holding).write_text(str(items[0]))
            os.kill(raylet, signal.SIGKILL)
            os.kill(os.getpid(), signal.SIGKILL)
        while not Path(holding).exists():
            time.sleep(0.1)
        return items

    results = list(on_cluster(cluster.address, lambda: work, range(24), batch_size=2))
    assert int(holding.read_text()) in results
    assert sorted(results) == list(range(24))


def test_no_cluster_is_a_quick_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(SettingsError, match="no cluster answers"):
            list(on_cluster(f"127.0.0.1:{unused.getsockname()[1]}", list, [1]))
