"""Runs a pupil's function where it can be stopped."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from ..bots.diagnostics import BLANK
from ..engine.errors import DynastyError
from ..teach.exercises.marks import Mark, marked, unanswered
from ..text import say
from .jobs import Clock, Forfeit
from .pickling import sendable
from .replay_points import Moment
from .supervisor import Arena

CALL_SECONDS = 5


class Apart(NamedTuple):
    """The pupil's `code`, in the form to put in a job, how to `run` that job, and the `seconds` that a call has."""

    code: Any
    run: Callable[[Callable[[Clock], Any]], Any]
    seconds: float = math.inf


@contextmanager
def apart(code: object) -> Iterator[Apart]:
    """In another process. Code that cannot be sent, or that is in a browser, runs here with no time limit."""
    try:
        packed = None if sys.platform == "emscripten" else sendable(code)
    except DynastyError:
        packed = None
    if packed is None:
        yield Apart(code, lambda job: job(Clock()))
        return
    with closing(Arena(CALL_SECONDS)) as arena:
        yield Apart(packed, arena.run, arena.seconds)


def failed(forfeit: Forfeit, headline: str, moment: Moment | None = None) -> Mark:
    """The mark of code that has raised, hung or cheated."""
    fault = forfeit.fault
    if fault.cause == BLANK:
        return unanswered()
    lines = [say(f"exercise.{headline}", what=fault.what), *fault.details(moment.view if moment else None)]
    return marked(False, *lines, mistake=f"cause_{fault.cause or 'unknown'}", moment=moment)
