"""The small games in which lessons and disputes are played: the learner, Olga and Igor on the lesson board."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ..engine.edition import Edition
from ..engine.events import Event
from ..engine.game import Game
from ..engine.position import Position
from ..engine.rules import Rules
from ..text import say

DATA = Path(__file__).parent / "data"
_USUAL: dict[str, Any] = {"owners": {"tver": 0, "ryazan": 1, "murom": 2}, "to_move": 0}


def read(name: str) -> Any:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))[name]


@cache
def lesson_edition() -> Edition:
    return Edition.load(DATA / "edition.toml")


def staged(position: Mapping[str, Any], dice: Sequence[int], rules: Rules, lang: str) -> Game:
    names = [say(f"ui.{name}", lang) for name in ("learner", "olga", "igor")]
    return Game(
        names, rules, lesson_edition(), 0, dice=dice, setup=Position(**_USUAL | dict(position)) if position else None
    )


def is_played_out(game: Game, tricks: int) -> bool:
    return game.over or (game.phase == "bid" and game.tricks >= tricks)


def story(game: Game) -> list[Event]:
    """The events, less the deal that follows the last card."""
    return [event for event in game.events if event.kind != "deal"]
