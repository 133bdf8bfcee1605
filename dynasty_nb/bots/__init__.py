"""Players and the coach. They see a `View`, look ahead with `lookahead`, and have nothing that your bot lacks."""

from ..engine import lookahead
from .coach import hints, review
from .factory import NAMES, make
from .win_probability import win_chances

__all__ = ["NAMES", "hints", "lookahead", "make", "review", "win_chances"]
