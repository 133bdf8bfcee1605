"""A search bot. It tries its best moves in the same sampled worlds, and drops the worse half as it goes."""

from __future__ import annotations

from ..engine.chance import Seed
from ..engine.moves import Move
from ..engine.position import checked_number
from ..engine.view import View
from .search import candidates, play_out
from .worth import appraiser

SIMULATIONS = 8000
CANDIDATES = 8
HEAD_START = 0.1  # for the heuristic's choice, in summed chances to win, so that noise alone does not displace it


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
        totals[moves[0]] = HEAD_START
        prospects = appraiser(view._state.setup, len(view.seats)).prospects
        rounds = (len(moves) - 1).bit_length()
        seed, spent, worlds = f"{self.seed}/{view.tricks}/{view.phase}", 0, 0
        for round in range(1, rounds + 1):
            while spent < budget * round / rounds:
                world = view._sample_state(f"{seed}/{worlds}")
                worlds += 1
                spent += 4  # dealing a world costs about as much as four decisions
                for move in moves:
                    outcome, decisions = play_out(world, move)
                    totals[move] += prospects(outcome, view.seat)
                    spent += decisions
            moves = sorted(moves, key=lambda move: -totals[move])[: (len(moves) + 1) // 2]
        return moves[0]
