"""A tournament between bots that may raise, cheat or hang."""

from .result import TournamentResult
from .runner import tournament

__all__ = ["TournamentResult", "tournament"]
