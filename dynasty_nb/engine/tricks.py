"""The rules of a trick, each written once: who may play what, which cards count, who wins, and for which action."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from .errors import error
from .hooks import Extra
from .moves import Card, find_card, raise_card
from .public_state import ReadOnlyTable
from .state import State

Strengths = tuple[float | None, ...]


class SeatTable(ReadOnlyTable):
    """What a rule about one seat's card is handed: all that is public, and that seat's hand."""

    __slots__ = ("_own_seat",)

    def __init__(self, state: State, seat: int) -> None:
        self._state = state
        self._own_seat = seat
        self._running = ()
        self._memory = None

    def hand(self, seat: int) -> tuple[Card, ...]:
        """The cards of the seat that the rule is asked about."""
        if self._check_seat(seat) != self._own_seat:
            raise error("hand_hidden")
        return self._state.hands[self._own_seat]

    def strength(self, seat: int, card: Card | str) -> float | None:
        """What the seat's card would count for in this trick; None if it would not count."""
        state = self._state
        config = self._state.config
        bid = card if type(card) is Card else find_card(card, config.deck, config.custom, may_raise=True)
        total = base_strength(state.trick[0] if state.trick else bid, bid)
        amended: float | None = self._apply_hook("strength", (self._check_seat(seat), bid), total)
        return amended


def base_strength(led: Card, card: Card) -> int | None:
    """What a card is worth in a trick that was led with `led`, before users' rules. None if it does not count."""
    return card.total if card.colour == led.colour else None


def current_strengths(state: State, seat: int, cards: Sequence[Card]) -> Sequence[float | None]:
    """What each of the seat's cards would be worth in the trick under way."""
    trick = state.trick
    totals = [base_strength(trick[0], card) for card in cards] if trick else [card.total for card in cards]
    if not state.config.hooks["strength"]:
        return totals
    return SeatTable(state, seat)._apply_hook_to_all("strength", [(seat, card) for card in cards], totals)


def current_strength(state: State, seat: int, card: Card) -> float | None:
    if state.trick and not state.config.hooks["strength"]:
        return base_strength(state.trick[0], card)
    return current_strengths(state, seat, (card,))[0]


def find_nullifying_rule(state: State, seat: int, card: Card) -> Extra | None:
    """The user's rule by which a card does not count, if it is by one."""
    table = SeatTable(state, seat)
    found = None
    total = base_strength(state.trick[0] if state.trick else card, card)
    for extra in state.config.hooks["strength"]:
        counted = total is not None
        total = table._apply_extra(extra, [(seat, card)], [total])[0]
        found = extra if counted and total is None else found
    return found


def _base_playable_cards(state: State, seat: int) -> list[Card]:
    """The cards that may be played before users' rules: who holds the colour that was led must play it."""
    hand = [*dict.fromkeys(state.hands[seat])]
    if state.trick and state.config.rules.follow_colour:
        colour = state.trick[0].colour
        return [card for card in hand if card.colour == colour] or hand
    return hand


def playable_cards(state: State, seat: int) -> list[Card]:
    """The cards of the hand that may be played."""
    cards = _base_playable_cards(state, seat)
    return SeatTable(state, seat)._apply_hook("cards", (seat,), cards) if state.config.hooks["cards"] else cards


def find_forbidding_rule(state: State, seat: int, card: Card) -> Extra | None:
    """The user's rule by which a card may not be played, if it is by one."""
    return SeatTable(state, seat)._find_forbidding_rule("cards", seat, _base_playable_cards(state, seat), card)


def raise_cost(state: State, seat: int, points: int) -> int:
    """What it costs the seat to raise by so many points."""
    cost = points * state.config.rules.raise_price
    if points and state.config.hooks["price"]:
        cost = SeatTable(state, seat)._apply_hook("price", (seat, points), cost)
    return cost


def raise_costs(state: State, seat: int) -> list[int]:
    """What a raise would cost the seat, for each number of points from 0 that a card may be played with."""
    config = state.config
    points = range(1, state.config.max_points + 1)
    costs: Sequence[int] = [each * config.rules.raise_price for each in points]
    if config.hooks["price"]:
        costs = SeatTable(state, seat)._apply_hook_to_all("price", [(seat, each) for each in points], costs)
    return [0, *costs]


class LegalBids(tuple[Card, ...]):
    """Legal bids with what users' rules have said of each, so that a card is played just as it was offered."""

    strengths: list[float | None]
    prices: list[int]
    stakes: Sequence[str]


