"""Understands a loosely typed move, or says which rule refuses it."""

from __future__ import annotations

import re
from typing import Any

from .bidding import auction_gap, auction_price, price
from .errors import IllegalMove, brief, nearest, problem
from .moves import PASS, Card, Move
from .notation import parse_card
from .state import State
from .words import Lookup, fold, known

Refusal = tuple[str, str, dict[str, Any]]  # rule, message, arguments


def understand(state: State, typed: object) -> Move:
    """The legal move that was meant. Raises `IllegalMove` if there is none."""
    if state.phase == "over":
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
    if state.trick and bid.colour != state.trick[0].colour:
        if bid.card not in state.legal:
            return "follow", "must_follow", {"colour": state.trick[0].colour}
        return "follow", "discard_raised", {}
    if setup.auction:
        return "raise", "raise_later", {}
    if bid.total > setup.rules.max_value:
        return "raise", "over_max", {"limit": setup.rules.max_value}
    return "raise", "too_dear", {"price": price(state, seat, bid.points), "coins": state.coins[seat]}


def _auction(state: State, answer: str) -> Refusal:
    if not re.fullmatch(r"\+\d{1,6}", answer):
        return "raise", "raise_expected", {}
    seat, points, limit = state.to_move, int(answer), state.setup.rules.max_value
    if points < (least := max(1, auction_gap(state, seat))):
        return "raise", "raise_too_low", {"least": least}
    if state.trick[(seat - state.leader) % state.players].total + points > limit:
        return "raise", "over_max", {"limit": limit}
    return "raise", "too_dear", {"price": auction_price(state, seat, points), "coins": state.coins[seat]}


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
