"""Finds the legal move that a user has typed; and for an illegal one, the rule that refuses it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from .. import tricks
from ..errors import IllegalMove, closest_match, format_value, problem
from ..hooks import Extra
from ..moves import PASS, Card, Move, Phase, Playable, Word, parse_card
from ..names import NameLookup, builtin_lookup, normalize_name
from ..public_state import ReadOnlyTable, find_removing_rule
from ..state import State

Refusal = tuple[str, str, dict[str, Any]]  # rule, message, arguments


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
    offered: dict[str, Iterable[str]] = {move: (move.ru,) if isinstance(move, Word) else () for move in state.legal}
    if kind == "other":
        offered |= {move: edition.goods[move].name for move in state.legal if move in edition.goods}
    names = NameLookup(offered | {id: thing.name for id, thing in things.items()})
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
    if state.question.asked:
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