def list_bids(state: State, seat: int) -> LegalBids:
    """Every way in which the seat may play a card. Those that count come first, raised as far as the seat can pay."""
    config = state.config
    coins = state.coins[seat]
    cards = playable_cards(state, seat)
    costs = raise_costs(state, seat)
    powers = dict(zip(cards, current_strengths(state, seat, cards), strict=True))
    ways = [
        bid for card in cards if powers[card] is not None for bid in config.all_bids[card] if costs[bid.points] <= coins
    ]
    if raises := [bid for bid in ways if bid.points]:
        powers.update(zip(raises, current_strengths(state, seat, raises), strict=True))
    found = LegalBids(
        [bid for bid in ways if powers[bid] is not None] + [card for card in cards if powers[card] is None]
    )
    found.strengths = [*map(powers.__getitem__, found)]
    found.prices = [costs[bid.points] for bid in found]
    found.stakes = actions_at_stake(state, seat, found)
    return found


def list_bids_fast(state: State, seat: int) -> tuple[Card, ...]:
    """The same as `list_bids` and several times quicker, where `setup.usual_bids` holds."""
    config = state.config
    hand = state.hands[seat]
    coins = state.coins[seat]
    ways = (
        config.all_bids if coins >= config.max_raise_price else config.bids_by_points[coins // config.rules.raise_price]
    )
    found: tuple[Card, ...] = ()
    if state.trick:
        colour = state.trick[0].colour
        for card in hand:
            if card.colour == colour:
                found += ways[card]
    else:
        for card in hand:
            found += ways[card]
    return found or hand


@lru_cache(maxsize=1 << 14)
def strongest_places(strengths: Strengths) -> tuple[int, ...]:
    """The places in the trick of the strongest cards. If there are several at its end, their players roll for it.

    Under a user's rule no card may count, and the trick is then the leader's.
    """
    places: list[int] = []
    best = 0.0
    for place, power in enumerate(strengths):
        if power is None:
            continue
        if not places or power > best:
            places = [place]
            best = power
        elif power == best:
            places.append(place)
    return tuple(places) if places or not strengths else (0,)


@lru_cache(maxsize=1 << 14)
def leading_seats(strengths: Strengths, leader: int, players: int) -> tuple[int, ...]:
    return tuple((leader + place) % players for place in strongest_places(strengths))


@lru_cache(maxsize=1 << 14)
def best_strength(strengths: Strengths) -> tuple[float | None, int]:
    """The best of these strengths, and how many cards have it."""
    places = strongest_places(strengths)
    return strengths[places[0]] if places else None, len(places)


def break_tie(state: State, tied: Sequence[int]) -> int:
    """The winner among tied places in the trick: each player rolls, and those tied on the highest roll do so again."""
    while len(tied) > 1:
        highest = 0
        still_tied = []
        for place in tied:
            face = state.roll((state.leader + place) % state.players, "tie")
            if face > highest:
                highest = face
                still_tied = [place]
            elif face == highest:
                still_tied.append(place)
        tied = still_tied
    return tied[0]


def actions_at_stake(state: State, seat: int, cards: Sequence[Card]) -> Sequence[str]:
    """For each card, the action that the seat carries out if it wins the trick with that card."""
    is_led = state.trick and state.config.rules.action_from == "lead"
    actions = [state.trick[0].action] * len(cards) if is_led else [card.action for card in cards]
    if not state.config.hooks["stake"]:
        return actions
    return SeatTable(state, seat)._apply_hook_to_all("stake", [(seat, card) for card in cards], actions)


def action_at_stake(state: State, seat: int, card: Card) -> str:
    """The same as `actions_at_stake` for one card, and quicker in the usual case."""
    if state.trick and state.config.has_default_stakes:
        return state.trick[0].action
    return actions_at_stake(state, seat, (card,))[0]


def place_in_trick(state: State, seat: int) -> int:
    return (seat - state.leader) % state.players


def auction_price(state: State, seat: int, points: int) -> int:
    """What the seat must hold to add `points`: under winner-pays, its earlier pledges count too."""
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
    if not state.config.has_option_hooks:
        return range(max(1, int(best - own)), most + 1)
    strengths = {points: current_strength(state, seat, raise_card(bid, points)) for points in range(1, most + 1)}
    return [points for points, power in strengths.items() if power is not None and power >= best]
