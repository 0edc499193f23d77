"""What goes on behind the pages. Each job finds its work in the store, so a restart loses none."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from ..review.session import Reviewer
from ..review.writing import open_writer
from ..schema.errors import safe_cause
from .alerts import dispatch
from .erasure import expire
from .inbox import Inbox
from .sessions import Lane
from .store import Store
from .work import review_next, write_next

_LOOK_S, _STOP_S, _WRITER_RETRY_S, _EXPIRY_S = 1, 5, 60, 3600
_log = logging.getLogger(__name__)


class Jobs:
    def __init__(
        self, store: Store, reviewer: Reviewer, base_url: str, inbox: Inbox | None = None
    ) -> None:
        self.faults: dict[str, str] = {}
        """Why a job's latest round failed, by the job's name."""
        self._store, self._reviewer, self._inbox = store, reviewer, inbox
        self._stopped = threading.Event()
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._rounds: dict[str, tuple[Callable[[], object], float]] = {
            **{
                f"Reviewing {lane}": (partial(review_next, store, reviewer, lane), _LOOK_S)
                for lane in Lane
            },
            "Sending alerts": (partial(dispatch, store, base_url), _LOOK_S / 4),
            "Erasing old sessions": (self._expire, _EXPIRY_S),
            "The language model": (self._write, _WRITER_RETRY_S),
            **({"The watched folder": (inbox.collect, _LOOK_S / 2)} if inbox else {}),
        }

    def start(self) -> None:
        for name, job in self._rounds.items():
            thread = threading.Thread(target=self._repeat, args=(name, *job), daemon=True)
            self._threads.append(thread)
            thread.start()

    def stop(self) -> bool:
        """False if a job is still busy. A long review is still due at the next start."""
        self._stopped.set()
        self.wake()
        deadline = time.monotonic() + _STOP_S
        for thread in self._threads:
            thread.join(deadline - time.monotonic())
        return not any(thread.is_alive() for thread in self._threads)

    def warnings(self) -> list[str]:
        """For the queue to show."""
        faults = [f"{job}: {cause}" for job, cause in dict(self.faults).items()]
        return [*faults, *filter(None, [self._inbox and self._inbox.warning])]

    def wake(self) -> None:
        """There is new work, which need not wait for the next look."""
        with self._changed:
            self._changed.notify_all()

    def _repeat(self, name: str, one_round: Callable[[], object], pause_s: float) -> None:
        """`one_round` is truthy if it did something, so that more may be due."""
        while not self._stopped.is_set():
            try:
                busy = one_round()
                self.faults.pop(name, None)
            except Exception as error:
                busy, cause = False, safe_cause(error)
                if self.faults.get(name) != cause and not self._stopped.is_set():
                    _log.error("%s: %s", name, cause)
                self.faults[name] = cause
            if busy:
                self.wake()
            elif pause_s > _LOOK_S:
                self._stopped.wait(pause_s)
            else:
                self._idle(pause_s)

    def _idle(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait(seconds)

    def _expire(self) -> None:
        if warning := expire(self._store).warning:
            _log.warning(warning)

    def _write(self) -> None:
        with open_writer(self._reviewer.settings) as writer:
            while writer and not self._stopped.is_set():
                busy = write_next(self._store, self._reviewer, writer)
                self.faults.pop("The language model", None)
                if busy:
                    self.wake()
                else:
                    self._idle(2 * _LOOK_S)
