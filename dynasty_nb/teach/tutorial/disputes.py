"""Plays out the example of each switch under each of its values. They are declared in `text/data/switches.toml`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ...engine import Game, Rules
from ...engine.errors import check_choice
from ...engine.rules import SWITCHES
from ...text.rulebook import RuleEntry, get_rule_entry
from ...text.switches import DisputeStory, load_switches
from .scenarios import is_scenario_over, make_scenario


class Dispute(DisputeStory):
    """The story and example of the switch `id`, which changes the rule book's entry `rule`."""

    id: str
    rule: str

    @property
    def readings(self) -> tuple[str | bool, ...]:
        """The switch's values, the default first."""
        return SWITCHES[self.id]

    def start_games(self, lang: str) -> list[Game]:
        """The position under each reading, the default first."""
        variants = [Rules().replace(**{self.id: value}) for value in self.readings]
        return [make_scenario(self.position, self.dice, rules, lang) for rules in variants]

    def play_games(self, lang: str) -> list[Game]:
        """The games of `start_games` after the example's moves."""
        games = self.start_games(lang)
        for game in games:
            for move in self.moves:
                if move in game.legal_moves() and not is_scenario_over(game, self.tricks):
                    game.play(move)
        return games

    def differing_entries(self, lang: str) -> list[RuleEntry]:
        """For each reading, the clauses in which it differs from the others."""
        found = [get_rule_entry(self.rule, game.edition, game.rules, lang) for game in self.start_games(lang)]
        shared = set.intersection(*({clause.text for clause in entry.clauses} for entry in found))
        own = ([c._replace(is_changed=False) for c in entry.clauses if c.text not in shared] for entry in found)
        return [entry._replace(clauses=tuple(clauses)) for entry, clauses in zip(found, own, strict=True)]


@cache
def load_disputes() -> dict[str, Dispute]:
    """A dispute for every switch, by the switch's name. One that declares no story has empty texts and no moves."""
    return {id: Dispute(id=id, rule=switch.rule, **dict(switch.dispute)) for id, switch in load_switches().items()}


def get_dispute(id: str) -> Dispute:
    """The dispute about a switch that the user has named."""
    return load_disputes()[check_choice(id, "dispute", load_disputes())]


def contested_cities(games: Sequence[Game]) -> tuple[str, ...]:
    """The cities whose owner is not the same in all the games."""
    owners = [game.owners for game in games]
    return tuple(city for city in games[0].edition.cities if len({held.get(city) for held in owners}) > 1)
