"""The phases: start cities, cards, the auction, the winner's action, the next trick.

Each `STEPS[phase](state, move)` takes a legal move and leaves the state at the next decision, with its legal moves.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from .cards.actions import perform
from .cards.table import Asking, Ended, Table
from .events import BANK, card_event
from .moves import PASS, Card, Move, auction_move, make_play, raised, target_move
from .state import Question, Snapshot, State
from .tricks import (
    action_at_stake,
    auction_price,
    auction_raises,
    bids,
    leading,
    place_in_trick,
    price,
    roll_off,
    strength,
    tuned_bids,
)


def offer_start(state: State, seat: int) -> None:
    state.to_move = seat
    state.legal = tuple([target_move(city) for city in state.setup.provinces if city not in state.owners])


def pick_start(state: State, move: Move) -> None:
    seat = state.to_move
    state.log = (state.log, ("move", "start", seat, None, 0, move))
    state.set_owner(str(move), seat)
    if seat + 1 < state.players:
        offer_start(state, seat + 1)
    else:
        begin(state, 0)


def begin(state: State, leader: int, already_run: Collection[str] = ()) -> None:
    """Set-up is done: runs the rules that hook into it, less those `already_run`, and opens the first trick."""
    for extra in state.setup.hooks["setup"]:
        if extra.id not in already_run:
            Table(state, extra.id, perform)._call(extra)
    open_trick(state, leader)


def open_trick(state: State, leader: int) -> None:
    if not state.hands[leader]:
        setup = state.setup
        state.hands = list(state.chance.deal(state.dealt, setup.deck, state.players, setup.rules.hand_size))
        state.dealt += 1
        state.log = (state.log, ("deal", "deal", None, None, len(state.hands[0]), None))
    state.phase, state.leader = "bid", leader
    state.trick = state.plays = ()
    offer_cards(state, leader)


def offer_cards(state: State, seat: int) -> None:
    state.to_move = seat
    state.legal = tuned_bids(state, seat) if state.setup.usual_bids else bids(state, seat)


def play_card(state: State, bid: Card) -> None:
    seat, trick = state.to_move, state.trick
    hand = state.hands[seat]
    at = hand.index(bid.card)
    state.hands[seat] = hand[:at] + hand[at + 1 :]
    state.trick = trick = (*trick, bid)
    event = card_event("move", "follow" if state.plays else "lead", seat, bid, strength(trick[0], bid))
    state.log = (state.log, event)
    state.plays += event.plays
    if bid.points and state.setup.pay_at_once:
        _charge(state, seat, bid.points)
    if len(trick) < state.players:
        offer_cards(state, (seat + 1) % state.players)
    elif state.setup.auction:
        state.passed = ()
        _offer_raises(state, state.leader)
    else:
        _settle(state)


def _charge(state: State, seat: int, points: int) -> None:
    cost, coins = price(state, seat, points), state.coins
    if cost > coins[seat]:  # a user's price may have risen since the pledge
        cost = coins[seat]
    coins[seat] -= cost
    state.log = (state.log, ("pay", "raise", seat, BANK, cost, None))


def _offer_raises(state: State, first: int) -> None:
    for turn in range(first, first + state.players):
        seat = turn % state.players
        if raises := auction_raises(state, seat):
            moves = [auction_move(k) for k in raises if auction_price(state, seat, k) <= state.coins[seat]]
            if moves:
                state.phase, state.to_move, state.legal = "raise", seat, (*moves, PASS)
                return
    _settle(state)


def answer_auction(state: State, move: Move) -> None:
    seat = state.to_move
    state.log = (state.log, ("move", "raise", seat, None, move.points, move))
    if move.points:
        if state.setup.pay_at_once:
            _charge(state, seat, move.points)
        at, trick, plays = place_in_trick(state, seat), state.trick, state.plays
        bid = raised(trick[at], move.points)
        state.trick = (*trick[:at], bid, *trick[at + 1 :])
        state.plays = (*plays[:at], make_play(seat, bid, strength(trick[0], bid)), *plays[at + 1 :])
    else:
        state.passed += (seat,)
    _offer_raises(state, seat + 1)


def _settle(state: State) -> None:
    best = leading(state.plays)
    winning = best[0]
    if len(best) > 1:
        winning = state.plays[place_in_trick(state, roll_off(state, [play.seat for play in best]))]
    winner, action = winning.seat, action_at_stake(state, winning.card)
    state.tricks += 1
    won = ("trick", "trick", winner, state.leader, winning.strength, (action, state.trick), state.plays)
    state.log = (state.log, won)
    if winning.points and not state.setup.pay_at_once:
        _charge(state, winner, winning.points)
    if carry_out(state, winner, action, state.snapshot(), ()):
        open_trick(state, winner)


def carry_out(state: State, winner: int, action: str, before: Snapshot, answers: tuple[Move, ...]) -> bool:
    """Runs an action. False if it stopped to ask for a target, or ended the game."""
    table, rolled = Table(state, action, perform, answers), state.rolled
    state.phase, state.to_move, state.question = "target", winner, None
    try:
        perform(table, action, winner)
        for extra in state.setup.hooks["trick"]:
            table._call(extra, winner)
    except Asking as asking:
        state.to_move, state.legal, rule, kind = asking.args
        state.question = Question(rule, kind, winner, action, before, answers, state.chance.dice[rolled : state.rolled])
        return False
    except Ended:
        state.phase = "over"
        state.legal = state.trick = state.plays = ()
        return False
    return True


def resume_action(state: State, move: Move) -> bool:
    question = state.question
    assert question is not None
    state.restore(question.before)
    return carry_out(state, question.winner, question.action, question.before, (*question.answers, move))


def pick_target(state: State, move: Move) -> None:
    assert state.question is not None
    winner = state.question.winner
    if resume_action(state, move):
        open_trick(state, winner)


STEPS: dict[str, Callable[[State, Any], None]] = {
    "start": pick_start,
    "bid": play_card,
    "raise": answer_auction,
    "target": pick_target,
}
