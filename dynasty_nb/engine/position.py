"""`Position`: a starting position for a game, and the checks of it and of scripted deals."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

from . import phases, tricks
from .config import GameConfig
from .edition import find_id
from .errors import check_int, check_list, error, format_value, require_keywords
from .hooks.labels import MAX_MARK_LENGTH, Label, make_label
from .moves import Card, Play, find_card
from .randomness import Deal
from .state import Place, State, copy_memory
from .state_reader import check_place


@require_keywords("unknown_key", 'Position(owners={"tver": 0})')
@dataclasses.dataclass(frozen=True, kw_only=True)
class Position:
    """Where `Game(setup=...)` starts. What is left out is as at the start of a game.

    `coins`, `tax` (in per cent) and `hands` have an entry for each seat. `owners` maps cities to seats, `yarlyk` is its
    holder, `time` a place in the timeline, and `battles` are those left. `trick` lists the cards already on the table,
    ending just before `to_move`; their raises are taken as paid. With no `owners`, `hands` or `to_move`, the players
    still pick their start cities.

    `memory` is what users' rules have in `table.memory`, and `marks` maps places to their text, or to a pair of
    English and Russian texts. Both hold over what `setup` rules write, unless start cities are still to be picked.

    >>> game = Game(2, setup=Position(owners={"tver": 0, "moscow": 1}, coins=[50, 900]))
    >>> game.phase, game.profit(1)
    ('bid', 120)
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
    memory: Mapping[str, Any] | None = None
    marks: Mapping[Place, str | tuple[str, str]] | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, Iterator):  # it could be read only once
                object.__setattr__(self, name, check_list(value, name))


def check_deal(config: GameConfig, players: int, hands: object, place: str, on_table: Mapping[int, Card] = {}) -> Deal:
    """The hands as cards. With those `on_table`, they must be of one size, not empty, and all fit in the deck."""
    deal = tuple(
        tuple(find_card(card, config.deck, config.custom) for card in check_list(hand, place))
        for hand in check_list(hands, place, players)
    )
    sizes = [len(hand) + (seat in on_table) for seat, hand in enumerate(deal)]
    if len(set(sizes)) > 1 or not sizes[0]:
        raise error("uneven_hands", place=place, sizes=sizes)
    used = Counter(card for hand in deal for card in hand) + Counter(bid.card for bid in on_table.values())
    for card in used - Counter(config.deck):
        raise error("card_overused", place=place, value=card, count=used[card], limit=config.deck.count(card))
    return deal


def apply_position(state: State, position: Position, setup_rules_run: Collection[str]) -> None:
    """Sets a new state up. The `setup` rules in `setup_rules_run` ran in an earlier game, and are skipped."""
    config = state.config
    players = state.players
    edition = state.config.edition
    if position.coins is not None:
        state.coins = [check_int(coins, "coins") for coins in check_list(position.coins, "coins", players)]
    if position.tax is not None:
        rates = [check_int(rate, "tax", high=100) for rate in check_list(position.tax, "tax", players)]
        for rate in set(rates) - set(edition.tax):
            closest = str(min(edition.tax, key=lambda step: abs(step - rate)))
            raise error("unknown_value", place="tax", value=rate, choices=edition.tax, suggestion=closest)
        state.markers = tuple(map(edition.tax.index, rates))
    if position.yarlyk is not None:
        state.yarlyk = check_int(position.yarlyk, "yarlyk", high=players - 1)
    state.time = check_int(position.time, "time", high=len(config.timeline) - 2)
    if position.battles is not None:
        left = {find_id(edition, "battles", battle) for battle in check_list(position.battles, "battles")}
        state.battles = tuple(battle for battle in edition.battles if battle in left)
    _apply_memory_and_marks(state, position)
    laid = [] if position.trick is None else check_list(position.trick, "trick")
    if position.owners is None and position.hands is None and position.to_move is None and not laid:
        phases.offer_start_cities(state, 0)
        return
    if not isinstance(position.owners, Mapping | None):
        raise error("wrong_type", place="owners", value=format_value(position.owners), example='{"tver": 0}')
    for city, seat in (position.owners or {}).items():
        state.set_owner(find_id(edition, "cities", city), check_int(seat, f"owners › {city}", high=players - 1))
    if config.rules.city_tokens == "one" and any(len(owned) > 1 for owned in state.realms):
        raise error("one_token")
    _apply_hands_and_trick(state, position, laid, setup_rules_run)


