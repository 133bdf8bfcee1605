"""Asks a bot for its move, and words its failure so that no card is given away."""

from __future__ import annotations

from collections.abc import Callable

from ..bots.computation import Computation
from ..bots.runner import make_bot_error
from ..engine.errors import DynastyError, IllegalMove, describe_cause, error, is_extra_failure
from ..engine.game import Game
from ..engine.hooks.step_limit import StepLimit
from ..text.user_errors import TYPE_CONFUSION_CAUSES, Fault, diagnose_exception
from .jobs import POLL_SECONDS, run_in_thread, running_loop

_busy_bots: set[int] = set()  # by `id`, as one bot may sit in several seats and matches, and need not be hashable


def call_users_bot(bot: object, choose: Callable[[], str], while_waiting: Callable[[], object]) -> Computation[str]:
    """Calls `choose` once any earlier call of the same `bot` has ended. Closing the computation interrupts the call."""
    if running_loop() is None:
        return choose()
    while id(bot) in _busy_bots:
        yield POLL_SECONDS
        while_waiting()
    limit = StepLimit()

    def call() -> str:
        try:
            return limit.run(choose)
        finally:
            _busy_bots.discard(id(bot))

    _busy_bots.add(id(bot))
    thread = run_in_thread(call)
    try:
        while True:
            yield next(thread)
            while_waiting()
    except StopIteration as done:
        move: str = done.value
        return move
    finally:
        limit.stop()


def describe_bot_failure(game: Game, name: str, cause: BaseException, answer: object, is_secret: bool) -> DynastyError:
    """If the game `is_secret`, the error has no seed and none of the cause's words, which could give cards away."""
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
