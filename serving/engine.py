"""What every back end offers: requests go in without waiting, and finish as it advances."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from ..schema.errors import WriterError
from ..schema.prompts import Completion, Prompt, Scores, Window
from .models import ModelChoice

type Job[ResultT] = Generator[Sequence[Future[Any]], None, ResultT]
"""Work on one session. It yields the requests that it waits for, and returns its result."""

SEED = 0


@dataclass
class Usage:
    prompt_tokens: int = 0
    """Only those that were computed, not read from the prefix cache."""
    generated_tokens: int = 0


class Engine(ABC):
    """A request that fails gets a WriterError. If the whole engine is lost, so does `fault`."""

    capacity: int
    """How many sessions it takes to keep this engine busy."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice
        self.usage = Usage()
        self.fault: WriterError | None = None

    def can_score(self) -> bool:
        return True

    @abstractmethod
    def score(self, window: Window) -> Future[Scores]: ...

    @abstractmethod
    def write(self, prompt: Prompt) -> Future[Completion]: ...

    @abstractmethod
    def advance(self) -> None:
        """Do, or wait for, some of the outstanding work."""

    @abstractmethod
    def close(self) -> None: ...

    def run[ResultT](self, jobs: Iterable[Job[ResultT]]) -> Iterator[ResultT]:
        """Results in the order of `jobs`, of which only `capacity` are held at once.

        A job starts as soon as another ends, so one session's report is decoded while the next
        sessions' windows are read.
        """
        jobs = iter(jobs)
        running: deque[_Running[ResultT]] = deque()
        while True:
            while len(running) < self.capacity and not self.fault and (job := next(jobs, None)):
                running.append(_Running(job))
            if not running:
                break
            for each in running:
                each.resume()
            if running[0].results:
                yield running.popleft().results[0]
            else:
                self.advance()
        if self.fault:
            raise self.fault


class _Running[ResultT]:
    def __init__(self, job: Job[ResultT]) -> None:
        self._job = job
        self._awaited: Sequence[Future[Any]] = ()
        self.results: list[ResultT] = []

    def resume(self) -> None:
        while not self.results and all(future.done() for future in self._awaited):
            try:
                self._awaited = next(self._job)
            except StopIteration as stop:
                self.results.append(stop.value)


def failed(error: WriterError) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(error)
    return future
