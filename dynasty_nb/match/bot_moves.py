"""Calls a user's bot, and reports its failure without revealing its cards."""

from __future__ import annotations

from collections.abc import Callable

from ..bots.incremental import Computation
from ..bots.runner import make_bot_error
from ..engine import DynastyError, Game, IllegalMove, error
from ..engine.errors import describe_cause, is_extra_failure
from ..engine.hooks.step_limit import StepLimit
from ..text.user_errors import TYPE_CONFUSION_CAUSES, Fault, diagnose_exception
from .jobs import POLL_SECONDS, run_in_thread, running_loop

# The running call of each bot. The key is its `id`, as a bot may play in several matches and need not be hashable.
_current_calls: dict[int, StepLimit] = {}


def call_users_bot(bot: object, choose: Callable[[], str]) -> Computation[str]:
    """Calls `choose` once any earlier call of the same `bot` has ended. Closing the computation interrupts the call."""
    if running_loop() is None:
        return choose()
    limit = StepLimit()
    while _current_calls.setdefault(id(bot), limit) is not limit:  # atomic, as each thread may have an event loop
        yield POLL_SECONDS

    def call() -> str:
        try:
            return limit.run(choose)
        finally:
            del _current_calls[id(bot)]

    try:
        return (yield from run_in_thread(call))
    finally:
        limit.stop()


def describe_bot_failure(game: Game, name: str, cause: BaseException, answer: object, is_secret: bool) -> DynastyError:
    """The error to show for a bot that failed. If `is_secret`, it omits the seed and any text that may name a card."""
    if isinstance(cause, RuntimeError) and isinstance(cause.__cause__, StopIteration):
        cause = cause.__cause__  # Python wraps a StopIteration that passes through a generator
    if is_extra_failure(cause):
        return cause
    if not is_secret:
        return make_bot_error(game, name, cause, answer)
    fault = diagnose_exception(cause)
    if game.phase == "start":  # nothing has been dealt
        return error("bot_stuck", name=name, reason=describe_cause(cause), details=" ".join(fault.detail_lines()))
    if isinstance(cause, IllegalMove):
        return error("bot_refused", name=name)
    details = " ".join(Fault("", fault.cause).detail_lines()) if fault.cause in TYPE_CONFUSION_CAUSES else ""
    return error("bot_crashed", name=name, kind=type(cause).__name__, details=details)
