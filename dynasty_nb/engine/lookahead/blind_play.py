"""Plays a sampled game on under users' rules, with players who take no notice of those rules.

Such players make the same moves whatever a rule has stored. So two games that differ only in one answer stay in step,
and the difference in their scores is what that answer has brought, with little noise. Where rules change bids, a player
who took notice would do better: with raises at half price, say, it would raise more often. That is estimated at each
move and added up, without the better move being played.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..config import BID_HOOKS
from ..moves import Move
from ..options import Option
from ..phases import PHASE_HANDLERS, offer_cards
from ..view import View
from .trials import ALL_HOOKS, MAX_DECISIONS

SPARE_RAISES = 20  # everyone gets the price of so many points, or the games would part where one seat cannot pay
Chooser = Callable[[View], Move]


class BlindPlayer(NamedTuple):
    """A way to `choose` a move with no users' rules, and to `score` options in coins. Both get a view without hooks."""

    choose: Chooser
    score: Callable[[View, Sequence[Option]], list[float]]


def have_same_rule_state(one: View, other: View) -> bool:
    """Whether users' rules have the same memory, marks and secrets in both."""
    first = one._state
    second = other._state
    try:
        return (first.memory or {}, first.marks, first.secrets) == (second.memory or {}, second.marks, second.secrets)
    except ValueError:  # arrays are neither equal nor unequal
        return False


class BlindGame(View):
    """A copy of a trial that has every hand. It changes as it is played, and is a view for whoever is to move.

    `answer` gets it whenever a user's rule asks a question, and the `player` makes all other moves. `decisions` counts
    the moves played, and `missed_gains` are the coins that each seat could have gained by heeding the rules.
    """

    __slots__ = ("_answer", "_has_bid_hooks", "_player", "decisions", "missed_gains")

    def __init__(self, trial: View, player: BlindPlayer, answer: Chooser) -> None:
        self._state = trial._state.copy()
        self.seat = trial.seat
        self._player = player
        self._answer = answer
        self._has_bid_hooks = any(self._state.config.hooks[hook] for hook in BID_HOOKS)
        self.decisions = 0
        self.missed_gains = [0.0] * self._state.players

    def start_with(self, move: Move) -> None:
        """Answers the open question, finishes the action, and gives everyone spare coins."""
        state = self._state
        self._play(move)
        self.finish_action()
        if state.phase == "bid":
            state.coins = [coins + SPARE_RAISES * state.config.rules.raise_price for coins in state.coins]
            offer_cards(state, state.to_move)

    def finish_action(self) -> None:
        """Plays until no question is open."""
        state = self._state
        last = self.decisions + MAX_DECISIONS
        while state.question and self.decisions < last:
            self._play(self._next_move())

    def finish_hand(self) -> None:
        """Plays until cards are dealt again, or the game ends."""
        state = self._state
        dealt = state.dealt
        last = self.decisions + MAX_DECISIONS
        while state.legal and state.dealt == dealt and self.decisions < last:
            self._play(self._next_move())

    def _play(self, move: Move) -> None:
        state = self._state
        PHASE_HANDLERS[state.phase](state, move)
        self.seat = state.to_move
        self.decisions += 1

    def _next_move(self) -> Move:
        state = self._state
        legal = state.legal
        if len(legal) == 1:
            return legal[0]
        if state.question and state.question.asked:
            return self._answer(self)
        options = self.options() if self._has_bid_hooks and state.phase in ("bid", "raise") else None
        config = state.config
        state.config = config.without_hooks(ALL_HOOKS)
        try:
            move = self._player.choose(self)
            move = move if move in legal else legal[0]
            if options:
                scores = self._player.score(self, options)
                self.missed_gains[state.to_move] += max(scores) - scores[legal.index(move)]
        finally:
            state.config = config
        return move
