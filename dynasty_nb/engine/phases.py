"""The phases of a game: picking start cities, playing cards, the auction, and the winner's action.

`PHASE_HANDLERS[phase](state, move)` plays a legal move, and leaves the state at the next decision with its legal moves.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from .actions.builtin import perform_action
from .actions.interrupts import ChoiceNeeded, GameEnded
from .actions.table import Table, run_extra, set_current_rule
from .dice import break_tie
from .errors import error
from .events import BANK, list_moves
from .fastpath.bids import list_any_bids, list_plain_bids
from .fastpath.simple_actions import SIMPLE_ACTIONS, run_simple_action
from .moves import PASS, Card, Move, Phase, auction_move, raise_card, target_move
from .state import HiddenInfo, PendingAction, Snapshot, State
from .tricks import (
    LegalBids,
    action_at_stake,
    auction_price,
    auction_raises,
    base_strength,
    current_strength,
    leading_seats,
    pass_lead,
    place_in_trick,
    raise_cost,
    strongest_places,
)

# Two steps that are not cards, but go through `run_action` because users' rules may ask questions in them.
DEAL_ACTION = "<deal>"  # runs the `deal` rules
CAPTURE_PREFIX = "<take>"  # followed by a city's id: takes that city, for `lookahead.try_capture`


def offer_start_cities(state: State, seat: int) -> None:
    """Gives the seat the turn, with every free city but the capital as its legal moves."""
    state.to_move = seat
    state.legal = tuple([target_move(city) for city in state.config.start_cities if city not in state.owners])


def pick_start_city(state: State, move: Move) -> None:
    """Gives the city to the seat to move. The next seat then picks, or after the last one, play begins."""
    seat = state.to_move
    state.log = (state.log, "move", "start", seat, None, 0, move)
    state.set_owner(str(move), seat)
    if seat + 1 < state.players:
        offer_start_cities(state, seat + 1)
    else:
        run_setup_rules(state)
        start_trick(state, 0)


def run_setup_rules(state: State, already_run: Collection[str] = ()) -> None:
    """Runs the `setup` rules, except those `already_run`."""
    for extra in state.config.hooks["setup"]:
        if extra.id not in already_run:
            run_extra(Table(state, extra.id, perform_action), extra)


def start_trick(state: State, leader: int) -> None:
    """Clears the table for the `leader`. If a hand is empty it first deals, and a `deal` rule may ask a question."""
    if not all(state.hands):  # users' rules may have left some hands longer than others
        config = state.config
        state.hands = list(state.chance.get_deal(state.dealt, config.deck, state.players, config.rules.hand_size))
        state.dealt += 1
        state.log = (state.log, "deal", "deal", None, None, len(state.hands[0]), None)
        if state.hidden_info and state.hidden_info.turns:
            state.hidden_info = state.hidden_info._replace(turns=())
        if config.hooks["deal"]:
            state.leader = leader
            state.trick = ()
            state.strengths = ()
            if not run_action(state, leader, DEAL_ACTION, state.snapshot(), ()):
                return
    state.phase = "bid"
    state.leader = leader
    state.trick = ()
    state.strengths = ()
    offer_cards(state, leader)


def offer_cards(state: State, seat: int) -> None:
    """Gives the seat the turn, with each card and raise that it may play as its legal moves."""
    state.to_move = seat
    state.legal = list_plain_bids(state, seat) if state.config.has_plain_tricks else list_any_bids(state, seat)


def play_card(state: State, bid: Card) -> None:
    """Moves a card from the hand to the trick. After the last card, starts the auction or settles the trick."""
    seat = state.to_move
    trick = state.trick
    config = state.config
    if config.has_plain_tricks:
        strength = base_strength(trick, bid)
    else:
        offered = state.legal
        if isinstance(offered, LegalBids):
            strength = offered.strengths[offered.index(bid)]
        else:
            strength = current_strength(state, seat, bid)
        if config.hooks["cards"]:
            state.record_turn()
    hand = [*state.hands[seat]]
    hand.remove(bid.card)
    state.hands[seat] = tuple(hand)
    state.trick += (bid,)
    state.strengths += (strength,)
    state.log = (state.log, "move", "follow" if trick else "lead", seat, None, 0, bid, strength)
    if bid.points and config.pays_at_once:
        charge_raise(state, seat, bid.points)
    if len(state.trick) < state.players:
        seat = (seat + 1) % state.players
        state.to_move = seat  # `offer_cards`, without the cost of a call on every move
        state.legal = list_plain_bids(state, seat) if config.has_plain_tricks else list_any_bids(state, seat)
    elif config.has_auction:
        state.passed = ()
        _offer_raises(state, state.leader)
    else:
        _resolve_trick(state)


def charge_raise(state: State, seat: int, points: int) -> None:
    """Makes the seat pay the bank for so many points, or all its coins if it has too few."""
    cost = raise_cost(state, seat, points)
    coins = state.coins
    if cost > coins[seat]:  # a user's price may have risen since the raise was made
        cost = coins[seat]
    coins[seat] -= cost
    state.log = (state.log, "pay", "raise", seat, BANK, cost, None)


def _offer_raises(state: State, first: int) -> None:
    for turn in range(first, first + state.players):
        seat = turn % state.players
        if raises := auction_raises(state, seat):
            moves = [auction_move(k) for k in raises if auction_price(state, seat, k) <= state.coins[seat]]
            if moves:
                state.phase = "raise"
                state.to_move = seat
                state.legal = (*moves, PASS)
                return
    _resolve_trick(state)


def play_auction_move(state: State, move: Move) -> None:
    """Raises the seat's card or records its pass. The next seat that can raise is asked, or the trick is settled."""
    seat = state.to_move
    state.log = (state.log, "move", "raise", seat, None, move.points, move)
    if move.points:
        at = place_in_trick(state, seat)
        trick = state.trick
        strengths = state.strengths
        bid = raise_card(trick[at], move.points)
        strength = current_strength(state, seat, bid)
        if state.config.pays_at_once:
            charge_raise(state, seat, move.points)
        state.trick = (*trick[:at], bid, *trick[at + 1 :])
        state.strengths = (*strengths[:at], strength, *strengths[at + 1 :])
    else:
        state.passed += (seat,)
    _offer_raises(state, seat + 1)


