"""Finds the bid that `bots.policy.Policy.score_bids` scores highest, without scoring every bid.

It is for games that `has_fixed_bids` and have no `roll` rule, whose odds of a tie could change. What depends only on
a card and the cards on the table is worked out once, and raises that cannot pay for themselves are skipped.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from functools import lru_cache
from math import inf
from typing import Protocol

from .. import tricks
from ..moves import Card, Move
from ..options import Option, trick_options
from ..view import View
from .board_snapshot import BoardSnapshot

# These are plain tuples, which unpack faster than named ones.
# A bid, its price, its chance to win the trick, its expected cost, and a tiny penalty for its points:
BidEstimate = tuple[Card, int, float, float, float]
# A card's chance unraised, the least value at stake for which some raise pays, and the raises that may win:
_Raises = tuple[float, float, tuple[BidEstimate, ...]]
# The action that a card may win, the penalty for using the card up, and its raises at a low and at a high stake:
_CardEstimate = tuple[str | None, float, tuple[_Raises, _Raises]]


def _summarize_raises(unraised: BidEstimate, *raises: BidEstimate) -> _Raises:
    base_chance = unraised[2]
    may_win = tuple(estimate for estimate in raises if estimate[2])
    if any(chance < base_chance for _, _, chance, _, _ in may_win):  # it could pay in a trick that is better lost
        return base_chance, -inf, may_win
    break_even = [cost / (chance - base_chance) for _, _, chance, cost, _ in may_win if chance > base_chance]
    return base_chance, min(break_even, default=inf), may_win


@lru_cache(maxsize=1 << 14)
def _describe_trick(colour: str, strengths: tricks.Strengths, to_come: int, hand_size: int) -> tuple[str, int]:
    """A key for all that a card's estimate depends on, and the place of the last of the best cards so far."""
    key = f"{colour} {tricks.best_strength(strengths)} {to_come} {hand_size if to_come else min(hand_size, 2)}"
    return sys.intern(key), tricks.strongest_places(strengths)[-1]  # a string caches its hash, and a tuple does not


class RuleStakes(Protocol):
    """What users' rules do to the value of a trick."""

    def find_changed_actions(self, view: View, seat: int, rival: int) -> Container[str]:
        """The actions whose value may differ from the formula's."""

    def make_stake_evaluator(self, view: View, seat: int, rival: int) -> Callable[[str, Card], tuple[float, float]]:
        """Gives what the seat gains if it wins an action with a card, and what it loses if the rival wins."""


def can_search_bids(view: View) -> bool:
    """Whether a `BidSearch` suits the game's rules."""
    config = view._state.config
    return config.has_fixed_bids and not config.hooks["roll"]


