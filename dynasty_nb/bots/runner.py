"""Lets bots play a game out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..engine.errors import DynastyError, error, is_rules_fault, reason_of
from ..engine.fastpath.unchecked_view import Glance
from ..engine.game import Game
from ..engine.moves import Move
from ..engine.view import View
from .diagnostics import fault_of, fault_of_answer
from .factory import Bot, Careless, Random
from .steady import Steady, needs_only_a_glance, policy_for

MOVES_PER_TRICK_CAP = 200  # a user's action could ask for targets for ever
NO_ANSWER = object()


def bot_failure(game: Game, name: str, cause: BaseException, answer: object = NO_ANSWER) -> DynastyError:
    """The error to report when a bot has raised `cause`, or has given an `answer` that was refused with it."""
    view = game.view(game.to_move or 0)
    fault = fault_of(cause) if answer is NO_ANSWER else fault_of_answer(answer, view, cause)
    details = "\n".join(fault.details(view))
    return error("bot_failed", name=name, seed=game.seed, reason=reason_of(cause), details=details, fault=fault)


def _at_a_glance(bot: Bot, glance: Glance) -> Callable[[View], Move | str] | None:
    """How one of our own bots chooses, if it can do without a view of its own."""
    if type(bot) is Steady:
        return policy_for(glance).best if needs_only_a_glance(glance) else None
    is_quick = type(bot) is Random or (type(bot) is Careless and _at_a_glance(bot.bot, glance))
    return bot.choose if is_quick else None


def play_out(
    game: Game,
    bots: Sequence[Bot],
    names: Sequence[str],
    max_tricks: int,
    before_move: Callable[[int], object] | None = None,
) -> None:
    """Lets each seat's bot move until the game ends or `max_tricks` are won. A failing bot is reported by its name."""
    glance = Glance(game)
    quick = [_at_a_glance(bot, glance) for bot in bots]  # making a view for each move would take a fifth of the time
    choosers = [choose for choose in quick if choose]
    if len(choosers) == len(bots) and needs_only_a_glance(glance) and not before_move:
        glance.play_out(choosers, max_tricks)
        return
    for _ in range(max_tricks * MOVES_PER_TRICK_CAP):
        seat = glance.seat = game.to_move
        if seat is None or (game.tricks >= max_tricks and game.phase != "target"):
            return
        if before_move:
            before_move(seat)
        answer: Any = NO_ANSWER
        try:
            answer = choose(glance) if (choose := quick[seat]) else bots[seat].choose(game.view(seat))
            game.play(answer)
        except Exception as cause:
            if is_rules_fault(cause):
                raise  # a rule's fault, not the bot's
            raise bot_failure(game, names[seat], cause, answer) from cause
