"""A game trick by trick, as data for its graph: coins, chances to win and turning points.

- `points` reads the coins between tricks from the log.
- `chances` replays the game for the chances to win, and picks the tricks that changed them most.
- `causes` splits such a change into what the dice, the deal and the players' decisions did.
"""

from .chances import GameHistory, TurningPoint, compute_history
from .points import HistoryPoint, list_points

__all__ = ["GameHistory", "HistoryPoint", "TurningPoint", "compute_history", "list_points"]
