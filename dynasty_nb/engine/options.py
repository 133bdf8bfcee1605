"""The price, odds and stake of each legal move; and for an illegal one, the rule that refuses it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from . import tricks
from .config import GameConfig
from .edition import Battle
from .errors import IllegalMove, closest_match, format_value, problem
from .hooks import Extra
from .moves import PASS, Card, Move, Phase, Playable, parse_card, raise_card
from .names import NameLookup, builtin_lookup, normalize_name
from .public_state import ReadOnlyTable, find_removing_rule
from .rules import Rules
from .state import State

Refusal = tuple[str, str, dict[str, Any]]  # rule, message, arguments
CERTAIN = Fraction(1)
_fraction = lru_cache(maxsize=16)(Fraction)


@dataclass(frozen=True, slots=True)
class Option(Playable):
    """A legal `move`, and what it means.

    `price` is the coins that its raise costs (only on a win, if the winner alone pays). `stake` is the action that it
    plays for, or the one that asks for the target. `strength` is what the card would count for; None for a discard.

    `odds` are exact, and `chance` is the same as a float. For a card or a raise they are those of winning the trick if
    nobody outbids or equals it later; for a target, those of taking it. They are None for declining a target, and for
    a user's action. `gain` is the profit that a city would add, or the prize of a battle.
    """

    move: Move
    price: int = 0
    odds: Fraction | None = None
    stake: str | None = None
    strength: float | None = None
    gain: int | None = None
    chance: float | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "chance", None if self.odds is None else self.odds.numerator / self.odds.denominator)


def attack_odds(rules: Rules, *, held: bool, capital: bool) -> Fraction:
    """The odds that the City card takes a city: the clash if it is `held`, then the roll for the `capital`."""
    clash = Fraction(15, 36) if rules.clash_tie == "defender" else Fraction(1, 2)
    last_roll = Fraction(sum(face >= rules.moscow_roll for face in range(1, 7)), 6)
    return (clash if held else CERTAIN) * (last_roll if capital else CERTAIN)


def battle_odds(battle: Battle) -> Fraction:
    """The exact chance that one roll of a die wins the battle."""
    return Fraction(len(battle.faces), 6)


def list_options(state: State) -> list[Option]:
    """An option for each legal move."""
    return trick_options(state, state.legal) if state.phase in ("bid", "raise") else target_options(state)


def _bid_details(state: State, moves: Sequence[Move]) -> tuple[Sequence[int], Sequence[float | None], Sequence[str]]:
    """The price, the strength and the stake of each card, or of each answer in an auction."""
    seat = state.to_move
    if isinstance(moves, tricks.LegalBids):
        return moves.prices, moves.strengths, moves.stakes
    if state.phase == "bid":
        bids = cast("Sequence[Card]", moves)
        prices = [tricks.raise_cost(state, seat, bid.points) for bid in bids]
        return prices, tricks.current_strengths(state, seat, bids), tricks.actions_at_stake(state, seat, bids)
    at = tricks.place_in_trick(state, seat)
    cards = [raise_card(state.trick[at], move.points) for move in moves]
    # A card that is not raised keeps the strength with which it was laid.
    strengths = [
        tricks.current_strength(state, seat, card) if move.points else state.strengths[at]
        for move, card in zip(moves, cards, strict=True)
    ]
    return (
        [tricks.auction_price(state, seat, move.points) for move in moves],
        strengths,
        tricks.actions_at_stake(state, seat, cards),
    )


def trick_options(state: State, moves: Sequence[Move]) -> list[Option]:
    """The options for these cards, or for these answers in an auction."""
    rival, tied = tricks.best_rival_strength(state.strengths, tricks.place_in_trick(state, state.to_move))
    options = []
    for move, price, strength, stake in zip(moves, *_bid_details(state, moves), strict=True):
        if strength is None or (rival is not None and strength < rival):
            odds = (0, 1)
        else:
            odds = (1, tied + 1) if strength == rival else (1, 1)
        options.append(_trick_option(move, price, odds, stake, strength))
    return options


@lru_cache(maxsize=1 << 14)
def _trick_option(move: Move, price: int, odds: tuple[int, int], stake: str, strength: float | None) -> Option:
    """Options are frozen, so equal ones are shared. Making one is several times slower than finding it."""
    return Option(move, price, _fraction(*odds), stake, strength)


@lru_cache(maxsize=1 << 12)
def _battle_option(move: Move, stake: str, battle: Battle) -> Option:
    return Option(move, odds=battle_odds(battle), stake=stake, gain=battle.prize)


def target_options(state: State) -> list[Option]:
    """An option for each legal start city or answer to a question. Those of a user's action have no odds or gain."""
    config = state.config
    question = state.question
    legal = state.legal
    action = question.rule if question else None
    if action in config.custom:
        return [Option(move, stake=action) for move in legal]
    if question and question.kind == "battle":
        return [_battle_option(move, action, config.edition.battles[move]) for move in legal]
    owners = state.owners
    options = _city_options(config, action, state.realms[state.to_move], legal)
    return [if_held if city in owners else if_free for city, if_free, if_held in options]


@lru_cache(maxsize=1 << 14)
def _city_options(
    config: GameConfig, action: str | None, owned: frozenset[str], moves: tuple[Move, ...]
) -> list[tuple[str, Option, Option]]:
    """Each city, with its option if it is free and if it is held."""

    return [
        _city_option(config, action, move, None if move == PASS else config.profit_gain(owned, move)) for move in moves
    ]


@lru_cache(maxsize=1 << 12)
def _city_option(config: GameConfig, action: str | None, move: Move, gain: int | None) -> tuple[str, Option, Option]:
    def option(held: bool) -> Option:
        if move == PASS:
            return Option(move, stake=action)
        is_attack = action in ("city", "campaign")
        odds = attack_odds(config.rules, held=held, capital=move == config.edition.capital) if is_attack else CERTAIN
        return Option(move, odds=odds, stake=action, gain=gain)

    return str(move), option(held=False), option(held=True)


