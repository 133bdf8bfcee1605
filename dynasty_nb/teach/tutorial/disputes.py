"""The disputed readings and house rules, each with a position in which they part ways."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...engine.errors import checked_choice
from ...engine.game import Game
from ...engine.rules import SWITCHES, Rules
from ...text.rulebook import Entry, entry_for
from .scenarios import is_played_out, read, staged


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

    def start(self, lang: str) -> list[Game]:
        """The position under each reading, the default first."""
        return [staged(self.position, self.dice, Rules(**{self.id: value}), lang) for value in self.readings]

    def played(self, lang: str) -> list[Game]:
        games = self.start(lang)
        for game in games:
            for move in self.moves:
                if move in game.legal_moves() and not is_played_out(game, self.tricks):
                    game.play(move)
        return games

    def wordings(self, lang: str) -> list[Entry]:
        """For each reading, the clauses in which it differs from the others."""
        found = [entry_for(self.rule, game.edition, game.rules, lang) for game in self.start(lang)]
        shared = set.intersection(*({clause.text for clause in entry.clauses} for entry in found))
        own = ([c._replace(is_changed=False) for c in entry.clauses if c.text not in shared] for entry in found)
        return [entry._replace(clauses=tuple(clauses)) for entry, clauses in zip(found, own, strict=True)]


@cache
def disputes() -> dict[str, Dispute]:
    return {raw["id"]: Dispute(**raw) for raw in read("disputes")}


def dispute_named(id: str) -> Dispute:
    return disputes()[checked_choice(id, "dispute", disputes())]


def contested_cities(games: Sequence[Game]) -> tuple[str, ...]:
    """The cities whose owner is not the same in all the games."""
    owners = [game.owners for game in games]
    return tuple(city for city in games[0].edition.cities if len({held.get(city) for held in owners}) > 1)
