"""Players and the coach. They see a `View`, look ahead with `lookahead`, and have nothing that your bot lacks."""

from ..engine import lookahead
from .chances import win_chances
from .coach import hints, review
from .players import NAMES, make

__all__ = ["NAMES", "hints", "lookahead", "make", "review", "win_chances"]