def resolve_move(state: State, typed: object) -> Move:
    """The legal move that was meant. Raises `IllegalMove` if there is none."""
    for move in state.legal:
        if move is typed:
            return move
    if not state.legal:
        rule, message = ("end", "game_over") if state.phase == "over" else ("trick", "not_your_turn")
        raise IllegalMove(rule, problem(message))
    if isinstance(typed, Playable):
        typed = typed.move
    meant = typed if isinstance(typed, str) and typed in state.legal else _normalize_move(state, typed)
    if meant in state.legal:
        return state.legal[state.legal.index(meant)]
    reasons: dict[Phase, Callable[[State, str], Refusal]] = {
        "start": _refuse_start,
        "bid": _refuse_bid,
        "raise": _refuse_raise,
        "target": _refuse_target,
    }
    rule, message, arguments = reasons[state.phase](state, meant)
    choices = state.legal
    if isinstance(meant, Card):
        choices = tuple(move for move in choices if move.startswith(meant.card))[::-1] or choices
    guess = (
        choices[0] if isinstance(meant, Card) and choices[0].startswith(meant.card) else closest_match(meant, choices)
    )
    raise IllegalMove(rule, problem(message, suggestion=guess, value=format_value(typed), **arguments))


def _normalize_move(state: State, typed: object) -> str:
    """What the user typed, in the engine's notation if it names a card, a city or another move."""
    kind = state.question.kind if state.question else None
    if state.phase == "bid":
        return parse_card(typed, state.config.custom) or normalize_name(typed)
    if kind == "card":
        return parse_card(typed, state.config.custom) or builtin_lookup("move").find(typed) or normalize_name(typed)
    if state.phase == "raise":
        return builtin_lookup("move").find(typed) or normalize_name(typed).replace(" ", "")
    edition = state.config.edition
    things = edition.battles if kind == "battle" else edition.cities
    names = NameLookup(dict.fromkeys(state.legal, ()) | {id: thing.name for id, thing in things.items()})
    if kind == "action" and (action := builtin_lookup("action").find(typed)):
        return action
    return names.find(typed) or builtin_lookup("move").find(typed) or normalize_name(typed)


def _refuse_start(state: State, city: str) -> Refusal:
    edition = state.config.edition
    if city not in edition.cities:
        return "start", "city_expected", {}
    return "start", "start_capital" if city == edition.capital else "start_taken", {"city": edition.cities[city].name}


def _refuse_by_rule(extra: Extra, message: str, **arguments: object) -> Refusal:
    return extra.id, message, {"rule": extra.name, "text": extra.text, **arguments}


def _refuse_bid(state: State, bid: str) -> Refusal:
    seat = state.to_move
    config = state.config
    if not isinstance(bid, Card):
        return "follow" if state.trick else "lead", "card_expected", {}
    if bid.card not in state.hands[seat]:
        return "deal", "not_in_hand", {}
    if bid.card not in tricks.playable_cards(state, seat):
        if extra := tricks.find_forbidding_rule(state, seat, bid.card):
            return _refuse_by_rule(extra, "card_forbidden")
        return "follow", "must_follow", {"colour": state.trick[0].colour}
    for card in (bid.card, bid) if bid.total <= config.rules.max_value else (bid.card,):
        if tricks.current_strength(state, seat, card) is None:
            extra = tricks.find_nullifying_rule(state, seat, card)
            return _refuse_by_rule(extra, "card_silenced") if extra else ("follow", "discard_raised", {})
    if config.has_auction:
        return "raise", "raise_later", {}
    if bid.total > config.rules.max_value:
        return "raise", "over_max", {"limit": config.rules.max_value}
    return "raise", "too_dear", {"price": tricks.raise_cost(state, seat, bid.points), "coins": state.coins[seat]}


def _refuse_raise(state: State, answer: str) -> Refusal:
    if not re.fullmatch(r"\+\d{1,6}", answer):
        return "raise", "raise_expected", {}
    seat = state.to_move
    points = int(answer)
    limit = state.config.rules.max_value
    raises = tricks.auction_raises(state, seat)
    if points < (least := raises[0]):
        return "raise", "raise_too_low", {"least": least}
    if state.trick[tricks.place_in_trick(state, seat)].total + points > limit:
        return "raise", "over_max", {"limit": limit}
    if points not in raises:
        return _refuse_by_rule(state.config.hooks["strength"][-1], "raise_useless")
    return "raise", "too_dear", {"price": tricks.auction_price(state, seat, points), "coins": state.coins[seat]}


def _refuse_target(state: State, target: str) -> Refusal:
    assert state.question is not None
    edition = state.config.edition
    seat = state.to_move
    rule = state.question.rule
    kind = state.question.kind
    if target == PASS:
        return "target", "cannot_pass", {}
    if rule in state.config.custom:
        return rule, "not_offered", {}
    if kind == "battle":
        return rule, "battle_gone" if target in edition.battles else "battle_expected", {}
    if target not in edition.cities:
        return rule, "city_expected", {}
    city = {"city": edition.cities[target].name}
    if target in state.realms[seat]:
        return "target", "own_city", city
    in_reach = list(state.config.targets(state.realms, seat))
    if extra := find_removing_rule(ReadOnlyTable(state), "targets", seat, in_reach, target):
        return _refuse_by_rule(extra, "city_forbidden", **city)
    if target in state.config.border(state.realms[seat]):
        return "last_city", "city_safe", city
    return (rule, "no_route", city) if state.realms[seat] else ("last_city", "reenter_capital", city)
