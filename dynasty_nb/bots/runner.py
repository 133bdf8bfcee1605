"""Lets bots play a game out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..engine import DynastyError, Game, Move, View, error
from ..engine.errors import describe_cause, is_extra_failure
from ..engine.fastpath.log_reader import get_last_move
from ..engine.fastpath.unchecked_view import UncheckedView, get_legal_moves, is_rule_asking
from ..engine.state_reader import Question
from ..text.user_errors import diagnose_answer, diagnose_exception
from .beginners.bot import Beginner
from .factory import Bot, Careless, Random
from .steady import Steady, get_policy
from .strong import Strong
from .styles import StyleBot
from .trials import seat_of

MAX_MOVES_PER_TRICK = 200  # a user's action could ask for targets for ever
NO_ANSWER = object()
Chooser = Callable[[View], Move | str]


class AnswerRecord(NamedTuple):
    """A bot's answer to a question of a user's rule.

    It `is_guess` if the bot plays at random, or is one of ours and found no difference between the answers. For a
    user's bot that is not known, and it is None.
    """

    question: Question
    move: Move
    is_guess: bool | None


def make_bot_error(game: Game, name: str, cause: BaseException, answer: object = NO_ANSWER) -> DynastyError:
    """The error to report when a bot has raised `cause`, or has given an `answer` that was refused with it."""
    view = game.public_view() if game.to_move is None else game.view(game.to_move)
    fault = diagnose_exception(cause) if answer is NO_ANSWER else diagnose_answer(answer, view, cause)
    details = "\n".join(fault.detail_lines(view))
    return error("bot_failed", name=name, seed=game.seed, reason=describe_cause(cause), details=details, fault=fault)


def _find_fast_chooser(bot: Bot, view: UncheckedView) -> Chooser | None:
    """How one of our own bots chooses from an `UncheckedView`. None for a bot that needs a real view."""
    if type(bot) is Steady:
        return get_policy(view).best_move
    is_quick = type(bot) is Random or (type(bot) is Careless and _find_fast_chooser(bot.bot, view))
    return bot.choose if is_quick else None


def _announce(choose: Chooser, before_move: Callable[[int], object]) -> Chooser:
    def announce_and_choose(view: View) -> Move | str:
        before_move(seat_of(view))
        return choose(view)

    return announce_and_choose


def _answer_question(bot: Bot, view: View) -> tuple[Move | str, bool | None]:
    """The bot's answer, and whether it is a guess."""
    if type(bot) in (Steady, Beginner):
        answers = get_policy(view).evaluate_answers(view)
        return answers.best, answers.is_guess
    if type(bot) in (Strong, Careless, StyleBot):
        return bot.choose(view), get_policy(view).evaluate_answers(view).is_guess
    return bot.choose(view), True if type(bot) is Random else None


def play_game(
    game: Game,
    bots: Sequence[Bot],
    names: Sequence[str],
    max_tricks: int,
    before_move: Callable[[int], object] | None = None,
    answers: list[AnswerRecord] | None = None,
) -> None:
    """Lets each seat's bot move until the game ends or `max_tricks` are won. A failing bot is reported by its name.

    Each answer to a user's question that left a choice is added to `answers`.
    """
    view = UncheckedView(game)
    quick = [_find_fast_chooser(bot, view) for bot in bots]
    choosers = [_announce(choose, before_move) if before_move else choose for choose in quick if choose]
    is_all_ours = len(choosers) == len(bots) and all(extra.is_from_shelf for extra in game.rules.extras)
    for _ in range(max_tricks * MAX_MOVES_PER_TRICK):
        if is_all_ours:
            view.play_out(choosers, max_tricks)
        seat = game.to_move
        if seat is None or (game.tricks >= max_tricks and game.phase != "target"):
            return
        if before_move:
            before_move(seat)
        answer: Any = NO_ANSWER
        try:
            if answers is not None and is_rule_asking(view) and len(get_legal_moves(view)) > 1:
                question = game.question
                assert question is not None
                answer, is_guess = _answer_question(bots[seat], game.view(seat))
                game.play(answer)
                answers.append(AnswerRecord(question, get_last_move(game), is_guess))
                continue
            answer = choose(view.for_seat(seat)) if (choose := quick[seat]) else bots[seat].choose(game.view(seat))
            game.play(answer)
        except Exception as cause:
            if is_extra_failure(cause):
                raise  # a rule's fault, not the bot's
            raise make_bot_error(game, names[seat], cause, answer) from cause
