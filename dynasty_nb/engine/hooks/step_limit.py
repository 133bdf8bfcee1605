"""Limits the steps of users' rules and bots in panels, where Ctrl+C does not work, and collects warnings about rules.

Steps are counted by tracing, which makes a rule several times slower, so code that a cell runs is not limited.
"""

from __future__ import annotations

import dis
import math
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar
from weakref import WeakSet

from ..errors import DynastyError, error
from .extra import Extra, RuleFunction

STEP_LIMIT = 5_000_000  # lines and calls
RETRY_STEP_LIMIT = 5_000  # for a rule that has been stopped before, as a bot tries one hundreds of times
_ENGINE_DIR = str(Path(__file__).parent.parent)
# Interrupting this package or the standard library could leave a cache half written, or a lock held.
_LIBRARY_DIRS = (str(Path(_ENGINE_DIR).parent) + os.sep, str(Path(dis.__file__).parent) + os.sep)
ResultT = TypeVar("ResultT")
_collected_warnings: ContextVar[list[DynastyError] | None] = ContextVar("rule_warnings", default=None)
_stopped_functions: WeakSet[RuleFunction] = WeakSet()


class RuleWarning(UserWarning):
    """A rule runs, but does not do what its author seems to mean."""


class StepLimitExceeded(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


@lru_cache(maxsize=1024)
def _has_self_jump(code: CodeType) -> bool:
    """Whether it has a jump to itself, as `while True: pass` is. Python reports no lines from such a loop."""
    return any(step.opcode in dis.hasjrel and step.argval == step.offset for step in dis.get_instructions(code))


def _trace_steps(frame: FrameType) -> None:
    frame.f_trace_lines = True
    frame.f_trace_opcodes = _has_self_jump(frame.f_code)


class StepLimit:
    """Interrupts a call after `limit` steps, or once `stop` is called. Code under `untraced` is never interrupted."""

    def __init__(self, limit: float = math.inf, untraced: str | tuple[str, ...] = _LIBRARY_DIRS) -> None:
        self._limit = limit
        self._untraced = untraced
        self._grace = min(limit, STEP_LIMIT)  # further steps in which to find the head of the loop
        self._steps = 0
        self._is_stopped = False
        self._last_step = (0, 0)
        self._thread_id = 0

    def run(self, work: Callable[[], ResultT]) -> ResultT:
        """Calls `work` in this thread. Raises `StepLimitExceeded` if it is interrupted."""
        self._thread_id = threading.get_ident()
        outer = sys.gettrace()
        sys.settrace(self._trace)
        try:
            return work()
        finally:
            sys.settrace(outer)

    def stop(self) -> None:
        """May be called from any thread."""
        self._is_stopped = True
        self._grace = RETRY_STEP_LIMIT
        self._limit = self._steps
        frame = sys._current_frames().get(self._thread_id)
        while frame:
            if frame.f_trace == self._trace:
                _trace_steps(frame)
            frame = frame.f_back

    def _trace(self, frame: FrameType, trace_event: str, _: object) -> Any:
        self._steps += 1
        if trace_event == "call":
            if frame.f_code.co_filename.startswith(self._untraced):
                return None
            frame.f_trace = self._trace
            frame.f_trace_lines = False  # with no limit, lines are traced only after `stop`, as that is slow
            if self._limit < math.inf:
                _trace_steps(frame)
        if self._steps > self._limit and trace_event in ("line", "opcode"):
            # Interrupt on a backward jump, so that a `try` inside the loop cannot catch it. After `stop`, compare
            # instructions and not lines: leaving a `with` also returns to an earlier line, with its lock still held.
            place = frame.f_lasti if self._is_stopped else frame.f_lineno
            (earlier_frame, earlier_place) = self._last_step
            self._last_step = (id(frame), place)
            is_loop_head = earlier_frame == id(frame) and place <= earlier_place
            if is_loop_head or self._steps > self._limit + self._grace:
                raise StepLimitExceeded
        return self._trace


@contextmanager
def limit_rule_steps() -> Iterator[list[DynastyError]]:
    """Stops any user's rule that does not return, here and in tasks started here. Gives the list of the warnings."""
    collected: list[DynastyError] = []
    outer = _collected_warnings.set(collected)
    try:
        yield collected
    finally:
        _collected_warnings.reset(outer)


def get_callable(extra: Extra) -> RuleFunction:
    """The rule's function with its numbers, under the step limit if that is in force."""
    return (
        extra.bound_function
        if extra.is_from_shelf or _collected_warnings.get() is None
        else partial(_run_with_limit, extra)
    )


def _run_with_limit(extra: Extra, *arguments: Any) -> Any:
    limit = StepLimit(RETRY_STEP_LIMIT if extra.function in _stopped_functions else STEP_LIMIT, _ENGINE_DIR)
    try:
        return limit.run(partial(extra.bound_function, *arguments))
    except StepLimitExceeded as overrun:
        _stopped_functions.add(extra.function)
        raise extra.make_error(error("never_returns").with_traceback(overrun.__traceback__)) from None


def warn_about_rule(warning: DynastyError) -> None:
    """Issues a `RuleWarning`. Inside `limit_rule_steps` it also adds the warning to the collected list."""
    if (collected := _collected_warnings.get()) is not None:
        collected.append(warning)
    warnings.warn(RuleWarning(warning), stacklevel=1)
