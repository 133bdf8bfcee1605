"""A fast bot that goes by its `Policy` alone, and the policy for each game."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from ..engine.edition import Edition
from ..engine.errors import error
from ..engine.fastpath.unchecked_view import get_legal_moves
from ..engine.game import Game
from ..engine.moves import Move
from ..engine.randomness import Seed, seed_global_random
from ..engine.rules import Rules
from ..engine.view import View
from .computation import require_turn
from .evaluator import Evaluator
from .house_rules.policy import VariantPolicy
from .policy import Policy


@lru_cache(maxsize=16)
def _make_policy(edition: Edition, rules: Rules, players: int) -> Policy:
    game = Game(players, rules, edition, seed=0)
    if any(extra.replaces or extra.kind not in ("card", "event") for extra in rules.extras):
        with seed_global_random(0):  # or a process's first game would go differently
            return VariantPolicy(game)
    return Policy(initial_view := game.public_view(), Evaluator(initial_view))


def get_policy(view: View) -> Policy:
    return _make_policy(view.edition, view.rules, len(view.seats))


def can_use_unchecked_view(view: View) -> bool:
    """Whether the policy has a formula for everything in this game, and so tries nothing out."""
    return not view.rules.extras and not view.edition.effects


class Steady:
    """Weighs what an action is worth to it and to its rivals against the chance and price of winning."""

    def __init__(self, seed: Seed) -> None:
        """It leaves nothing to chance, so the seed is not used."""
        self._names: object = None
        self._rules: object = None

    def choose(self, view: View) -> Move:
        """Its move for the seat whose view this is."""
        require_turn(view)
        if not get_legal_moves(view):  # a trial that has stopped
            raise error("not_your_turn")
        # The views of one game share their names, and looking the policy up would take a tenth of the time.
        if view.names is not self._names or view.rules is not self._rules:
            self._policy = get_policy(view)
            self._names = view.names
            self._rules = view.rules
        return self._policy.best_move(view)

    def __reduce__(self) -> tuple[Any, ...]:
        return Steady, (0,)
