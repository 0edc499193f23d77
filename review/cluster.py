"""The same work on a Ray cluster. Ray Data schedules it, and redoes what a lost worker held.

Workers only read: the inputs and the output folder must have the same paths on every node.
Results come back to this process, which alone writes.
"""

import os
import pickle
import socket
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

from ..report.store import read_report
from ..schema.errors import PreceptorError, SettingsError, require, safe_cause
from ..schema.report import Report
from ..schema.settings import WriterSettings
from ..serving.engines import open_engine
from .writing import Writer

type Work[ItemT, ResultT] = Callable[[list[ItemT]], Iterable[ResultT]]

_CONNECT_TIMEOUT_S = 10


def on_cluster[ItemT, ResultT](
    address: str,
    start: Callable[[], Work[ItemT, ResultT]],
    items: Iterable[ItemT],
    *,
    use_gpu: bool = False,
    batch_size: int = 16,
) -> Iterator[ResultT]:
    """Results as they finish. `start` runs once in each worker, and gives the work on a batch."""
    listed = list(items)
    if not listed:
        return
    with _connected(address) as ray:
        resources = ray.cluster_resources()
        gpus = 1 if use_gpu and resources.get("GPU") else 0
        workers = max(1, int(resources.get("GPU" if gpus else "CPU", 0)))
        size = min(batch_size, -(-len(listed) // workers))
        rows = [{"batch": pickle.dumps(list(part))} for part in batched(listed, size, strict=False)]
        workers = min(workers, len(rows))
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(start, Path.cwd()),
            # The pool can shrink, so a lost node's batches get the place of a worker that is done.
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            num_cpus=1,
            num_gpus=gpus,
        )
        for row in dataset.iter_rows():
            results, cause = pickle.loads(row["outcome"])
            yield from results
            if cause:
                raise PreceptorError(cause)


def refine_on_cluster(
    address: str, settings: WriterSettings, paths: Sequence[Path]
) -> Iterator[tuple[Path, Report]]:
    """`Writer.refine` over saved reports, with one engine to a GPU."""
    local = "://" not in settings.writer
    start = partial(_start_writer, settings)
    return on_cluster(address, start, paths, use_gpu=local, batch_size=256)


def _start_writer(settings: WriterSettings) -> Work[Path, tuple[Path, Report]]:
    engine = open_engine(settings)
    if engine is None:
        raise SettingsError("A worker has no GPU or no vllm. Name the engine with --writer.")
    writer = Writer(engine, settings)
    return lambda paths: zip(paths, writer.refine(map(read_report, paths)), strict=True)


class _Worker:
    """Errors go back as data: Ray would log their messages, which can quote a client."""

    def __init__(self, start: Callable[[], Work[Any, Any]], folder: Path) -> None:
        if folder.is_dir():
            os.chdir(folder)  # So that relative paths mean what they did to the user.
        self._start = start
        self._work: Work[Any, Any] | None = None

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        results, cause = [], None
        try:
            self._work = self._work or self._start()
            for result in self._work(pickle.loads(row["batch"])):
                results.append(result)
        except Exception as error:
            cause = safe_cause(error)
        return {"outcome": pickle.dumps((results, cause))}


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray = require("ray", "ray")
    context = require("ray.data", "ray").DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    if ray.is_initialized():
        yield ray
        return
    _check_reachable(address)
    ray.init(address, log_to_driver=False, logging_level="ERROR")
    try:
        yield ray
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for many minutes."""
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_TIMEOUT_S).close()
    except OSError, ValueError, OverflowError:
        raise SettingsError(
            f"--ray {address}: no cluster answers there. Pass the HOST:PORT that "
            "`ray start --head` printed, and run this on one of its nodes."
        ) from None
