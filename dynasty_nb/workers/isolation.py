"""Runs a pupil's function where it can be stopped."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from ..bots.diagnostics import BLANK_CAUSE
from ..engine.errors import DynastyError
from ..teach.exercises.marks import Mark, make_mark, unanswered_mark
from ..text import say
from .jobs import JobMonitor, UserCodeError
from .pickling import pickle_for_worker
from .replay_points import ReplayPoint
from .supervisor import WorkerProcess

CALL_SECONDS = 5


class CodeRunner(NamedTuple):
    """The pupil's `code`, in the form to put in a job, how to `run` that job, and the `seconds` that a call has."""

    code: Any
    run: Callable[[Callable[[JobMonitor], Any]], Any]
    seconds: float = math.inf


@contextmanager
def isolate(code: object) -> Iterator[CodeRunner]:
    """In another process. Code that cannot be sent, or that is in a browser, runs here with no time limit."""
    try:
        packed = None if sys.platform == "emscripten" else pickle_for_worker(code)
    except DynastyError:
        packed = None
    if packed is None:
        yield CodeRunner(code, lambda job: job(JobMonitor()))
        return
    with closing(WorkerProcess(CALL_SECONDS)) as arena:
        yield CodeRunner(packed, arena.run, arena.seconds)


def failure_mark(forfeit: UserCodeError, headline: str, moment: ReplayPoint | None = None) -> Mark:
    """The mark of code that has raised, hung or cheated."""
    fault = forfeit.fault
    if fault.cause == BLANK_CAUSE:
        return unanswered_mark()
    lines = [say(f"exercise.{headline}", what=fault.message), *fault.detail_lines(moment.view if moment else None)]
    return make_mark(False, *lines, mistake=f"cause_{fault.cause or 'unknown'}", moment=moment)
