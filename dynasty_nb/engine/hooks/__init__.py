"""Cards, timeline events and rules that users write. Nothing is registered: they act only through `Rules.extras`."""

from .decorators import card, event, rule
from .dedupe import normalize_extras
from .extra import HOOKS, Extra, ExtraKind, Hook

__all__ = ["HOOKS", "Extra", "ExtraKind", "Hook", "card", "event", "normalize_extras", "rule"]
