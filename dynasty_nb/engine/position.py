"""Starting a game from a given position, with given dice and deals. All of it is checked."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from . import bidding
from .chance import Deal
from .errors import brief, error, nearest
from .moves import Card, Play
from .notation import find_card
from .rules import MAX_NUMBER
from .setup import Setup
from .state import State


@dataclasses.dataclass(frozen=True, kw_only=True)
class Position:
    """A position, named like a game's attributes. What is left out is as at the start of a game.

    `trick` lists the cards already on the table, ending just before `to_move`; their raises are taken as paid.
    With no `owners`, `hands` or `to_move`, the players still pick their start cities.
    """

    coins: Sequence[int] | None = None
    tax: Sequence[int] | None = None
    hands: Sequence[Sequence[str]] | None = None
    owners: Mapping[str, int] | None = None
    yarlyk: int | None = None
    time: int = 0
    battles: Sequence[str] | None = None
    to_move: int | None = None
    trick: Sequence[str | Play] = ()

    def __new__(cls, **values: Any) -> Position:
        names = [field.name for field in dataclasses.fields(cls)]
        for name in values:
            if name not in names:
                raise error("unknown_key", place="Position", value=name, suggestion=nearest(name, names))
        return super().__new__(cls)


def checked_number(value: Any, place: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise error("whole_number", place=place, value=brief(value), low=low, high=high)
    if not low <= (number := int(value)) <= high:
        closest = str(min(max(number, low), high))
        raise error("whole_number", place=place, value=brief(value), low=low, high=high, suggestion=closest)
    return number


def checked_list(value: Any, place: str, seats: int | None = None) -> list[Any]:
    if isinstance(value, str | Mapping) or not hasattr(value, "__iter__"):
        raise error("list_expected", place=place, value=brief(value))
    items = list(value)
    if seats is not None and len(items) != seats:
        raise error("one_per_seat", place=place, count=len(items), players=seats)
    return items


def checked_deal(setup: Setup, players: int, hands: Any, place: str, on_table: Mapping[int, Card] = {}) -> Deal:
    deal = tuple(
        tuple(find_card(card, setup.deck, setup.own) for card in checked_list(hand, place))
        for hand in checked_list(hands, place, players)
    )
    sizes = [len(hand) + (seat in on_table) for seat, hand in enumerate(deal)]
    if len(set(sizes)) > 1 or not sizes[0]:
        raise error("uneven_hands", place=place, sizes=sizes)
    used = Counter(card for hand in deal for card in hand) + Counter(bid.card for bid in on_table.values())
    for card in used - Counter(setup.deck):
        raise error("card_overused", place=place, value=card, count=used[card], limit=setup.deck.count(card))
    return deal


def apply_position(state: State, position: Position) -> None:
    setup, players, edition = state.setup, state.players, state.setup.edition
    if position.coins is not None:
        state.coins = [checked_number(coins, "coins") for coins in checked_list(position.coins, "coins", players)]
    if position.tax is not None:
        rates = [checked_number(rate, "tax", high=100) for rate in checked_list(position.tax, "tax", players)]
        for rate in set(rates) - set(edition.tax):
            closest = str(min(edition.tax, key=lambda step: abs(step - rate)))
            raise error("unknown_value", place="tax", value=rate, choices=edition.tax, suggestion=closest)
        state.markers = tuple(map(edition.tax.index, rates))
    if position.yarlyk is not None:
        state.yarlyk = checked_number(position.yarlyk, "yarlyk", high=players - 1)
    state.time = checked_number(position.time, "time", high=len(setup.timeline) - 2)
    if position.battles is not None:
        left = {edition._find("battles", battle) for battle in checked_list(position.battles, "battles")}
        state.battles = tuple(battle for battle in edition.battles if battle in left)
    if position.owners is None and position.hands is None and position.to_move is None and not position.trick:
        bidding.offer_start(state, 0)
        return
    if not isinstance(position.owners, Mapping | None):
        raise error("wrong_type", place="owners", value=brief(position.owners), example='{"tver": 0}')
    for city, seat in (position.owners or {}).items():
        state.set_owner(edition._find("cities", city), checked_number(seat, f"owners › {city}", high=players - 1))
    if setup.rules.city_tokens == "one" and any(len(realm) > 1 for realm in state.realms):
        raise error("one_token")
    _lay_cards(state, position)


def _lay_cards(state: State, position: Position) -> None:
    setup, players = state.setup, state.players
    trick = [
        find_card(str(bid), setup.deck, setup.own, may_raise=True) for bid in checked_list(position.trick, "trick")
    ]
    if len(trick) >= players or (trick and position.hands is None):
        raise error("trick_shape")
    to_move = len(trick) if position.to_move is None else checked_number(position.to_move, "to_move", high=players - 1)
    leader = (to_move - len(trick)) % players
    on_table = {(leader + at) % players: bid for at, bid in enumerate(trick)}
    if position.hands is not None:
        state.hands = list(checked_deal(setup, players, position.hands, "hands", on_table))
    for seat, bid in on_table.items():
        state.hands[seat] += (bid.card,)
    bidding.begin(state, leader)
    # The cards on the table are played again, so that the rules check them. Their raises are already paid for.
    coins, log = state.coins, state.log
    for seat, bid in on_table.items():
        if setup.pay_at_once:
            state.coins = [held + bidding.price(state, seat, bid.points) for held in coins]
        bidding.offer_cards(state, seat)
        if bid not in state.legal:
            raise error("trick_illegal", value=bid)
        bidding.play_card(state, bid)
        state.coins = coins
    if trick:
        state.log = log
        bidding.offer_cards(state, to_move)
        for seat, bid in on_table.items():
            state.log = (state.log, "laid", "lead" if seat == leader else "follow", seat, None, 0, bid)


def position_data(position: Position) -> dict[str, Any]:
    """A checked position as plain data."""

    def plain(value: Any) -> Any:
        if isinstance(value, str | Play):
            return str(value)
        if isinstance(value, Integral):
            return int(value)
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        return [plain(item) for item in value]

    return {name: plain(value) for name, value in vars(position).items() if value is not None}
