"""What each legal move means, and why any other is refused.

`listing` gives the price, odds and stake of each move. `trial_odds` finds the odds under a user's card, by trying it
with every roll of the dice. `refusals` reads a typed move, and names the rule that forbids it.
"""

from .listing import Option, list_options, target_options, trick_options
from .refusals import resolve_move

__all__ = ["Option", "list_options", "resolve_move", "target_options", "trick_options"]
