"""Exact odds of clashes, the capital, battles and ties."""

from __future__ import annotations

from fractions import Fraction

from .edition import Battle
from .rules import Rules
from .state import State


def clash_odds(rules: Rules) -> Fraction:
    return Fraction(15, 36) if rules.clash_tie == "defender" else Fraction(1, 2)


def capital_odds(rules: Rules) -> Fraction:
    return Fraction(sum(face >= rules.moscow_roll for face in range(1, 7)), 6)


def battle_odds(battle: Battle) -> Fraction:
    return Fraction(len(battle.faces), 6)


def attack_odds(rules: Rules, *, held: bool, capital: bool) -> Fraction:
    return (clash_odds(rules) if held else Fraction(1)) * (capital_odds(rules) if capital else 1)


def target_odds(state: State, target: str) -> Fraction | None:
    """The chance that the action now asking succeeds on a target; None for a user's action."""
    question, edition = state.question, state.setup.edition
    if question is None or question.rule in ("key", "annex"):
        return Fraction(1)
    if question.rule in state.setup.own:
        return None
    if question.kind == "battle":
        return battle_odds(edition.battles[target])
    return attack_odds(state.setup.rules, held=target in state.owners, capital=target == edition.capital)
