"""The course of play: start cities, cards, the auction, the winner's action, the next trick.

Each `STEPS[phase](state, move)` takes a legal move and leaves the state at the next decision, with its legal moves.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .errors import error
from .events import BANK
from .moves import PASS, Card, Move, auction_move, raised, target_move
from .state import Question, Snapshot, State
from .table import Asking, Ended, Table


def price(state: State, seat: int, points: int) -> int:
    cost = points * state.setup.rules.raise_price
    if points and state.setup.priced_by_hooks:
        table, state.ran_users_code = Table(state.copy(), "raise"), True
        for extra in state.setup.hooks["price"]:
            cost = table._call(extra, seat, points, cost)
            if table._state.log is not state.log:
                raise extra.failure(error("price_changes_game"))
    return cost


def offer_start(state: State, seat: int) -> None:
    state.to_move = seat
    state.legal = tuple([target_move(city) for city in state.setup.provinces if city not in state.owners])


def pick_start(state: State, move: Move) -> None:
    seat = state.to_move
    state.log = (state.log, "move", "start", seat, None, 0, move)
    state.set_owner(str(move), seat)
    if seat + 1 < state.players:
        offer_start(state, seat + 1)
    else:
        begin(state, 0)


def begin(state: State, leader: int) -> None:
    """Set-up is done: runs the rules that hook into it, and opens the first trick."""
    for extra in state.setup.hooks["setup"]:
        Table(state, extra.id)._call(extra)
    open_trick(state, leader)


def open_trick(state: State, leader: int) -> None:
    if not state.hands[leader]:
        setup = state.setup
        state.hands = list(state.chance.deal(state.dealt, setup.deck, state.players, setup.rules.hand_size))
        state.dealt += 1
        state.log = (state.log, "deal", "deal", None, None, len(state.hands[0]), None)
    state.phase, state.leader, state.trick = "bid", leader, ()
    offer_cards(state, leader)


def offer_cards(state: State, seat: int) -> None:
    setup, hand = state.setup, state.hands[seat]
    state.to_move = seat
    if setup.unusual_hands:
        state.legal = _every_bid(state, seat)
        return
    coins = state.coins[seat]
    bids = setup.every_raise if coins >= setup.dearest_raise else setup.bids[coins // setup.rules.raise_price]
    legal: tuple[Card, ...] = ()
    if state.trick:
        colour = state.trick[0].colour
        for card in hand:
            if card.colour == colour:
                legal += bids[card]
    else:
        for card in hand:
            legal += bids[card]
    state.legal = legal or hand


def _every_bid(state: State, seat: int) -> tuple[Card, ...]:
    """The general case of `offer_cards`: free discards, twin cards, prices set by a hook."""
    setup, hand = state.setup, dict.fromkeys(state.hands[seat])
    colour = state.trick[0].colour if state.trick else None
    counted = [card for card in hand if colour is None or card.colour == colour]
    affordable = [price(state, seat, points) <= state.coins[seat] for points in range(setup.most_points + 1)]
    bids = [bid for card in counted for bid in setup.every_raise[card] if affordable[bid.points]]
    if not counted or not setup.rules.follow_colour:
        bids += [card for card in hand if card not in counted]
    return tuple(bids)


def play_card(state: State, bid: Card) -> None:
    seat, trick = state.to_move, state.trick
    hand = state.hands[seat]
    at = hand.index(bid.card)
    state.hands[seat] = hand[:at] + hand[at + 1 :]
    state.log = (state.log, "move", "follow" if trick else "lead", seat, None, 0, bid)
    if bid.points and state.setup.pay_at_once:
        _charge(state, seat, bid.points)
    trick += (bid,)
    state.trick = trick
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
    state.log = (state.log, "pay", "raise", seat, BANK, cost, None)


def auction_price(state: State, seat: int, points: int) -> int:
    """What the seat must hold to add `points`: under winner-pays, its earlier pledges count too."""
    pledged = 0 if state.setup.pay_at_once else state.trick[(seat - state.leader) % state.players].points
    return price(state, seat, pledged + points)


def auction_gap(state: State, seat: int) -> int:
    """How far the seat's total is behind the best rival's; negative when it is alone in the lead."""
    trick, place = state.trick, (seat - state.leader) % state.players
    rivals = [bid.total for at, bid in enumerate(trick) if at != place and bid.colour == trick[0].colour]
    return max(rivals, default=-1) - trick[place].total


def _offer_raises(state: State, first: int) -> None:
    for turn in range(first, first + state.players):
        seat = turn % state.players
        bid = state.trick[(seat - state.leader) % state.players]
        if bid.colour != state.trick[0].colour or seat in state.passed or (gap := auction_gap(state, seat)) < 0:
            continue
        steps = range(max(1, gap), state.setup.rules.max_value - bid.total + 1)
        moves = [auction_move(k) for k in steps if auction_price(state, seat, k) <= state.coins[seat]]
        if moves:
            state.phase, state.to_move, state.legal = "raise", seat, (*moves, PASS)
            return
    _settle(state)


def answer_auction(state: State, move: Move) -> None:
    seat = state.to_move
    state.log = (state.log, "move", "raise", seat, None, move.points, move)
    if move.points:
        if state.setup.pay_at_once:
            _charge(state, seat, move.points)
        at = (seat - state.leader) % state.players
        state.trick = (*state.trick[:at], raised(state.trick[at], move.points), *state.trick[at + 1 :])
    else:
        state.passed += (seat,)
    _offer_raises(state, seat + 1)


def _roll_off(state: State, tied: list[int]) -> int:
    while len(tied) > 1:
        rolling, highest = tied, 0
        for seat in rolling:
            face = state.roll(seat, "tie")
            if face > highest:
                highest, tied = face, [seat]
            elif face == highest:
                tied.append(seat)
    return tied[0]


def _settle(state: State) -> None:
    trick, leader, players, setup = state.trick, state.leader, state.players, state.setup
    colour, best, seat = trick[0].colour, -1, leader
    tied: list[int] = []
    for bid in trick:
        if bid.colour == colour and bid.total >= best:
            if bid.total > best:
                best, tied = bid.total, [seat % players]
            else:
                tied.append(seat % players)
        seat += 1
    winner = tied[0] if len(tied) == 1 else _roll_off(state, tied)
    winning = trick[(winner - leader) % players]
    action = trick[0].action if setup.rules.action_from == "lead" else winning.action
    state.tricks += 1
    state.log = (state.log, "trick", "trick", winner, leader, best, (action, trick))
    if winning.points and not setup.pay_at_once:
        _charge(state, winner, winning.points)
    if carry_out(state, winner, action, state.snapshot(), ()):
        open_trick(state, winner)


def carry_out(state: State, winner: int, action: str, before: Snapshot, answers: tuple[Move, ...]) -> bool:
    """Runs an action. False if it stopped to ask for a target, or ended the game."""
    table, rolled = Table(state, action, answers), state.rolled
    state.phase, state.to_move, state.question = "target", winner, None
    try:
        state.setup.actions[action](table, winner)
        for extra in state.setup.hooks["trick"]:
            table._call(extra, winner)
    except Asking as asking:
        state.to_move, state.legal, rule, kind = asking.args
        state.question = Question(rule, kind, winner, action, before, answers, state.chance.dice[rolled : state.rolled])
        return False
    except Ended:
        state.phase, state.legal, state.trick = "over", (), ()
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
