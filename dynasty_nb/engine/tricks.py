"""The rules of a trick, each written once: who may play what, which cards count, who wins, and for which action.

Functions named `base_...` give the printed rule, and the others apply users' rules on top of it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from .errors import error
from .hooks import Extra
from .hooks.step_limit import warn_about_rule
from .moves import Card, find_card, raise_card
from .public_state import ReadOnlyTable, apply_extra, apply_hook, apply_hook_to_all, find_removing_rule
from .rules import Rules
from .state import State
from .state_reader import check_seat

Strengths = tuple[float | None, ...]


class SeatTable(ReadOnlyTable):
    """The table for a rule about one seat's card. It shows all that is public, and that seat's hand."""

    __slots__ = ("_own_seat",)

    def __init__(self, state: State, seat: int) -> None:
        self._state = state
        self._own_seat = seat
        self._running = ()
        self._memory = None

    def hand(self, seat: int) -> tuple[Card, ...]:
        """The cards of the seat that the rule is asked about."""
        if check_seat(self._state, seat) != self._own_seat:
            raise error("hand_hidden")
        return self._state.hands[self._own_seat]

    def strength(self, seat: int, card: Card | str) -> float | None:
        """What the seat's card would count for in this trick; None if it would not count."""
        state = self._state
        config = state.config
        bid = card if type(card) is Card else find_card(card, config.deck, config.custom, may_raise=True)
        seat = check_seat(state, seat)
        total = base_strength(state.trick, bid)
        return apply_hook(self, "strength", (seat, bid), total) if config.hooks["strength"] else total


def base_strength(trick: Sequence[Card], card: Card) -> float | None:
    """What a card counts for in a trick, before users' rules. None unless it leads, or follows the colour led."""
    return card.total if not trick or card.colour == trick[0].colour else None


def base_playable_cards(rules: Rules, trick: Sequence[Card], hand: Sequence[Card]) -> list[Card]:
    """The cards of a hand that may be played, before users' rules: a player who can follow colour must do so."""
    cards = []
    if trick and rules.follow_colour:
        for card in hand:
            if base_strength(trick, card) is not None and card not in cards:
                cards.append(card)
    return cards or [*dict.fromkeys(hand)]


def current_strengths(state: State, seat: int, cards: Sequence[Card]) -> Sequence[float | None]:
    """What each of these cards of the seat's would count for in the trick under way."""
    totals = [base_strength(state.trick, card) for card in cards]
    if not state.config.hooks["strength"]:
        return totals
    return apply_hook_to_all(SeatTable(state, seat), "strength", [(seat, card) for card in cards], totals)


def current_strength(state: State, seat: int, card: Card) -> float | None:
    """What one card of the seat's would count for in the trick under way."""
    total = base_strength(state.trick, card)
    config = state.config
    if not config.hooks["strength"]:
        return total
    if (key := (card, total)) in config.known_strengths:
        return config.known_strengths[key]
    strength = apply_hook(SeatTable(state, seat), "strength", (seat, card), total)
    if config.has_fixed_bids:
        config.known_strengths[key] = strength
    return strength


def strength_if_led(state: State, seat: int, card: Card) -> float | None:
    """What the card would count for if the seat led a trick with it."""
    config = state.config
    if not config.hooks["strength"]:
        return card.total
    if (key := (card, card.total)) in config.known_strengths:
        return config.known_strengths[key]
    empty = state.copy()
    empty.trick = ()
    empty.strengths = ()
    return current_strength(empty, seat, card)


def find_nullifying_rule(state: State, seat: int, card: Card) -> Extra | None:
    """The user's rule that makes a card not count. None if no such rule does."""
    table = SeatTable(state, seat)
    found = None
    total = base_strength(state.trick, card)
    for extra in state.config.hooks["strength"]:
        counted = total is not None
        total = apply_extra(table, extra, [(seat, card)], [total])[0]
        found = extra if counted and total is None else found
    return found


def playable_cards(state: State, seat: int) -> list[Card]:
    """The cards of the hand that may be played."""
    cards = base_playable_cards(state.config.rules, state.trick, state.hands[seat])
    return apply_hook(SeatTable(state, seat), "cards", (seat,), cards) if state.config.hooks["cards"] else cards


def find_forbidding_rule(state: State, seat: int, card: Card) -> Extra | None:
    """The user's rule that forbids playing a card. None if no such rule does."""
    allowed = base_playable_cards(state.config.rules, state.trick, state.hands[seat])
    return find_removing_rule(SeatTable(state, seat), "cards", seat, allowed, card)


def raise_cost(state: State, seat: int, points: int) -> int:
    """What it costs the seat to raise by so many points."""
    cost = points * state.config.rules.raise_price
    if points and state.config.hooks["price"]:
        cost = apply_hook(SeatTable(state, seat), "price", (seat, points), cost)
    return cost


def raise_costs(state: State, seat: int) -> list[int]:
    """What a raise would cost the seat, for each number of points from 0 that a card may be played with."""
    config = state.config
    points = range(1, state.config.max_points + 1)
    costs: Sequence[int] = [each * config.rules.raise_price for each in points]
    if config.hooks["price"]:
        costs = apply_hook_to_all(SeatTable(state, seat), "price", [(seat, each) for each in points], costs)
    return [0, *costs]


class LegalBids(tuple[Card, ...]):
    """Legal bids, with the strength, price and stake of each. Users' rules are asked for these only once."""

    strengths: list[float | None]
    prices: list[int]
    stakes: Sequence[str]


