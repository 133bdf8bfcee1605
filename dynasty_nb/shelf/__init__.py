"""Ready-made house rules. They are ours, and not the article's author's.

Each is written as you would write your own: `print(shelf.trumps.source)` shows how. `ALL` lists them in an order in
which they combine.

>>> Rules(extras=[shelf.trumps.using(colour="blue"), shelf.teams])
Rules(extras=[shelf.trumps.using(colour='blue'), shelf.teams])
"""

from . import definitions as _examples
from .registry import register_rule as _stocked

trumps = _stocked(_examples.trumps, bonus=(0, 100))
must_beat = _stocked(_examples.must_beat)
pass_left = _stocked(_examples.pass_left, count=(1, 6))
protect_poorest = _stocked(_examples.protect_poorest)
most_cities = _stocked(_examples.most_cities)
teams = _stocked(_examples.teams, count=(2, 3))
tithe = _stocked(_examples.tithe, percent=(0, 100))
clock = _stocked(_examples.clock, every=(1, 100))

ALL = (trumps, must_beat, pass_left, protect_poorest, most_cities, teams, tithe, clock)
__all__ = ["ALL", "clock", "most_cities", "must_beat", "pass_left", "protect_poorest", "teams", "tithe", "trumps"]
