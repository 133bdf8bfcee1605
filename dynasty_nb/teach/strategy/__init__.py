"""The runs of the strategy notebook. All of them play three bots, with the default rules and edition.

- `studies` has a function for each of the notebook's questions, and `curves` the result that they give.
- `earnings` follows the coins of a game back to the tricks that brought them.
- `player` is a bot that follows the rules of thumb, and `checks` plays it against itself less one rule.

The rule book quotes the rules of thumb through `text/advice.py`, and does not import this package.
"""

from .checks import check_against_steady, check_rule
from .studies import card_worth, leads_won, moscow_worth, raise_limits, who_wins_from_here, yarlyk_worth

__all__ = [
    "card_worth",
    "check_against_steady",
    "check_rule",
    "leads_won",
    "moscow_worth",
    "raise_limits",
    "who_wins_from_here",
    "yarlyk_worth",
]
