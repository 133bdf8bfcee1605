"""The rules of the game. The engine reads no files, draws nothing, and words no messages.

- `game`, `view`, `rules`, `edition`, `position`, `events`, `moves`, `errors`: what users hold. Whatever games share
  is frozen.
- `state`, `config`, `randomness`: what changes in a game, what is fixed by its edition and rules, and dice and deals.
- `state_reader`, `public_state`: the attributes that `Game`, `View` and `Table` have in common.
- `phases`: how a move changes the state. `tricks`: who may play what, who wins, and for which action.
- `dice`: ties, clashes and battles, with their odds.
- `options`: each legal move's price, odds and stake, and the rule that refuses an illegal one.
- `actions`: `Table` and the built-in cards. `hooks`: users' cards, timeline events and rules.
- `hidden`: what a seat knows of the other hands. `lookahead`: trials and play-outs for bots.
- `history`: a game's record, and playing on under other rules.
- `fastpath`: tuned versions of some of the above.

Nothing above the engine reads a `State` or compares the colours of cards: it asks a `View`. A card's strength is
recorded as the card is played, and events carry it. Errors and events are data, from which the game log, the referee,
the lessons' checks and the lab's measures are all made.

The names that are used most are imported here, so other packages write `from ..engine import Game, View`.
"""

from .edition import Edition
from .errors import DynastyError, IllegalMove, error
from .events import BANK, Event
from .game import Game
from .hooks import Extra
from .moves import PASS, Card, Move
from .names import Name
from .options import Option
from .position import Position
from .randomness import Seed
from .rules import PathLike, Rules
from .view import View

__all__ = [
    "BANK",
    "PASS",
    "Card",
    "DynastyError",
    "Edition",
    "Event",
    "Extra",
    "Game",
    "IllegalMove",
    "Move",
    "Name",
    "Option",
    "PathLike",
    "Position",
    "Rules",
    "Seed",
    "View",
    "error",
]