def _resolve_trick(state: State) -> None:
    trick = state.trick
    leader = state.leader
    strengths = state.strengths
    best = strongest_places(strengths)
    if len(best) == 1:
        place = best[0]
        winner = (leader + place) % state.players
    else:
        winner = break_tie(state, leading_seats(strengths, leader, state.players))
        place = place_in_trick(state, winner)
    winning = trick[place]
    action = action_at_stake(state, winner, winning)
    state.tricks += 1
    won = (state.log, "trick", "trick", winner, leader, strengths[place] or 0, (action, trick))
    state.log = won + strengths
    if winning.points and not state.config.pays_at_once:
        charge_raise(state, winner, winning.points)
    if action in SIMPLE_ACTIONS and not state.config.has_action_hooks:
        run_simple_action(state, winner, action)
    elif not run_action(state, winner, action, state.snapshot(), ()):
        return
    start_trick(state, pass_lead(state, winner) if state.config.has_lead_hooks else winner)


def run_action(state: State, winner: int, action: str, before: Snapshot, answers: tuple[Move, ...]) -> bool:
    """Runs an action from the state saved in `before`. False if it stopped to ask a question, or ended the game."""
    table = Table(state, action, perform_action, answers)
    rolled = state.rolled
    state.phase = "target"
    state.to_move = winner
    state.question = None
    try:
        if action in state.config.actions:
            perform_action(table, action, winner)
            for extra in state.config.hooks["trick"]:
                run_extra(table, extra, winner)
        elif action == DEAL_ACTION:
            _run_deal_rules(state, table)
        else:
            set_current_rule(table, "key")
            table.take(winner, action.removeprefix(CAPTURE_PREFIX))
    except ChoiceNeeded as asking:
        state.to_move, state.legal, rule, kind, asked = asking.args
        if hands := table._hands_before:  # every view gets the question, so secret answers must be hidden as in the log
            answers = tuple(list_moves(state.log, before[0]))
        rolls = state.chance.dice[rolled : state.rolled]
        state.question = PendingAction(rule, kind, winner, action, before, answers, rolls, hands, asked)
        return False
    except GameEnded:
        state.phase = "over"
        state.legal = ()
        state.trick = ()
        state.strengths = ()
        return False
    return True


def _run_deal_rules(state: State, table: Table) -> None:
    for extra in state.config.hooks["deal"]:
        run_extra(table, extra)
        if not all(state.hands):
            raise extra.make_error(error("hand_emptied"))


def rerun_action(state: State, question: PendingAction, answers: tuple[Move, ...]) -> bool:
    """Runs the action that asked the question again from its start, with these answers."""
    state.restore(question.before)
    if question.hands_before and state.hidden_info:
        state.hands = list(question.hands_before.hands)
        _, secret_count, drawn = question.hands_before
        state.hidden_info = HiddenInfo(secret_count, state.hidden_info.secrets, state.hidden_info.turns, drawn)
    return run_action(state, question.winner, question.action, question.before, answers)


def resume_action(state: State, move: Move) -> bool:
    """Runs the waiting action again with one more answer. False if it asks again, or ends the game."""
    question = state.question
    assert question is not None
    earlier = map(state.hidden_info.reveal, question.answers) if state.hidden_info else question.answers
    return rerun_action(state, question, (*earlier, move))


def pick_target(state: State, move: Move) -> None:
    """Answers the waiting question. If that completes the action, the next trick starts."""
    question = state.question
    assert question is not None
    if resume_action(state, move):
        may_pass_lead = state.config.has_lead_hooks and question.action != DEAL_ACTION
        start_trick(state, pass_lead(state, question.winner) if may_pass_lead else question.winner)


PHASE_HANDLERS: dict[Phase, Callable[[State, Any], None]] = {
    "start": pick_start_city,
    "bid": play_card,
    "raise": play_auction_move,
    "target": pick_target,
}
