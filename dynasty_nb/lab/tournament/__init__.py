"""A tournament between bots that may raise, cheat or hang."""

from .playing import tournament
from .standings import Standings

__all__ = ["Standings", "tournament"]