class BidSearch:
    """The arguments are the policy's own.

    An action's value is reused until the board changes, except for the `tried_actions`: a trial may depend on anything.
    `special_move` is asked first if the move is not a bid, or if the time token has reached `endgame_from`.
    The actions that users' rules change are valued by `rule_stakes`.
    """

    def __init__(
        self,
        initial_view: View,
        estimate_bid: Callable[[View, Option, int, int, bool], BidEstimate],
        spending_penalty: Callable[[View, Option, int], float],
        action_values: Mapping[str, Callable[[View | BoardSnapshot, int], float]],
        high_stake: float,
        tried_actions: Container[str],
        special_move: Callable[[View], Move | None],
        endgame_from: int,
        rule_stakes: RuleStakes | None = None,
    ) -> None:
        self._estimate_bid = estimate_bid
        self._spending_penalty = spending_penalty
        self._action_values = action_values
        self._high_stake = high_stake
        self._tried_actions = tried_actions
        self._special_move = special_move
        self._endgame_from = endgame_from
        self._is_stake_led = initial_view.rules.action_from == "lead"
        self._rule_stakes = rule_stakes
        hooks = initial_view._state.config.hooks
        self._has_trumps = bool(hooks["strength"])
        self._has_card_rules = bool(hooks["cards"])
        self._card_estimates: dict[object, dict[Card, _CardEstimate]] = defaultdict(dict)
        # The last board, and each action's value to each seat on it. One tuple, so that threads see a matching pair.
        self._board_cache: tuple[object, BoardSnapshot, dict[str, list[float | None]]]
        self._board_cache = None, BoardSnapshot(initial_view._state), {}

    def best_move(self, view: View) -> Move:
        """For the view of the seat to move."""
        state = view._state
        if len(state.legal) == 1:
            return state.legal[0]
        may_be_special = state.phase != "bid" or state.time >= self._endgame_from
        if may_be_special and (move := self._special_move(view)) is not None:
            return move
        seat = state.to_move
        players = state.players
        cards = state.hands[seat]
        hand_size = len(cards)
        to_come = players - 1
        key: object
        if state.trick:
            led = state.trick[0]
            cards = state.legal  # type: ignore[assignment]
            best = cards[0]
            if best.colour != led.colour and not self._has_trumps:  # cards that count come first, so all are discards
                for card in cards:  # `min` takes several times as long
                    if card.value < best.value:
                        best = card
                return best
            to_come -= len(state.trick)
            key, place = _describe_trick(led.colour, state.strengths, to_come, hand_size)
            led_stake = led.action if self._is_stake_led else None
            rival = (state.leader + place) % players
        else:
            if self._has_card_rules:
                cards = state.legal  # type: ignore[assignment]
            key = hand_size
            led_stake = None
            rival = (seat + 1) % players
        if self._has_trumps and not state.config.hooks["strength"]:  # the view comes from `lookahead.without`
            key = (key, "plain")
        estimates = self._card_estimates[key]
        top = -inf
        valued_action = None
        values = None
        evaluate_stake = None
        at_stake = 0.0
        given_up = 0.0
        gain: float | None
        loss: float | None
        is_high_stake = False
        for card in cards:
            if card.points:
                continue
            try:
                action, penalty, raises_by_stake = estimates[card]
            except KeyError:
                estimates[card] = self._estimate_card(view, card, hand_size, to_come)
                action, penalty, raises_by_stake = estimates[card]
            if not action:
                if penalty > top:
                    best = card
                    top = penalty
                continue
            if (action := led_stake or action) is not valued_action:
                if values is None:
                    board_key = (state.time, state.yarlyk, state.realms, state.markers, state.battles)
                    last_key, board, values = self._board_cache
                    if board_key != last_key:
                        board = BoardSnapshot(state)
                        values = {}
                        self._board_cache = board_key, board, values
                    if by_rules := self._rule_stakes:
                        changed = by_rules.find_changed_actions(view, seat, rival)
                if by_rules and action in changed:
                    evaluate_stake = evaluate_stake or by_rules.make_stake_evaluator(view, seat, rival)
                    gain, loss = evaluate_stake(action, card)
                else:
                    position = view if action in self._tried_actions else board
                    known = values.get(action)
                    if known is None or position is view:
                        known = [None] * players
                        values[action] = known
                    if (gain := known[seat]) is None:
                        known[seat] = (gain := self._action_values[action](position, seat))
                    if (loss := known[rival]) is None:
                        known[rival] = (loss := self._action_values[action](position, rival))
                    loss = loss / (players - 1)
                valued_action = action
                at_stake = gain + loss
                given_up = 0.0 if state.trick else loss
                is_high_stake = loss * players > self._high_stake
            chance, break_even, raises = raises_by_stake[is_high_stake]
            if (score := penalty + (chance * at_stake - given_up)) > top:
                best = card
                top = score
            if at_stake > break_even:
                for bid, price, chance, cost, tiebreak in raises:
                    if price > state.coins[seat]:
                        break
                    if (score := penalty + (chance * at_stake - given_up) - cost - tiebreak) > top:
                        best = bid
                        top = score
        return best

    def _estimate_card(self, view: View, card: Card, hand_size: int, to_come: int) -> _CardEstimate:
        state = view._state
        counts = tricks.current_strength(state, state.to_move, card) is not None
        options = trick_options(state, state.config.all_bids[card] if counts else (card,))  # even if it cannot pay
        low, high = (
            _summarize_raises(*(self._estimate_bid(view, option, hand_size, to_come, is_high) for option in options))
            for is_high in (False, True)
        )
        action = options[0].stake if any(option.chance for option in options) else None
        return action, self._spending_penalty(view, options[0], hand_size), (low, high)
