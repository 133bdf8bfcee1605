"""Ready-made house rules. They are ours, and not the article's author's.

Each is written as you would write your own: `print(shelf.trumps.source)` shows how. `ALL` lists them in an order in
which they combine.

>>> Rules(extras=[shelf.trumps.using(colour="blue"), shelf.teams])
Rules(extras=[shelf.trumps.using(colour='blue'), shelf.teams])
"""

from . import definitions as _definitions
from .registry import register_rule as _register

trumps = _register(_definitions.trumps, bonus=(0, 100))
must_beat = _register(_definitions.must_beat)
pass_left = _register(_definitions.pass_left, count=(1, 6))
protect_poorest = _register(_definitions.protect_poorest)
most_cities = _register(_definitions.most_cities)
teams = _register(_definitions.teams, count=(2, 3))
tithe = _register(_definitions.tithe, percent=(0, 100))
clock = _register(_definitions.clock, every=(1, 100))

ALL = (trumps, must_beat, pass_left, protect_poorest, most_cities, teams, tithe, clock)
__all__ = ["ALL", "clock", "most_cities", "must_beat", "pass_left", "protect_poorest", "teams", "tithe", "trumps"]
