"""What the referee knows of a physical game between two tricks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..engine.config import GameConfig
from ..engine.hooks.labels import Label
from .secrets import PhysicalSecret


class TrickNotes(NamedTuple):
    """What the lab measures in a trick: the `scores` and the mean `tax` marker as it was won, and if it did nothing.

    The scores are None if they depend on a secret, and `is_idle` is None if a rule was left to the players.
    """

    scores: tuple[float, ...] | None
    tax: float
    is_idle: bool | None


class Ending(NamedTuple):
    """A finished game's `edition`, as JSON, and its final `scores`. These are None if they cannot be worked out."""

    edition: str
    scores: tuple[float, ...] | None


class GameNotes(NamedTuple):
    """What is kept so that the game can be measured once it is over.

    `rules` are those of the latest trick, as JSON. `setting` is a checksum of them, the edition and the number of
    players, and the game `is_mixed` if that has changed since the first trick. `starts` are None if the referee joined
    a game that was under way.
    """

    id: str
    rules: str
    setting: int
    starts: tuple[str, ...] | None
    is_mixed: bool = False
    last_trick: TrickNotes | None = None
    ending: Ending | None = None


class BoardState(NamedTuple):
    """The state of the game between two tricks. `tax` is in per cent, and `won` lists the battles that have been won.

    `coins` and `tax` are by seat. If they are too short, the other seats have their starting values.
    """

    coins: tuple[int, ...] = ()
    tax: tuple[int, ...] = ()
    owners: Mapping[str, int] = {}
    yarlyk: int | None = None
    time: int = 0
    won: tuple[str, ...] = ()
    tricks: int = 0
    is_set_up: bool = False
    is_over: bool = False
    memory: dict[str, object] | None = None  # what users' rules have stored
    marks: Mapping[str | int | None, Label] = {}
    secrets: tuple[PhysicalSecret, ...] = ()
    setup_rules_run: tuple[str, ...] | None = None  # None in a score of an earlier format
    has_manual_rules: bool = False  # whether any rule has been left to the players, so that `memory` lacks its part
    notes: GameNotes | None = None

    def fit_to(self, config: GameConfig, players: int) -> BoardState:
        """The closest state that is valid for this number of players, edition and rules."""
        edition = config.edition
        rates = [*self.tax, *[0] * players][:players]
        owners = {city: seat for city, seat in self.owners.items() if seat < players and city in edition.cities}
        if config.has_one_city_token:  # each seat keeps only its latest city
            owners = {city: seat for seat, city in {seat: city for city, seat in owners.items()}.items()}
        places = {None, *range(players), *edition.cities}
        rules = {*config.actions, *(part.id for extra in config.rules.extras for part in (extra, *extra.parts))}
        return self._replace(
            coins=(*self.coins, *[config.rules.start_coins] * players)[:players],
            tax=tuple(min(edition.tax, key=lambda step: abs(step - rate)) for rate in rates),
            owners=owners,
            yarlyk=self.yarlyk if self.yarlyk is not None and self.yarlyk < players else None,
            time=min(self.time, len(config.timeline) - (1 if self.is_over else 2)),
            won=tuple(battle for battle in self.won if battle in edition.battles),
            marks={place: label for place, label in self.marks.items() if place in places and label.rule in rules},
            secrets=tuple(secret.with_cards(config.deck) for secret in self.secrets if secret.seat < players),
        )

    def without_seat(self, gone: int) -> BoardState:
        """The state after a player has left. Their cities are freed, and the others keep what they have."""

        def moved(seat: int) -> int:
            return seat - (seat > gone)

        marks = ((place, label) for place, label in self.marks.items() if place != gone)
        return self._replace(
            coins=(*self.coins[:gone], *self.coins[gone + 1 :]),
            tax=(*self.tax[:gone], *self.tax[gone + 1 :]),
            owners={city: moved(seat) for city, seat in self.owners.items() if seat != gone},
            yarlyk=None if self.yarlyk is None or self.yarlyk == gone else moved(self.yarlyk),
            marks={moved(place) if isinstance(place, int) else place: label for place, label in marks},
            secrets=tuple(each._replace(seat=moved(each.seat)) for each in self.secrets if each.seat != gone),
            notes=self.notes and self.notes._replace(ending=None),
        )

    def next_seat_to_start(self, players: int) -> int | None:
        """The next seat to pick its first city."""
        waiting = (seat for seat in range(players) if seat not in self.owners.values())
        return None if self.is_set_up else next(waiting, None)
