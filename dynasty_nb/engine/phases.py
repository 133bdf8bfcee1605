"""The phases: start cities, cards, the auction, the winner's action, the next trick.

Each `STEPS[phase](state, move)` takes a legal move and leaves the state at the next decision, with its legal moves.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from .actions.builtin import BUILT_IN, NEVER_ASK, perform
from .actions.interrupts import Asking, Ended
from .actions.table import Table
from .errors import error
from .events import BANK, unroll
from .moves import PASS, Card, Move, auction_move, raised, target_move
from .state import Question, Snapshot, State
from .tricks import (
    Bids,
    action_at_stake,
    auction_price,
    auction_raises,
    bids,
    place_in_trick,
    price,
    roll_off,
    strength_now,
    strongest,
    tuned_bids,
)

# These may ask, and so are run as actions are: the `deal` rules, and for trials, taking a city that follows the mark.
DEALING, TAKING = "<deal>", "<take>"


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


def begin(state: State, leader: int, already_run: Collection[str] = ()) -> None:
    """Set-up is done: runs the rules that hook into it, less those `already_run`, and opens the first trick."""
    for extra in state.setup.hooks["setup"]:
        if extra.id not in already_run:
            Table(state, extra.id, perform)._call(extra)
    open_trick(state, leader)


def open_trick(state: State, leader: int) -> None:
    if not all(state.hands):  # users' rules may have left some hands longer than others
        setup = state.setup
        state.hands = list(state.chance.deal(state.dealt, setup.deck, state.players, setup.rules.hand_size))
        state.dealt += 1
        state.log = (state.log, "deal", "deal", None, None, len(state.hands[0]), None)
        if state.clues:
            state.clues = state.clues._replace(turns=())
        if setup.hooks["deal"]:
            state.leader, state.trick, state.strengths = leader, (), ()
            if not carry_out(state, leader, DEALING, state.snapshot(), ()):
                return
    state.phase, state.leader, state.to_move = "bid", leader, leader
    state.trick = state.strengths = ()
    state.legal = tuned_bids(state, leader) if state.setup.usual_bids else bids(state, leader)


def offer_cards(state: State, seat: int) -> None:
    state.to_move = seat
    state.legal = tuned_bids(state, seat) if state.setup.usual_bids else bids(state, seat)


def play_card(state: State, bid: Card) -> None:
    seat, trick, setup = state.to_move, state.trick, state.setup
    if setup.usual_bids:  # this is `strength`, without the call
        counts_for: float | None = bid.total if not trick or bid.colour == trick[0].colour else None
    else:
        offered = state.legal if isinstance(state.legal, Bids) else bids(state, seat)
        counts_for = offered.strengths[offered.index(bid)]
        if setup.hooks["cards"]:
            state.note_turn()
    hand = [*state.hands[seat]]
    hand.remove(bid.card)
    state.hands[seat] = tuple(hand)
    state.trick = laid = trick + (bid,)  # noqa: RUF005 (twice as quick as unpacking)
    state.strengths += (counts_for,)
    state.log = (state.log, "move", "follow" if trick else "lead", seat, None, 0, bid, counts_for)
    if bid.points and setup.pay_at_once:
        charge(state, seat, bid.points)
    if len(laid) < state.players:
        state.to_move = seat = (seat + 1) % state.players
        state.legal = tuned_bids(state, seat) if setup.usual_bids else bids(state, seat)
    elif setup.auction:
        state.passed = ()
        _offer_raises(state, state.leader)
    else:
        _settle(state)


def charge(state: State, seat: int, points: int) -> None:
    cost, coins = price(state, seat, points), state.coins
    if cost > coins[seat]:  # a user's price may have risen since the pledge
        cost = coins[seat]
    coins[seat] -= cost
    state.log = (state.log, "pay", "raise", seat, BANK, cost, None)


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
    state.log = (state.log, "move", "raise", seat, None, move.points, move)
    if move.points:
        at, trick, strengths = place_in_trick(state, seat), state.trick, state.strengths
        bid = raised(trick[at], move.points)
        counts_for = strength_now(state, seat, bid)
        if state.setup.pay_at_once:
            charge(state, seat, move.points)
        state.trick = (*trick[:at], bid, *trick[at + 1 :])
        state.strengths = (*strengths[:at], counts_for, *strengths[at + 1 :])
    else:
        state.passed += (seat,)
    _offer_raises(state, seat + 1)


def _settle(state: State) -> None:
    trick, leader, strengths = state.trick, state.leader, state.strengths
    best = strongest(strengths)
    place = best[0] if len(best) == 1 else roll_off(state, best)
    winner, winning = (leader + place) % state.players, trick[place]
    action = action_at_stake(state, winner, winning)
    state.tricks += 1
    won = (state.log, "trick", "trick", winner, leader, strengths[place] or 0, (action, trick))
    state.log = won + strengths
    if winning.points and not state.setup.pay_at_once:
        charge(state, winner, winning.points)
    before = () if action in NEVER_ASK and not state.setup.hooks_into_actions else state.snapshot()
    if carry_out(state, winner, action, before, ()):
        open_trick(state, winner)


def carry_out(state: State, winner: int, action: str, before: Snapshot, answers: tuple[Move, ...]) -> bool:
    """Runs an action. False if it stopped to ask for a target, or ended the game."""
    table, rolled = Table(state, action, perform, answers), state.rolled
    state.phase, state.to_move, state.question = "target", winner, None
    try:
        if action in BUILT_IN and not state.setup.hooks_into_actions:  # as below, but sooner
            BUILT_IN[action](table, winner)
        elif action == DEALING:
            _run_deal_rules(state, table)
        elif action.startswith(TAKING):
            table._rule = "key"
            table.take(winner, action.removeprefix(TAKING))
        else:
            perform(table, action, winner)
            for extra in state.setup.hooks["trick"]:
                table._call(extra, winner)
    except Asking as asking:
        state.to_move, state.legal, rule, kind = asking.args
        if cards := table._cards_before:  # views share the question, so it has the answers as the log has them
            answers = tuple(event.detail for event in unroll(state.log, before[0]) if event.kind == "move")
        rolls = state.chance.dice[rolled : state.rolled]
        state.question = Question(rule, kind, winner, action, before, answers, rolls, cards)
        return False
    except Ended:
        state.phase = "over"
        state.legal = state.trick = state.strengths = ()
        return False
    return True


def _run_deal_rules(state: State, table: Table) -> None:
    for extra in state.setup.hooks["deal"]:
        table._call(extra)
        if not all(state.hands):
            raise extra.failure(error("hand_emptied"))


def run_again(state: State, question: Question, answers: tuple[Move, ...]) -> bool:
    """Runs the action that asked from its start, with these answers."""
    state.restore(question.before)
    if question.cards and state.clues:
        state.hands = list(question.cards.hands)
        state.clues = state.clues._replace(count_so_far=question.cards.secrets, redraws=question.cards.drawn)
    return carry_out(state, question.winner, question.action, question.before, answers)


def resume_action(state: State, move: Move) -> bool:
    question = state.question
    assert question is not None
    earlier = map(state.clues.revealed, question.answers) if state.clues else question.answers
    return run_again(state, question, (*earlier, move))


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
