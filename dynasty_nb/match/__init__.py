"""A game in progress, with no widgets. A `Match` owns the game, and each screen gets a `SeatClient`.

>>> match = Match.new(["Olga", "Igor"], seed=7)
>>> olga = SeatClient(match, [0])
>>> olga.play("tver", olga.turn)
>>> SeatClient(match).view.owners
{'tver': 0}
"""

from .client import SeatClient
from .match import Match

__all__ = ["Match", "SeatClient"]
