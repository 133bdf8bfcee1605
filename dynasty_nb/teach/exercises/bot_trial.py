"""The games of a pupil's bot against two copies of a rival, and the moves in them that a hint can point at."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...bots.coach import Mistake, review
from ...bots.diagnostics import Place
from ...bots.factory import BotLike
from ...engine.edition import Edition
from ...engine.game import Game
from ...engine.rules import Rules
from ...lab.measures import win_share
from ...lab.plan import fresh_bot
from ...lab.runner import progress_bar
from ...text import say
from ...workers.isolation import Apart
from ...workers.jobs import Clock, Forfeit, Match, returning_place, unpacked
from ...workers.pickling import sendable
from ...workers.replay_points import Moment, replayed
from .expected_moves import Task, Wanted, deviations

SEATS, MOST_TRICKS = 3, 1000
GAMES_BETWEEN_LOOKS = 60
# A rung ends early once the share is this many standard errors from the one needed. Luck goes so far once in 700 looks.
CLEAR_ERRORS = 3
QUIET_SECONDS = 3  # before a progress bar is shown
GAMES_REVIEWED, GAMES_COMPARED = 3, 60


class Rung(NamedTuple):
    """The `rival`, the id of its `name`, and the most `games` that are played.

    A bot passes if its moves are those of the `task`, or if it wins the share that is `needed`. A rung that needs no
    share has a `duel` for a bot that plays otherwise: a rung against the exercise's own solution.
    """

    rival: BotLike
    name: str
    games: int
    needed: float | None = None
    task: Task | None = None
    duel: Rung | None = None
    is_short: bool = False


class _Result(NamedTuple):
    number: int
    share: float
    moves: list[str]


@dataclass(frozen=True)
class _FindLine:
    """A job that asks the bot for one move again, to find the line that gives it."""

    bot: Any
    game: Game

    def __call__(self, clock: Clock) -> Place | None:
        seat = self.game.to_move or 0
        clock.loading(seat)
        bot = fresh_bot(unpacked(self.bot), "line")
        clock.thinking(seat)
        return returning_place(bot, self.game.view(seat))


class Climb:
    """Each deal is played from every seat, so that a copy of the rival wins a third of the games, and no more.

    `deviations` has, for each part of the rung's task that the bot has not followed, the first such move.
    """

    def __init__(self, rung: Rung, place: Apart) -> None:
        self.rung, self.place = rung, place
        self.edition = Edition.short() if rung.is_short else Edition.default()
        self.results: list[_Result] = []
        self.deviations: dict[str, tuple[Moment, Wanted]] = {}
        self._box = sendable((Rules(), self.edition))

    @property
    def share(self) -> float:
        return sum(result.share for result in self.results) / len(self.results)

    def errors_above(self, level: float) -> float:
        return float((self.share - level) / (level * (1 - level) / len(self.results)) ** 0.5)

    def is_settled(self) -> bool:
        rung, games = self.rung, len(self.results)
        if games == rung.games or (rung.duel and self.deviations):
            return True
        if rung.needed is None or games % GAMES_BETWEEN_LOOKS:
            return False
        return abs(self.errors_above(rung.needed)) > CLEAR_ERRORS

    def play_until(self, deadline: float) -> None:
        """Plays at least one game. Raises `Forfeit` if the bot fails."""
        self._play()
        with progress_bar(self.rung.games, shown=True, delay=QUIET_SECONDS) as bar:
            while not self.is_settled() and time.monotonic() < deadline:
                self._play()
                bar.update()

    def _play(self) -> None:
        number = len(self.results)
        seat, seed = number % SEATS, f"ladder/{number // SEATS}"
        bots = [self.place.code if other == seat else self.rung.rival for other in range(SEATS)]
        match = Match(self._box, bots, seed, MOST_TRICKS, draws_starts=False, only_timed=seat)
        winners, moves = self.place.run(match)
        self.results.append(_Result(number, win_share(winners, seat) if winners else 0, moves))
        if self.rung.task and number < GAMES_COMPARED:
            game = self.game(number, moves)
            for at, wanted in deviations(game, seat, self.rung.task):
                self.deviations.setdefault(wanted.part, (Moment(game, at, seat), wanted))

    def game(self, number: int, moves: Any) -> Game:
        numbers = iter(range(1, SEATS))
        rival = say(f"exercise.name_{self.rung.name}")
        names = [
            say("exercise.your_bot") if at == number % SEATS else f"{rival} {next(numbers)}" for at in range(SEATS)
        ]
        return replayed(names, Rules(), self.edition, f"ladder/{number // SEATS}", moves)

    def worst_move(self, is_wanted: bool) -> tuple[Moment, Mistake | None]:
        """The costliest that the coach is sure of, in the first games that the bot lost, or else in its first."""
        first = sorted(self.results, key=lambda result: result.share)[:GAMES_REVIEWED]
        games = [(self.game(result.number, result.moves), result.number % SEATS) for result in first]
        for game, seat in games:
            if is_wanted and game.over and (mistakes := review(game, seat, 1)):
                return Moment(game, mistakes[0].number, seat), mistakes[0]
        return Moment(games[0][0], len(games[0][0].moves), games[0][1]), None

    def line_of(self, moment: Moment) -> Place | None:
        """The line of the pupil's code that has chosen this move, in whichever of their functions it stands."""
        try:
            place = self.place.run(_FindLine(self.place.code, moment.game.after(moment.at)))
        except Forfeit:  # a bot that remembers its game may fail in a position that it is handed alone
            return None
        return Place(*place) if place else None
