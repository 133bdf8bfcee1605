"""The referee for a real table."""

from .panel import RefereePanel

__all__ = ["RefereePanel"]