def _apply_memory_and_marks(state: State, position: Position) -> None:
    for name, example in (("memory", '{"forts": ["tver"]}'), ("marks", '{"tver": "Fortress"}')):
        if not isinstance(value := getattr(position, name), Mapping | None):
            raise error("wrong_type", place=name, value=format_value(value), example=example)
    if position.memory:
        state.memory = (state.memory or {}) | copy_memory(dict(position.memory))
    for place, text in (position.marks or {}).items():
        state.set_mark(
            check_place(state, place), make_label(*_both_texts(text), "", MAX_MARK_LENGTH, ("marks", "marks"))
        )


def _both_texts(text: object) -> tuple[object, object]:
    if isinstance(text, tuple | list) and len(text) == 2:
        return text[0], text[1]
    return text, text.ru if isinstance(text, Label) else None


def _apply_hands_and_trick(
    state: State, position: Position, laid: list[object], setup_rules_run: Collection[str]
) -> None:
    config = state.config
    players = state.players
    trick = [
        find_card(str(bid) if isinstance(bid, Play) else bid, config.deck, config.custom, may_raise=True)
        for bid in laid
    ]
    if len(trick) >= players or (trick and position.hands is None):
        raise error("trick_shape")
    to_move = len(trick) if position.to_move is None else check_int(position.to_move, "to_move", high=players - 1)
    leader = (to_move - len(trick)) % players
    on_table = {(leader + at) % players: bid for at, bid in enumerate(trick)}
    if position.hands is not None:
        state.hands = list(check_deal(config, players, position.hands, "hands", on_table))
    for seat, bid in on_table.items():
        state.hands[seat] += (bid.card,)
    phases.run_setup_rules(state, setup_rules_run)
    _apply_memory_and_marks(state, position)
    phases.start_trick(state, leader)
    # The cards on the table are played again, so that the rules check them. Their raises are already paid for.
    coins = state.coins
    log = state.log
    for seat, bid in on_table.items():
        if config.pays_at_once:
            state.coins = [held + tricks.raise_cost(state, seat, bid.points) for held in coins]
        phases.offer_cards(state, seat)
        if bid not in state.legal:
            raise error("trick_illegal", value=bid)
        phases.play_card(state, bid)
        state.coins = coins
    if trick:
        state.log = log
        phases.offer_cards(state, to_move)
        for (seat, bid), strength in zip(on_table.items(), state.strengths, strict=True):
            state.log = (state.log, "laid", "lead" if seat == leader else "follow", seat, None, 0, bid, strength)


def position_to_data(position: Position) -> dict[str, Any]:
    """A checked position as plain data, apart from whatever its `memory` holds."""

    def plain(value: Any) -> Any:
        if isinstance(value, str | Play):
            return str(value)
        if isinstance(value, Integral):
            return int(value)
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        return [plain(item) for item in value]

    fields = {name: value for name, value in vars(position).items() if value is not None}
    memory = fields.pop("memory", None)
    marks = fields.pop("marks", None)
    data = {name: plain(value) for name, value in fields.items()}
    if memory:
        data["memory"] = copy_memory(dict(memory))
    if marks:
        labels = {place: make_label(*_both_texts(text), "", MAX_MARK_LENGTH) for place, text in marks.items()}
        data["marks"] = {
            None if place is None else plain(place): (str(label), label.ru) for place, label in labels.items() if label
        }
    return data
