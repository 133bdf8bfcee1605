"""The price, odds and stake of each legal move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import cast

from .. import dice, tricks
from ..config import GameConfig
from ..edition import Battle
from ..moves import PASS, Card, Move, Playable, raise_card
from ..state import State

_fraction = lru_cache(maxsize=16)(Fraction)
_ATTACKS = ("city", "campaign")  # the actions that roll for a city


@dataclass(frozen=True, slots=True)
class Option(Playable):
    """A legal `move`, and what it means.

    `price` is the coins that its raise costs (only on a win, if the winner alone pays). `stake` is the action that it
    plays for, or the one that asks for the target. `strength` is what the card would count for; None for a discard.

    `odds` are exact, and `chance` is the same as a float. For a card or a raise they are those of winning the trick if
    nobody outbids or equals it later; for a target, those of taking it. They are None for declining a target, and for
    a user's action unless trials of it can find them. `gain` is the profit that a city would add, or the prize of a
    battle.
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


def list_options(state: State) -> list[Option]:
    """An option for each legal move, unless a user's rule is asking: see `trial_odds`."""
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
    tie_odds = None if state.config.hooks["roll"] else (1, tied + 1)
    for move, price, strength, stake in zip(moves, *_bid_details(state, moves), strict=True):
        if strength is None or (rival is not None and strength < rival):
            odds = (0, 1)
        elif strength == rival:
            tie_odds = tie_odds or _tie_odds(state, strength)
            odds = tie_odds
        else:
            odds = (1, 1)
        options.append(_trick_option(move, price, odds, stake, strength))
    return options


def _tie_odds(state: State, strength: float) -> tuple[int, int]:
    """The odds that the seat to move wins the roll against the other cards of this strength."""
    seats = [(state.leader + at) % state.players for at, other in enumerate(state.strengths) if other == strength]
    return dice.tie_odds(state, state.to_move, [seat for seat in seats if seat != state.to_move]).as_integer_ratio()


@lru_cache(maxsize=1 << 14)
def _trick_option(move: Move, price: int, odds: tuple[int, int], stake: str, strength: float | None) -> Option:
    """Options are frozen, so equal ones are shared. Making one is several times slower than finding it."""
    return Option(move, price, _fraction(*odds), stake, strength)


@lru_cache(maxsize=1 << 12)
def _battle_option(move: Move, stake: str, battle: Battle, counts: dice.DieCounts) -> Option:
    return Option(move, odds=dice.battle_odds(battle, counts), stake=stake, gain=battle.prize)


def target_options(state: State) -> list[Option]:
    """An option for each legal start city, or each answer to a built-in action's question."""
    config = state.config
    question = state.question
    legal = state.legal
    action = question.rule if question else None
    seat = state.to_move
    if question and question.kind == "battle":
        battles = config.edition.battles
        return [
            _battle_option(move, action, battles[move], dice.die_counts(state, seat, "battle", move)) for move in legal
        ]
    owned = state.realms[seat]
    if config.hooks["roll"] and action in _ATTACKS:
        return [
            Option(move, odds=dice.city_odds(state, seat, move), stake=action, gain=config.profit_gain(owned, move))
            for move in legal
        ]
    owners = state.owners
    options = _city_options(config, action, owned, legal)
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
        is_capital = move == config.edition.capital
        odds = dice.attack_odds(config.rules, held=held, capital=is_capital) if action in _ATTACKS else dice.CERTAIN
        return Option(move, odds=odds, stake=action, gain=gain)

    return str(move), option(held=False), option(held=True)
