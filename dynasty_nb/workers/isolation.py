"""Runs a pupil's bot or function in another process, with a time limit on each call."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple, TypeVar

from ..engine import DynastyError
from .jobs import JobMonitor
from .pickling import pickle_for_worker
from .supervisor import WorkerProcess

ResultT = TypeVar("ResultT")
CALL_SECONDS = 5


class CodeRunner(NamedTuple):
    """Runs jobs that call a pupil's code. A job holds `code`, and unpacks it with `unpickle_if_bytes`."""

    code: object
    worker: WorkerProcess | None = None

    def run(self, job: Callable[[JobMonitor], ResultT]) -> ResultT:
        """The job's result. Raises `UserCodeError` if the pupil's code fails."""
        return self.worker.run(job) if self.worker else job(JobMonitor())


@contextmanager
def isolate(code: object, time_factor: float = 1) -> Iterator[CodeRunner]:
    """A runner with its own process, which gives a call `time_factor` times `CALL_SECONDS`.

    In a browser, or if the code cannot be pickled, it runs here, untimed.
    """
    try:
        pickled = None if sys.platform == "emscripten" else pickle_for_worker(code)
    except DynastyError:
        pickled = None
    if pickled is None:
        yield CodeRunner(code)
        return
    with closing(WorkerProcess(CALL_SECONDS * time_factor)) as worker:
        yield CodeRunner(pickled, worker)
