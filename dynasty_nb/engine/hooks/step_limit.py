"""Watching users' rules where nobody can press Ctrl+C or see a warning: at the table.

Steps are counted by tracing, which makes a rule several times slower, so cells and the lab do without.
"""

from __future__ import annotations

import dis
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FrameType
from typing import Any
from weakref import WeakSet

from ..errors import DynastyError, error
from .extra import Extra, Function

MOST_STEPS = 5_000_000  # lines and calls
MOST_STEPS_AGAIN = 5_000  # for a rule that has been stopped before, as a bot tries one hundreds of times
_ENGINE = str(Path(__file__).parent.parent)
_doubts: ContextVar[list[DynastyError] | None] = ContextVar("doubts", default=None)
_stopped: WeakSet[Function] = WeakSet()


class RuleWarning(UserWarning):
    """A rule runs, but does not do what its author seems to mean."""


class _Overrun(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


@lru_cache(maxsize=1024)
def _spins_in_place(code: CodeType) -> bool:
    """Whether it has a jump to itself, as `while True: pass` is. Python reports no lines from such a loop."""
    return any(step.opcode in dis.hasjrel and step.argval == step.offset for step in dis.get_instructions(code))


class _StepCounter:
    def __init__(self, steps: int) -> None:
        self.left, self.grace, self.last_line = steps, -steps, (0, 0)

    def trace(self, frame: FrameType, happening: str, _: object) -> Any:
        self.left -= 1
        if happening == "call":
            if frame.f_code.co_filename.startswith(_ENGINE):
                return None
            frame.f_trace_opcodes = _spins_in_place(frame.f_code)
        if self.left < 0 and happening in ("line", "opcode"):
            # The head of the loop is the line to name, and is outside any `try` within the loop.
            (earlier_frame, earlier_line), self.last_line = self.last_line, (id(frame), frame.f_lineno)
            if (earlier_frame == id(frame) and frame.f_lineno <= earlier_line) or self.left < self.grace:
                raise _Overrun
        return self.trace


@contextmanager
def watching() -> Iterator[list[DynastyError]]:
    """Stops any user's rule that does not return, here and in tasks started here. Gives the list of the warnings."""
    doubts: list[DynastyError] = []
    outer = _doubts.set(doubts)
    try:
        yield doubts
    finally:
        _doubts.reset(outer)


def runner(extra: Extra) -> Function:
    """The rule's function with its numbers, watched if rules are being watched."""
    return extra._with_numbers if extra.is_ours or _doubts.get() is None else partial(_run_watched, extra)


def _run_watched(extra: Extra, *arguments: Any) -> Any:
    counter = _StepCounter(MOST_STEPS_AGAIN if extra.function in _stopped else MOST_STEPS)
    function, outer = extra._with_numbers, sys.gettrace()
    sys.settrace(counter.trace)
    try:
        return function(*arguments)
    except _Overrun as overrun:
        _stopped.add(extra.function)
        raise extra.failure(error("never_returns").with_traceback(overrun.__traceback__)) from None
    finally:
        sys.settrace(outer)


def returning_line(extra: Extra, table: object, arguments: tuple[Any, ...]) -> int | None:
    """Calls a rule that changes nothing once more, to find the line at which it returns."""
    lines: list[int] = []

    def note(frame: FrameType, happening: str, _: object) -> None:
        if happening == "return" and frame.f_code is extra.function.__code__:
            lines.append(frame.f_lineno)

    outer = sys.getprofile()
    sys.setprofile(note)
    try:
        with suppress(Exception):
            runner(extra)(table, *arguments)
    finally:
        sys.setprofile(outer)
    return lines[-1] if lines else None


def warn(doubt: DynastyError) -> None:
    if (doubts := _doubts.get()) is not None:
        doubts.append(doubt)
    warnings.warn(RuleWarning(doubt), stacklevel=1)
