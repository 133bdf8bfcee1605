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
fortress = _register(_definitions.fortress, _definitions.fortress_walls, bonus=(1, 6))
contract = _register(_definitions.contract, _definitions.contract_count, prize=(0, 10_000))
secret_goals = _register(_definitions.secret_goals, _definitions.secret_goals_pay, prize=(0, 10_000))

ALL = (
    trumps, must_beat, pass_left, protect_poorest, most_cities, teams, tithe, clock, fortress, contract, secret_goals,
)  # fmt: skip
__all__ = [
    "ALL", "clock", "contract", "fortress", "most_cities", "must_beat", "pass_left", "protect_poorest", "secret_goals",
    "teams", "tithe", "trumps",
]  # fmt: skip
