"""Lets bots play a game out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..engine import DynastyError, Game, Move, View, error
from ..engine.errors import describe_cause, is_extra_failure
from ..engine.fastpath.unchecked_view import UncheckedView
from ..text.user_errors import diagnose_answer, diagnose_exception
from .factory import Bot, Careless, Random
from .policy import Policy
from .steady import Steady, get_policy

MAX_MOVES_PER_TRICK = 200  # a user's action could ask for targets for ever
NO_ANSWER = object()


def make_bot_error(game: Game, name: str, cause: BaseException, answer: object = NO_ANSWER) -> DynastyError:
    """The error to report when a bot has raised `cause`, or has given an `answer` that was refused with it."""
    view = game.public_view() if game.to_move is None else game.view(game.to_move)
    fault = diagnose_exception(cause) if answer is NO_ANSWER else diagnose_answer(answer, view, cause)
    details = "\n".join(fault.detail_lines(view))
    return error("bot_failed", name=name, seed=game.seed, reason=describe_cause(cause), details=details, fault=fault)


def _find_fast_chooser(bot: Bot, view: UncheckedView) -> Callable[[View], Move | str] | None:
    """How one of our own bots chooses from an `UncheckedView`. None for a bot that needs a real view."""
    if type(bot) is Steady:
        policy = get_policy(view)
        return policy.best_move if type(policy) is Policy else None  # `VariantPolicy` hands its view to users' rules
    is_quick = type(bot) is Random or (type(bot) is Careless and _find_fast_chooser(bot.bot, view))
    return bot.choose if is_quick else None


def play_game(
    game: Game,
    bots: Sequence[Bot],
    names: Sequence[str],
    max_tricks: int,
    before_move: Callable[[int], object] | None = None,
) -> None:
    """Lets each seat's bot move until the game ends or `max_tricks` are won. A failing bot is reported by its name."""
    view = UncheckedView(game)
    quick = [_find_fast_chooser(bot, view) for bot in bots]
    choosers = [choose for choose in quick if choose]
    if len(choosers) == len(bots) and not game.rules.extras and not before_move:
        view.play_out(choosers, max_tricks)
        return
    for _ in range(max_tricks * MAX_MOVES_PER_TRICK):
        seat = game.to_move
        view.seat = seat
        if seat is None or (game.tricks >= max_tricks and game.phase != "target"):
            return
        if before_move:
            before_move(seat)
        answer: Any = NO_ANSWER
        try:
            answer = choose(view) if (choose := quick[seat]) else bots[seat].choose(game.view(seat))
            game.play(answer)
        except Exception as cause:
            if is_extra_failure(cause):
                raise  # a rule's fault, not the bot's
            raise make_bot_error(game, names[seat], cause, answer) from cause
