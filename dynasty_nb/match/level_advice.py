"""Finds the level of bots that a player should try next, from the results in their autosaves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ..bots import NAMES
from ..engine import Game
from ..files.saves import SaveData, SaveMetadata
from ..text import say
from ..workspace.autosaves import SavedGame
from .match import Match
from .seats import built_in_seats, number_duplicates

FIRST_LEVEL = "novice"
RECENT_GAMES = 5
WINS_NEEDED = 3  # of the recent games


class LevelAdvice(NamedTuple):
    """The level that is `suggested`, after so many `wins` in the last `games` against the level that was `played`."""

    suggested: str
    played: str
    wins: int
    games: int


def _rivals_level(metadata: SaveMetadata) -> str | None:
    """None unless it is a real game of one person against built-in bots of one level."""
    rivals = [metadata.bots[seat] for seat in built_in_seats(metadata)]
    is_alone = metadata.bots.count(None) == 1 and len(rivals) == len(metadata.bots) - 1
    counts = not metadata.practice and is_alone and len(set(rivals)) == 1
    return rivals[0] if counts and rivals[0] in NAMES else None


def find_current_level(saves: Iterable[SavedGame]) -> str:
    """The level of the bots in the newest of `saves` that has one, or else that of the first game."""
    return next(filter(None, (_rivals_level(saved.metadata) for saved in saves)), FIRST_LEVEL)


def _earlier_results(game: Game, level: str, saves: Iterable[SavedGame]) -> Iterator[bool]:
    """Whether the person won each other game against this level. A game that was saved twice counts once."""
    seen = {(game.seed, *map(str, game.moves))}
    for saved in saves:
        save = saved.save
        if not isinstance(save, SaveData) or not save.table.over:
            continue
        if _rivals_level(save.table) != level or (save.seed, *save.moves) in seen:
            continue
        seen.add((save.seed, *save.moves))
        if (scores := saved.scores) and len(scores) == len(save.table.bots):
            yield scores[save.table.bots.index(None)] == max(scores)


def advise_level(match: Match, saves: Iterable[SavedGame]) -> LevelAdvice | None:
    """The advice after this match, if there is any. `saves` come the newest first, and may include the match's own.

    After a win, it is the next level if enough recent games were won. After a loss, it is the level below if more games
    in a row were lost than there are players: an equal player wins one of that many.
    """
    level = _rivals_level(match.metadata)
    game = match.game
    if level is None or not game.over:
        return None
    has_won = match.people[0] in game.winners
    at = NAMES.index(level) + (1 if has_won else -1)
    if not 0 <= at < len(NAMES):
        return None
    games = RECENT_GAMES if has_won else len(game.seats) + 1
    results = [has_won, *islice(_earlier_results(game, level, saves), games - 1)]
    is_due = sum(results) >= WINS_NEEDED if has_won else results == [False] * games
    return LevelAdvice(NAMES[at], level, sum(results), len(results)) if is_due else None


def match_at_level(match: Match, level: str, lang: str) -> Match:
    """A new game like this match's, in which every bot is of this level and is named in `lang`."""
    game = match.game
    seats = [None if bot is None else level for bot in match.seats]
    names = [say(f"ui.bot_{level}", lang) if bot else name for name, bot in zip(game.names, seats, strict=True)]
    return Match(Game(number_duplicates(names), game.rules, game.edition), seats)
