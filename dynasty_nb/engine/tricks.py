"""The rules of a trick, each written once: who may play what, which cards count, who wins, and for which action."""

from __future__ import annotations

from collections.abc import Sequence

from .cards.actions import perform
from .cards.table import Table
from .errors import error
from .moves import Card, Play
from .state import State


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


def leading(plays: Sequence[Play]) -> list[Play]:
    """The strongest of these cards. If there are several when the trick ends, their players roll for it."""
    best: list[Play] = []
    best_strength = 0
    for play in plays:
        power = play.strength
        if power is None:
            continue
        if not best or power > best_strength:
            best, best_strength = [play], power
        elif power == best_strength:
            best.append(play)
    return best


def roll_off(state: State, tied: list[int]) -> int:
    """The winner among tied seats: each rolls, and those tied on the highest roll do so again."""
    while len(tied) > 1:
        faces = [state.roll(seat, "tie") for seat in tied]
        highest = max(faces)
        tied = [seat for seat, face in zip(tied, faces, strict=True) if face == highest]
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


def best_rivals(state: State, seat: int) -> list[Play]:
    """The strongest cards on the table, leaving out the seat's own."""
    at = place_in_trick(state, seat)
    return leading(state.plays[:at] + state.plays[at + 1 :])


def auction_raises(state: State, seat: int) -> range:
    """The points that the seat may add in an auction, if it can pay: at least enough to equal the best rival.

    There are none if its card does not count, if it has passed, or if it is alone in the lead.
    """
    at = place_in_trick(state, seat)
    own = state.plays[at].strength
    if own is None or seat in state.passed:
        return range(0)
    rivals = best_rivals(state, seat)
    best = rivals[0].strength if rivals else None
    if best is None or best < own:
        return range(0)
    return range(max(1, best - own), state.setup.rules.max_value - state.trick[at].total + 1)
