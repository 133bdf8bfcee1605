"""The small games in which lessons and disputes are played: the learner, Olga and Igor on the default board."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ...engine import Card, Edition, Event, Game, Position, Rules
from ...text import say

LEARNER = 0
OLGA = 1
IGOR = 2
DATA_DIR = Path(__file__).parent / "data"


@cache
def load_tutorial_data(name: str) -> Any:
    """The entry `name` of the file `data/<name>.toml`."""
    return tomllib.loads((DATA_DIR / f"{name}.toml").read_text(encoding="utf-8"))[name]


def make_scenario(position: Mapping[str, object], dice: Sequence[int], rules: Rules, lang: str) -> Game:
    """A game for the three players. `position` has arguments of `Position`; if it is empty, the game is a new one."""
    names = [say(f"ui.{name}", lang) for name in ("learner", "olga", "igor")]
    fields: dict[str, Any] = {"owners": {"tver": LEARNER, "ryazan": OLGA, "murom": IGOR}, "to_move": LEARNER}
    fields.update(position)
    setup = Position(**fields) if position else None
    return Game(names, rules, None, 0, dice=dice, setup=setup)


def play_moves(game: Game, *moves: str) -> Game:
    """A copy of the game, after these moves."""
    later = game.copy()
    for move in moves:
        later.play(move)
    return later


def cards_by_colour() -> dict[str, list[Card]]:
    """The default deck, each colour from its lowest card up."""
    suits: dict[str, list[Card]] = {}
    for card in sorted(Edition.default().deck, key=lambda card: card.value):
        suits.setdefault(card.colour, []).append(card)
    return suits


def scenario_before_win(action: str, lang: str, dice: Sequence[int] = (), **position: object) -> Game:
    """A game in which the learner is about to lead a card with this action, and the rivals can only discard."""
    suits = cards_by_colour()
    own = next(card for cards in suits.values() for card in reversed(cards) if card.action == action)
    discards = next(cards for cards in suits.values() if own not in cards)[:2]
    return make_scenario({"hands": [[own], *([card] for card in discards)], **position}, dice, Rules(), lang)


def finish_trick(game: Game) -> Game:
    """A copy of the game, after everyone has played their first card, unraised, into the trick."""
    later = game.copy()
    while later.tricks == game.tricks:
        later.play(later.legal_moves()[0])
    return later


def scenario_after_win(action: str, lang: str, dice: Sequence[int] = (), **position: object) -> Game:
    """A game in which the learner has just won this action. It has been carried out, or is waiting for a target."""
    return finish_trick(scenario_before_win(action, lang, dice, **position))


def is_scenario_over(game: Game, tricks: int) -> bool:
    """Whether the game has ended, or has played this many tricks and their actions."""
    return game.over or (game.phase == "bid" and game.tricks >= tricks)


def events_without_deals(game: Game) -> list[Event]:
    """The game's events without the deals, as a scenario's last card is followed by one that means nothing."""
    return [event for event in game.events if event.kind != "deal"]
