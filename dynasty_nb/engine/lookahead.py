"""Looking ahead from a view, for bots and the coach. Hidden cards and dice are imagined, so nothing real shows.

>>> view = Game(3, setup=Position(owners={"tver": 0})).view(0)
>>> bots.lookahead.try_action(view, 0, "gift").coins
(340, 280, 280)
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from . import tricks
from .cards.actions import action_ids
from .chance import Seed, as_seed
from .errors import DynastyError, brief, checked_choice, checked_list, checked_number, checked_type, error
from .events import Event, Log, unroll
from .flow import STEPS, carry_out, resume_action
from .moves import Card, Move, find_card
from .options import understand
from .state import State
from .view import View, _Knowledge, with_imagined_chance

__all__ = ["imagine", "strengths_against", "try_action", "try_target"]
MOST_DECISIONS = 400  # a user's action may ask again and again


class Trial(View):
    """An imagined course of the game. It is a view for whoever is to move: `seat` follows the turn.

    `names` are the players'.
    """

    __slots__ = ("_first_log", "_first_roll")

    def __init__(self, state: State, names: tuple[str, ...], first_log: Log, first_roll: int) -> None:
        self._state, self.seat, self.names = state, state.to_move, names
        self._first_log, self._first_roll = first_log, first_roll

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        """How many cards each seat holds."""
        return tuple(map(len, self._state.hands))

    def _knowledge(self) -> _Knowledge:
        return self._worked_out()

    @property
    def new_events(self) -> list[Event]:
        """What has happened in the trial."""
        return unroll(self._state.log, self._first_log)

    @property
    def used_dice(self) -> bool:
        """Whether a die was rolled in the trial, so that other dice might give another outcome."""
        return self._state.rolled != self._first_roll

    def play_out(self, move: Move | str, choose: Callable[[View], Move | str], tricks: int = 8) -> tuple[Trial, int]:
        """Plays the move in a copy, and lets `choose` play for everyone to the end of the hand, or for `tricks` tricks.

        Forced moves play themselves. Returns where that led, and how many decisions it took. A user's rule that fails
        stops the line where it is: the fault is reported when the rule is really played.

        >>> view = Game(2, setup=Position(hands=[["yellow 1 treasure"], ["red 1 time"]])).view(0)
        >>> end, decisions = bots.lookahead.imagine(view).play_out("yellow 1 treasure", bots.make("steady").choose)
        >>> end.tricks
        1
        """
        if not callable(choose):
            raise error("wrong_type", place="choose", value=brief(choose), example='bots.make("steady").choose')
        state, decisions = self._state.copy(), 0
        line = Trial(state, self.names, self._first_log, self._first_roll)
        last_deal = state.dealt + (state.phase == "start")
        last_trick = state.tricks + checked_number(tricks, "tricks", 1)
        known = understand(state, move)
        while True:
            decisions += 1
            try:
                STEPS[state.phase](state, known)
            except DynastyError:
                return line, decisions
            line.seat, legal = state.to_move, state.legal
            if not legal or decisions >= MOST_DECISIONS:
                return line, decisions
            if not state.trick and (state.dealt > last_deal or state.tricks >= last_trick):
                return line, decisions
            if len(legal) == 1:
                known = legal[0]
            elif type(move := choose(line)) is Card and move in legal:
                known = move
            else:
                known = understand(state, move)


def _state_of(view: View) -> State:
    return checked_type(view, "view", View, "game.view(0)")._state


def _checked_dice(dice: Sequence[int]) -> tuple[int, ...]:
    faces = dice if type(dice) is tuple else tuple(checked_list(dice, "dice"))
    for face in faces:
        if type(face) is not int or not 1 <= face <= 6:
            return tuple(checked_number(face, "dice", 1, 6) for face in faces)
    return faces


def imagine(view: View, seed: Seed | None = 0) -> Trial:
    """The view's position with hidden cards and dice drawn as in `view.sample(seed)`, ready to be played out."""
    state = _state_of(view)
    return Trial(view._sample_state(as_seed(seed)), view.names, state.log, state.rolled)


def try_action(view: View, winner: int, action: str, dice: Sequence[int] = ()) -> Trial:
    """What follows if `winner` carries out an action now, up to its end or its first `question`.

    `dice` are the first rolls. No further trick is opened, so unless the game ends, the phase is "target".
    """
    state = _state_of(view)
    checked_choice(action, "action", action_ids(state.setup))
    if state.phase == "over":
        raise error("game_over")
    faces = _checked_dice(dice)
    trial = with_imagined_chance(state, f"trial{faces}", faces, resuming=False)
    if carry_out(trial, view._seat(winner), action, trial.snapshot(), ()):
        trial.legal = ()
    return Trial(trial, view.names, state.log, state.rolled)


def try_target(view: View, move: Move | str, dice: Sequence[int] = ()) -> Trial:
    """What follows from an answer to the open question, up to the end of the action or its next `question`.

    Its `new_events` are those of the whole action.
    """
    state = _state_of(view)
    if state.question is None:
        raise error("no_question")
    faces = _checked_dice(dice)
    trial = with_imagined_chance(state, f"trial{faces}", faces)
    if resume_action(trial, understand(state, move)):
        trial.legal = ()
    log, *_ = state.question.before
    return Trial(trial, view.names, log, state.rolled)


def strengths_against(view: View, led: Card | str) -> list[int]:
    """The unraised strength of each card of the deck that would count in a trick led with this card."""
    setup = _state_of(view).setup
    card = find_card(led, setup.deck, setup.own, may_raise=True)
    return [power for other in setup.deck if (power := tricks.strength(card, other)) is not None]
