"""Watching users' rules where nobody can press Ctrl+C or see a warning: at the table.

Steps are counted by tracing, which makes a rule several times slower, so cells and the lab do without.
"""

from __future__ import annotations

import dis
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FrameType
from typing import Any
from weakref import WeakSet

from ..errors import DynastyError, error
from .extra import Extra, RuleFunction

STEP_LIMIT = 5_000_000  # lines and calls
RETRY_STEP_LIMIT = 5_000  # for a rule that has been stopped before, as a bot tries one hundreds of times
_ENGINE_DIR = str(Path(__file__).parent.parent)
_collected_warnings: ContextVar[list[DynastyError] | None] = ContextVar("doubts", default=None)
_stopped_functions: WeakSet[RuleFunction] = WeakSet()


class RuleWarning(UserWarning):
    """A rule runs, but does not do what its author seems to mean."""


class _StepLimitExceeded(BaseException):
    """Not an `Exception`, so that a user's `except` does not swallow it."""


@lru_cache(maxsize=1024)
def _has_self_jump(code: CodeType) -> bool:
    """Whether it has a jump to itself, as `while True: pass` is. Python reports no lines from such a loop."""
    return any(step.opcode in dis.hasjrel and step.argval == step.offset for step in dis.get_instructions(code))


class _StepCounter:
    def __init__(self, steps: int) -> None:
        self.remaining = steps
        self.hard_limit = -steps
        self.last_line = (0, 0)

    def trace(self, frame: FrameType, trace_event: str, _: object) -> Any:
        self.remaining -= 1
        if trace_event == "call":
            if frame.f_code.co_filename.startswith(_ENGINE_DIR):
                return None
            frame.f_trace_opcodes = _has_self_jump(frame.f_code)
        if self.remaining < 0 and trace_event in ("line", "opcode"):
            # The head of the loop is the line to name, and is outside any `try` within the loop.
            (earlier_frame, earlier_line) = self.last_line
            self.last_line = (id(frame), frame.f_lineno)
            if (earlier_frame == id(frame) and frame.f_lineno <= earlier_line) or self.remaining < self.hard_limit:
                raise _StepLimitExceeded
        return self.trace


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
    """The rule's function with its numbers, watched if rules are being watched."""
    return (
        extra._bound_function
        if extra.is_from_shelf or _collected_warnings.get() is None
        else partial(_run_with_limit, extra)
    )


def _run_with_limit(extra: Extra, *arguments: Any) -> Any:
    counter = _StepCounter(RETRY_STEP_LIMIT if extra.function in _stopped_functions else STEP_LIMIT)
    function = extra._bound_function
    outer = sys.gettrace()
    sys.settrace(counter.trace)
    try:
        return function(*arguments)
    except _StepLimitExceeded as overrun:
        _stopped_functions.add(extra.function)
        raise extra.make_error(error("never_returns").with_traceback(overrun.__traceback__)) from None
    finally:
        sys.settrace(outer)


def warn_about_rule(warning: DynastyError) -> None:
    if (collected := _collected_warnings.get()) is not None:
        collected.append(warning)
    warnings.warn(RuleWarning(warning), stacklevel=1)