def _warn_of_led_discard(state: State, seat: int, card: Card) -> None:
    """The warning names no card, as everyone at the table may read it."""
    if extra := find_nullifying_rule(state, seat, card):
        warn_about_rule(error("led_card_discarded", name=extra.id))


def list_bids(state: State, seat: int) -> LegalBids:
    """Every way in which the seat may play a card. Those that count come first, raised as far as the seat can pay."""
    config = state.config
    coins = state.coins[seat]
    cards = playable_cards(state, seat)
    costs = raise_costs(state, seat)
    strengths = dict(zip(cards, current_strengths(state, seat, cards), strict=True))
    if not state.trick and None in strengths.values():
        _warn_of_led_discard(state, seat, next(card for card in cards if strengths[card] is None))
    affordable = [
        bid
        for card in cards
        if strengths[card] is not None
        for bid in config.all_bids[card]
        if costs[bid.points] <= coins
    ]
    if raises := [bid for bid in affordable if bid.points]:
        strengths.update(zip(raises, current_strengths(state, seat, raises), strict=True))
    found = LegalBids(
        [bid for bid in affordable if strengths[bid] is not None] + [card for card in cards if strengths[card] is None]
    )
    found.strengths = [*map(strengths.__getitem__, found)]
    found.prices = [costs[bid.points] for bid in found]
    found.stakes = actions_at_stake(state, seat, found)
    return found


@lru_cache(maxsize=1 << 14)
def strongest_places(strengths: Strengths) -> tuple[int, ...]:
    """The places in the trick of the strongest cards, the leader's being 0.

    Under a user's rule it can happen that no card counts. The leader then wins.
    """
    places: list[int] = []
    best = 0.0
    for place, strength in enumerate(strengths):
        if strength is None:
            continue
        if not places or strength > best:
            places = [place]
            best = strength
        elif strength == best:
            places.append(place)
    return tuple(places) if places or not strengths else (0,)


@lru_cache(maxsize=1 << 14)
def leading_seats(strengths: Strengths, leader: int, players: int) -> tuple[int, ...]:
    """The seats whose cards are the strongest in the trick so far; several if they are tied."""
    return tuple((leader + place) % players for place in strongest_places(strengths))


@lru_cache(maxsize=1 << 14)
def best_strength(strengths: Strengths) -> tuple[float | None, int]:
    """The best of these strengths, and how many cards have it."""
    places = strongest_places(strengths)
    return strengths[places[0]] if places else None, len(places)


def base_stake(state: State, card: Card) -> str:
    """The action that a card plays for, before users' rules."""
    return state.trick[0].action if state.trick and state.config.rules.action_from == "lead" else card.action


def actions_at_stake(state: State, seat: int, cards: Sequence[Card]) -> Sequence[str]:
    """For each card, the action that the seat carries out if it wins the trick with that card."""
    actions = [base_stake(state, card) for card in cards]
    if not state.config.hooks["stake"]:
        return actions
    return apply_hook_to_all(SeatTable(state, seat), "stake", [(seat, card) for card in cards], actions)


def action_at_stake(state: State, seat: int, card: Card) -> str:
    """`actions_at_stake` for one card."""
    return actions_at_stake(state, seat, (card,))[0] if state.config.hooks["stake"] else base_stake(state, card)


def pass_lead(state: State, winner: int) -> int:
    """The seat that leads the next trick under users' `lead` rules. If that is not the winner, it is logged."""
    table = ReadOnlyTable(state)
    leader = winner
    rule = ""
    for extra in state.config.hooks["lead"]:
        if (chosen := apply_extra(table, extra, [(winner,)], [leader])[0]) != leader:
            leader = chosen
            rule = extra.id
    if leader != winner:
        state.log = (state.log, "leader", rule, leader, winner, 0, None)
    return leader


def place_in_trick(state: State, seat: int) -> int:
    """The index of the seat's card in the trick, the leader's being 0."""
    return (seat - state.leader) % state.players


def auction_price(state: State, seat: int, points: int) -> int:
    """The coins that the seat needs to add `points`. If only the winner pays, its earlier raises count too."""
    pledged = 0 if state.config.pays_at_once else state.trick[place_in_trick(state, seat)].points
    return raise_cost(state, seat, pledged + points)


@lru_cache(maxsize=1 << 14)
def best_rival_strength(strengths: Strengths, at: int) -> tuple[float | None, int]:
    """The strength of the best card on the table other than the one at this place, and how many have it."""
    return best_strength(strengths[:at] + strengths[at + 1 :])


def auction_raises(state: State, seat: int) -> Sequence[int]:
    """The points that the seat may add in an auction, if it can pay: at least enough to equal the best rival.

    There are none if its card does not count, if it has passed, or if it is alone in the lead.
    """
    at = place_in_trick(state, seat)
    own = state.strengths[at]
    if own is None or seat in state.passed:
        return ()
    best, _ = best_rival_strength(state.strengths, at)
    if best is None or best < own:
        return ()
    bid = state.trick[at]
    most = state.config.rules.max_value - bid.total
    if not state.config.hooks["strength"]:  # a point then adds exactly one to the strength
        return range(max(1, int(best - own)), most + 1)
    strengths = {points: current_strength(state, seat, raise_card(bid, points)) for points in range(1, most + 1)}
    return [points for points, strength in strengths.items() if strength is not None and strength >= best]
