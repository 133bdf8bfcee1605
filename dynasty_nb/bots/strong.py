"""A search bot. It tries its best moves in the same sampled worlds, and drops the worse half as it goes."""

from __future__ import annotations

from ..engine.chance import Seed
from ..engine.moves import Move
from ..engine.position import checked_number
from ..engine.view import View
from .search import candidates, play_out

SIMULATIONS = 4000
CANDIDATES = 8
TRUST = 15.0  # coins by which another move must beat the heuristic's choice in one sample's worth of evidence


class Strong:
    def __init__(self, seed: Seed, simulations: int | None = None) -> None:
        """`simulations` is the budget for a move, in simulated decisions."""
        self.seed = seed
        self.simulations = None if simulations is None else checked_number(simulations, "simulations", 1)

    def choose(self, view: View) -> Move:
        moves = candidates(view, CANDIDATES)
        # Users' rules are slower to simulate, and are valued by trial.
        budget = self.simulations or (SIMULATIONS // 8 if view._state.setup.own else SIMULATIONS)
        totals = dict.fromkeys(moves, 0.0)
        totals[moves[0]] = TRUST * len(moves)
        rounds = (len(moves) - 1).bit_length()
        seed, spent, worlds = f"{self.seed}/{view.tricks}/{view.phase}", 0, 0
        for round in range(1, rounds + 1):
            while spent < budget * round / rounds:
                world = view._sample_state(f"{seed}/{worlds}")
                worlds += 1
                spent += 4  # dealing a world costs about as much as four decisions
                for move in moves:
                    lead, decisions = play_out(world, move, view.seat)
                    totals[move] += lead
                    spent += decisions
            moves = sorted(moves, key=lambda move: -totals[move])[: (len(moves) + 1) // 2]
        return moves[0]
