"""The rules of a trick, each written once: who may play what, which cards count, who wins, and for which action."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from .cards.actions import perform
from .cards.table import Table
from .errors import error
from .moves import Card
from .state import State

_NONE = range(0)


def strength(led: Card, card: Card) -> int | None:
    """What a card is worth in a trick that was led with `led`. None if it does not count."""
    return card.total if card.colour == led.colour else None


def strength_now(state: State, card: Card) -> int | None:
    """What a card would be worth in the trick under way."""
    return strength(state.trick[0] if state.trick else card, card)


def playable_cards(state: State, seat: int) -> list[Card]:
    """The cards of the hand that may be played, those that count first."""
    hand = dict.fromkeys(state.hands[seat])
    counting = [card for card in hand if strength_now(state, card) is not None]
    if counting and state.setup.rules.follow_colour:
        return counting
    return counting + [card for card in hand if card not in counting]


def price(state: State, seat: int, points: int) -> int:
    """What it costs the seat to raise by so many points."""
    cost = points * state.setup.rules.raise_price
    if points and state.setup.priced_by_hooks:
        table, state.ran_users_code = Table(state.copy(), "raise", perform), True
        for extra in state.setup.hooks["price"]:
            cost = table._call(extra, seat, points, cost)
            if table._state.log is not state.log:
                raise extra.failure(error("price_changes_game"))
    return cost


def bids(state: State, seat: int) -> tuple[Card, ...]:
    """Every way in which the seat may play a card. One that counts may be raised as far as the seat can pay."""
    setup = state.setup
    affordable = [price(state, seat, points) <= state.coins[seat] for points in range(setup.most_points + 1)]
    found: list[Card] = []
    for card in playable_cards(state, seat):
        if strength_now(state, card) is None:
            found.append(card)
        else:
            found += [bid for bid in setup.every_raise[card] if affordable[bid.points]]
    return tuple(found)


def tuned_bids(state: State, seat: int) -> tuple[Card, ...]:
    """The same as `bids` and several times quicker, where `setup.usual_bids` holds."""
    setup, hand, coins = state.setup, state.hands[seat], state.coins[seat]
    ways = setup.every_raise if coins >= setup.dearest_raise else setup.bids[coins // setup.rules.raise_price]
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
def strongest(strengths: tuple[int | None, ...]) -> tuple[int, ...]:
    """The places in the trick of the strongest cards. If there are several at its end, their players roll for it."""
    places: list[int] = []
    best = 0
    for place, power in enumerate(strengths):
        if power is None:
            continue
        if not places or power > best:
            places, best = [place], power
        elif power == best:
            places.append(place)
    return tuple(places)


@lru_cache(maxsize=1 << 14)
def leading_seats(strengths: tuple[int | None, ...], leader: int, players: int) -> tuple[int, ...]:
    return tuple((leader + place) % players for place in strongest(strengths))


@lru_cache(maxsize=1 << 14)
def best_of(strengths: tuple[int | None, ...]) -> tuple[int | None, int]:
    """The best of these strengths, and how many cards have it."""
    places = strongest(strengths)
    return strengths[places[0]] if places else None, len(places)


def roll_off(state: State, tied: Sequence[int]) -> int:
    """The winner among tied places in the trick: each player rolls, and those tied on the highest roll do so again."""
    while len(tied) > 1:
        highest, still_tied = 0, []
        for place in tied:
            face = state.roll((state.leader + place) % state.players, "tie")
            if face > highest:
                highest, still_tied = face, [place]
            elif face == highest:
                still_tied.append(place)
        tied = still_tied
    return tied[0]


def action_at_stake(state: State, card: Card) -> str:
    """The action that is carried out if this card wins the trick."""
    return state.trick[0].action if state.trick and state.setup.rules.action_from == "lead" else card.action


def place_in_trick(state: State, seat: int) -> int:
    return (seat - state.leader) % state.players


def auction_price(state: State, seat: int, points: int) -> int:
    """What the seat must hold to add `points`: under winner-pays, its earlier pledges count too."""
    pledged = 0 if state.setup.pay_at_once else state.trick[place_in_trick(state, seat)].points
    return price(state, seat, pledged + points)


def best_rival(state: State, seat: int) -> tuple[int | None, int]:
    """The strength of the best card on the table that is not the seat's own, and how many have it."""
    at = place_in_trick(state, seat)
    return best_of(state.strengths[:at] + state.strengths[at + 1 :])


def auction_raises(state: State, seat: int) -> range:
    """The points that the seat may add in an auction, if it can pay: at least enough to equal the best rival.

    There are none if its card does not count, if it has passed, or if it is alone in the lead.
    """
    at = place_in_trick(state, seat)
    own = state.strengths[at]
    if own is None or seat in state.passed:
        return _NONE
    best, _ = best_rival(state, seat)
    if best is None or best < own:
        return _NONE
    return range(max(1, best - own), state.setup.rules.max_value - state.trick[at].total + 1)
