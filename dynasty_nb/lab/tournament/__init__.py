"""A tournament between bots that may raise, cheat or hang."""

from .result import Standings
from .runner import tournament

__all__ = ["Standings", "tournament"]
