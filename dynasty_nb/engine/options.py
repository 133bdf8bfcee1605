"""For each move, its price, odds and stake; or the rule that refuses it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

from . import tricks
from .edition import Battle
from .errors import IllegalMove, brief, nearest, problem
from .moves import PASS, Card, Move, Play, parse_card, raised
from .rules import Rules
from .state import State
from .words import Lookup, fold, known

Refusal = tuple[str, str, dict[str, Any]]  # rule, message, arguments
CERTAIN, HOPELESS = Fraction(1), Fraction(0)
MOST_SITUATIONS_KEPT = 5000


@dataclass(frozen=True, slots=True)
class Option:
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
    strength: int | None = None
    gain: int | None = None
    chance: float | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "chance", None if self.odds is None else self.odds.numerator / self.odds.denominator)


@cache
def _attack_odds(clash_tie: str, moscow_roll: int, held: bool, capital: bool) -> Fraction:
    clash = Fraction(15, 36) if clash_tie == "defender" else Fraction(1, 2)
    last_roll = Fraction(sum(face >= moscow_roll for face in range(1, 7)), 6)
    return (clash if held else CERTAIN) * (last_roll if capital else CERTAIN)


def attack_odds(rules: Rules, *, held: bool, capital: bool) -> Fraction:
    """The odds that the City card takes a city: the clash if it is `held`, then the roll for the `capital`."""
    return _attack_odds(rules.clash_tie, rules.moscow_roll, held, capital)


@cache
def battle_odds(battle: Battle) -> Fraction:
    return Fraction(len(battle.faces), 6)


@cache
def _share_of_a_tie(rivals: int) -> Fraction:
    return Fraction(1, rivals + 1)


def _trick_odds(strength: int | None, best_rivals: list[Play]) -> Fraction:
    best = best_rivals[0].strength if best_rivals else None
    if strength is None or (best is not None and strength < best):
        return HOPELESS
    return _share_of_a_tie(len(best_rivals)) if strength == best else CERTAIN


def options_in(state: State) -> list[Option]:
    """An option for each legal move."""
    if state.phase == "bid":
        return _bid_options(state)
    return _auction_options(state) if state.phase == "raise" else _target_options(state)


def _bid_option(state: State, bid: Card, best_rivals: list[Play]) -> Option:
    cost, strength = tricks.price(state, state.to_move, bid.points), tricks.strength_now(state, bid)
    return Option(bid, cost, _trick_odds(strength, best_rivals), tricks.action_at_stake(state, bid), strength)


def _bid_options(state: State) -> list[Option]:
    setup, best = state.setup, tricks.leading(state.plays)
    legal: Any = state.legal
    if setup.priced_by_hooks:
        return [_bid_option(state, bid, best) for bid in legal]
    # With no user's rule in it, a bid's option depends on just these, so it is made once.
    situation = (state.trick[0].card, best[0].strength, len(best)) if best else None
    try:
        return [*map(setup.known_options[situation].__getitem__, legal)]
    except KeyError:
        if len(setup.known_options) > MOST_SITUATIONS_KEPT:
            setup.known_options.clear()
        made = setup.known_options.setdefault(situation, {})
        made |= {bid: _bid_option(state, bid, best) for bid in legal if bid not in made}
        return [made[bid] for bid in legal]


def _auction_options(state: State) -> list[Option]:
    seat = state.to_move
    own, best = state.trick[tricks.place_in_trick(state, seat)], tricks.best_rivals(state, seat)
    stake, options = tricks.action_at_stake(state, own), []
    for move in state.legal:
        cost = tricks.auction_price(state, seat, move.points)
        strength = tricks.strength_now(state, raised(own, move.points))
        options.append(Option(move, cost, _trick_odds(strength, best), stake, strength))
    return options


def _target_options(state: State) -> list[Option]:
    setup, question, realm = state.setup, state.question, state.realms[state.to_move]
    action, edition, profit = question.rule if question else None, setup.edition, setup.income(realm)[0]
    options = []
    for move in state.legal:
        odds, gain = None, None
        is_ours = move != PASS and action not in setup.own
        if is_ours and question and question.kind == "battle":
            odds, gain = battle_odds(edition.battles[move]), edition.battles[move].prize
        elif is_ours:
            odds, gain = CERTAIN, setup.income(setup.realm_after(realm, move))[0] - profit
            if action in ("city", "campaign"):
                odds = attack_odds(setup.rules, held=move in state.owners, capital=move == edition.capital)
        options.append(Option(move, 0, odds, action, None, gain))
    return options


def understand(state: State, typed: object) -> Move:
    """The legal move that was meant. Raises `IllegalMove` if there is none."""
    for move in state.legal:
        if move is typed:
            return move
    if not state.legal:
        raise IllegalMove("end", problem("game_over"))
    meant = typed if isinstance(typed, str) and typed in state.legal else _spelt_right(state, typed)
    if meant in state.legal:
        return state.legal[state.legal.index(meant)]
    reasons = {"start": _start, "bid": _bid, "raise": _auction, "target": _target}
    rule, message, arguments = reasons[state.phase](state, meant)
    choices = state.legal
    if isinstance(meant, Card):
        choices = tuple(move for move in choices if move.startswith(meant.card))[::-1] or choices
    guess = choices[0] if isinstance(meant, Card) and choices[0].startswith(meant.card) else nearest(meant, choices)
    raise IllegalMove(rule, problem(message, suggestion=guess, value=brief(typed), **arguments))


def _spelt_right(state: State, typed: object) -> str:
    if state.phase == "bid":
        return parse_card(typed, state.setup.own) or fold(typed)
    if state.phase == "raise":
        return known("move").find(typed) or fold(typed).replace(" ", "")
    edition = state.setup.edition
    things = edition.battles if state.question and state.question.kind == "battle" else edition.cities
    names = Lookup(dict.fromkeys(state.legal, ()) | {id: thing.name for id, thing in things.items()})
    return names.find(typed) or known("move").find(typed) or fold(typed)


def _start(state: State, city: str) -> Refusal:
    edition = state.setup.edition
    if city not in edition.cities:
        return "start", "city_expected", {}
    return "start", "start_capital" if city == edition.capital else "start_taken", {"city": edition.cities[city].name}


def _bid(state: State, bid: str) -> Refusal:
    seat, setup = state.to_move, state.setup
    if not isinstance(bid, Card):
        return "follow" if state.trick else "lead", "card_expected", {}
    if bid.card not in state.hands[seat]:
        return "deal", "not_in_hand", {}
    if bid.card not in tricks.playable_cards(state, seat):
        return "follow", "must_follow", {"colour": state.trick[0].colour}
    if tricks.strength_now(state, bid) is None:
        return "follow", "discard_raised", {}
    if setup.auction:
        return "raise", "raise_later", {}
    if bid.total > setup.rules.max_value:
        return "raise", "over_max", {"limit": setup.rules.max_value}
    return "raise", "too_dear", {"price": tricks.price(state, seat, bid.points), "coins": state.coins[seat]}


def _auction(state: State, answer: str) -> Refusal:
    if not re.fullmatch(r"\+\d{1,6}", answer):
        return "raise", "raise_expected", {}
    seat, points, limit = state.to_move, int(answer), state.setup.rules.max_value
    if points < (least := tricks.auction_raises(state, seat).start):
        return "raise", "raise_too_low", {"least": least}
    if state.trick[tricks.place_in_trick(state, seat)].total + points > limit:
        return "raise", "over_max", {"limit": limit}
    return "raise", "too_dear", {"price": tricks.auction_price(state, seat, points), "coins": state.coins[seat]}


def _target(state: State, target: str) -> Refusal:
    assert state.question is not None
    edition, seat, rule, kind = state.setup.edition, state.to_move, state.question.rule, state.question.kind
    if target == PASS:
        return "target", "cannot_pass", {}
    if rule in state.setup.own:
        return rule, "not_offered", {}
    if kind == "battle":
        return rule, "battle_gone" if target in edition.battles else "battle_expected", {}
    if target not in edition.cities:
        return rule, "city_expected", {}
    city = {"city": edition.cities[target].name}
    if target in state.realms[seat]:
        return "target", "own_city", city
    if target in state.setup.border(state.realms[seat]):
        return "last_city", "city_safe", city
    return (rule, "no_route", city) if state.realms[seat] else ("last_city", "reenter_capital", city)
