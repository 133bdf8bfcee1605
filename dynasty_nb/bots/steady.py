"""The bot "steady", which plays its `Policy` with no search, and the choice of policy for a game."""

from __future__ import annotations

from functools import lru_cache

from ..engine import Edition, Game, Move, Rules, Seed, View, error
from ..engine.fastpath.unchecked_view import get_legal_moves
from ..engine.randomness import seed_global_random
from .evaluator import Evaluator
from .house_rules.policy import VariantPolicy
from .incremental import require_turn
from .policy import Policy


# Few are kept: each holds tens of thousands of estimates, and a full garbage collection visits them all.
@lru_cache(maxsize=6)
def _make_policy(edition: Edition, rules: Rules, players: int) -> Policy:
    game = Game(players, rules, edition, seed=0)
    if any(extra.replaces or extra.kinds - {"card", "event"} for extra in rules.extras):
        with seed_global_random(0):  # it tries users' rules, which must not use up the first game's random numbers
            return VariantPolicy(game)
    initial_view = game.public_view()
    return Policy(initial_view, Evaluator(initial_view))


def get_policy(view: View) -> Policy:
    """The policy for this game's edition, rules and number of players. It is made once, and shared."""
    return _make_policy(view.edition, view.rules, len(view.seats))


class Steady:
    """Weighs what an action is worth to it and to its rivals against the chance and price of winning."""

    def __init__(self, seed: Seed) -> None:
        """It uses no randomness, so the seed is ignored."""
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

    def __reduce__(self) -> tuple[object, ...]:
        return Steady, (0,)
