"""A game and who sits at it. No widgets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from rapidfuzz.distance import OSA

from .. import bots as players
from ..bots import BotLike
from ..engine.chance import Seed
from ..engine.edition import Edition
from ..engine.errors import DynastyError, brief, error
from ..engine.files import PathLike
from ..engine.game import MAX_NAME, MAX_PLAYERS, MIN_PLAYERS, Game
from ..engine.position import checked_number
from ..engine.record import TableNotes
from ..engine.refusals import understand
from ..engine.rules import Rules
from ..engine.words import fold
from ..text import say

Seat = BotLike | None  # None is a person


def seated(players_given: int | Sequence[BotLike], lang: str) -> tuple[list[str], list[Seat]]:
    """Names and seats. A bot's name or a function seats that bot, any other text a person; a count, you and bots."""
    if isinstance(players_given, int):
        players_given = ["You", *["steady"] * (checked_number(players_given, "players", MIN_PLAYERS, MAX_PLAYERS) - 1)]
    if isinstance(players_given, str) or not hasattr(players_given, "__iter__"):
        example = 'play(["You", "steady"], rules=...), play(resume=game)'
        raise error("wrong_type", place="players", value=brief(players_given), example=example)
    names: list[str] = []
    seats: list[Seat] = []
    for player in players_given:
        if not isinstance(player, str):
            seats.append(player)
            players.make(player)
            names.append(players.name_of(player)[:MAX_NAME])
        elif fold(player) in players.NAMES:
            seats.append(fold(player))
            names.append(say(f"ui.bot_{fold(player)}", lang))
        else:
            seats.append(None)
            names.append(say("ui.learner", lang) if player == "You" else player)
    return numbered(names), seats


def numbered(names: Sequence[str]) -> list[str]:
    """Tells namesakes apart."""
    distinct: list[str] = []
    for name in names:
        numbers = (f"{name[: MAX_NAME - 3]} {number}" for number in count(1))
        free = (each for each in numbers if each not in names and each not in distinct)
        distinct.append(next(free) if names.count(name) > 1 else name)
    return distinct


def misspelt_bots(sitting: Sitting, lang: str) -> str:
    """A note on people whose names are one slip away from a bot's."""
    names = [sitting.game.names[seat] for seat in sitting.people]
    slips = [(name, bot) for name in names for bot in players.NAMES if OSA.distance(fold(name), bot) == 1]
    return " ".join(say("ui.misspelt_bot", lang, name=name, bot=bot) for name, bot in slips)


@dataclass
class Sitting:
    game: Game
    seats: Sequence[Seat]
    practice: bool = False
    auto: bool = False  # forced moves play themselves

    def __post_init__(self) -> None:
        self._own_bots = [None if bot is None or isinstance(bot, str) else players.make(bot) for bot in self.seats]

    @staticmethod
    def new(
        players_given: int | Sequence[BotLike],
        rules: Rules | PathLike | None,
        edition: Edition | PathLike | None,
        seed: Seed | None,
        lang: str,
    ) -> Sitting:
        names, seats = seated(players_given, lang)
        return Sitting(Game(names, rules, edition, seed), seats)

    @staticmethod
    def restored(game: Game, notes: TableNotes, known: Sequence[Seat] = ()) -> Sitting:
        """Seats a saved game again. A bot written in a cell is looked for in `known`, and "steady" stands in for it."""
        by_name: dict[str, BotLike] = {name: name for name in players.NAMES}
        by_name |= {players.name_of(bot): bot for bot in known if bot is not None}
        names = notes.bots if len(notes.bots) == len(game.seats) else [None] * len(game.seats)
        return Sitting(game, [name if name is None else by_name.get(name, "steady") for name in names], notes.practice)

    @property
    def notes(self) -> TableNotes:
        names = [None if bot is None else players.name_of(bot) for bot in self.seats]
        return TableNotes(bots=names, practice=self.practice, over=self.game.over)

    @property
    def people(self) -> list[int]:
        return [seat for seat, bot in enumerate(self.seats) if bot is None]

    def _is_decision(self, game: Game) -> bool:
        return game.to_move in self.people and not (self.auto and len(game.legal_moves()) == 1)

    @property
    def waits_for_person(self) -> bool:
        return self._is_decision(self.game)

    def thinker(self) -> Callable[[], str]:
        """Finds the move of the bot to move, or a person's forced one. It can run in another thread."""
        game = self.game.copy()
        seat = game._state.to_move
        # A built-in bot is seeded by the move, so that it plays the same after an undo or a resumed save.
        bot = self._own_bots[seat] or players.make(self.seats[seat] or "steady", f"{game.seed}/{len(game.moves)}")

        def think() -> str:
            try:
                return understand(game._state, bot.choose(game.view(seat)))
            except (Exception, SystemExit) as cause:
                reason = cause if isinstance(cause, DynastyError) else f"{type(cause).__name__}: {brief(cause)}"
                raise error("bot_failed", name=game.names[seat], seed=game.seed, reason=reason) from cause

        return think

    @property
    def can_undo(self) -> bool:
        return any(event.kind == "move" and event.seat in self.people for event in self.game.events)

    def undo(self) -> None:
        """Goes back to a person's last decision."""
        game = self.game.copy()
        game.undo()
        while game.moves and not self._is_decision(game):
            game.undo()
        self.game, self.practice = game, True
