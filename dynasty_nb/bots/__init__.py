"""Computer players and the coach.

- `policy` and `evaluator` value moves and positions by formulas. That is all of "steady".
- `house_rules` corrects those values under users' rules, and `trials` values what has no formula.
- `answers` values the answers to a user's question, and `long_term` what they bring after their action.
- `endgame` rules out the moves that end a lost game or prolong a won one; the policy picks among the rest.
- `win_model` turns a position between tricks into chances to win.
- `strong` and `coach` play each move out to the end of the hand in sampled games, and ask the win model there.
- `rollouts` does that for the coach, and `racing` keeps it within a budget.
- `history` follows the chances through a game, and finds its turning points.
- `beginners` are "novice" and "casual", and `styles` are the bots with one simple strategy each.
- `factory` makes bots, and `runner` lets them play a game.

Our bots decide from what a `View` shows, and look ahead with `lookahead`, as a user's bot can. They are faster than a
user's would be, as they also use `engine.fastpath`, which is not public.
"""

from ..engine import lookahead
from .coach import hints, review
from .factory import NAMES, make
from .styles import STYLES
from .win_probability import win_chances

__all__ = ["NAMES", "STYLES", "hints", "lookahead", "make", "review", "win_chances"]
