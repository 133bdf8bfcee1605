"""The disputed readings and house rules, each with a position in which they part ways."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...engine.errors import check_choice
from ...engine.game import Game
from ...engine.rules import SWITCHES, Rules
from ...text.rulebook import RuleEntry, get_rule_entry
from .scenarios import is_scenario_over, load_tutorial_data, make_scenario


@dataclass(frozen=True)
class Dispute:
    id: str
    rule: str
    article: Sequence[str]
    doubt: Sequence[str]
    default: Sequence[str]
    example: Sequence[str]
    shows: Sequence[str]
    position: Mapping[str, Any]
    moves: Sequence[str]
    dice: Sequence[int] = ()
    tricks: int = 1

    @property
    def readings(self) -> tuple[Any, ...]:
        return SWITCHES[self.id]

    def start_games(self, lang: str) -> list[Game]:
        """The position under each reading, the default first."""
        return [make_scenario(self.position, self.dice, Rules(**{self.id: value}), lang) for value in self.readings]

    def play_games(self, lang: str) -> list[Game]:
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
    return {raw["id"]: Dispute(**raw) for raw in load_tutorial_data("disputes")}


def get_dispute(id: str) -> Dispute:
    return load_disputes()[check_choice(id, "dispute", load_disputes())]


def contested_cities(games: Sequence[Game]) -> tuple[str, ...]:
    """The cities whose owner is not the same in all the games."""
    owners = [game.owners for game in games]
    return tuple(city for city in games[0].edition.cities if len({held.get(city) for held in owners}) > 1)
