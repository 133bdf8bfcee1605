"""Cards, timeline events and rules that users write. Nothing is registered: they act only through `Rules.extras`."""

from .company import checked_extras
from .decorators import card, event, rule
from .extra import HOOKS, Extra

__all__ = ["HOOKS", "Extra", "card", "checked_extras", "event", "rule"]
