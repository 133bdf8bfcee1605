"""The games of a pupil's bot against two copies of a rival, and the moves in them that a hint can point at."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...bots.coach import Mistake, review
from ...bots.diagnostics import SourceLocation
from ...bots.factory import BotLike
from ...engine.edition import Edition
from ...engine.game import Game
from ...engine.rules import Rules
from ...lab.measures import win_share
from ...lab.plan import make_fresh_bot
from ...lab.runner import progress_bar
from ...text import say
from ...workers.isolation import CodeRunner
from ...workers.jobs import GameJob, JobMonitor, UserCodeError, find_return_location, unpickle_if_bytes
from ...workers.pickling import pickle_for_worker
from ...workers.replay_points import ReplayPoint, replay_moves
from .expected_moves import ExpectedMoves, Task, find_deviations

PLAYER_COUNT = 3
MAX_TRICKS = 1000
GAMES_BETWEEN_CHECKS = 60
# A rung ends early once the share is this many standard errors from the one needed. Luck goes so far once in 700 looks.
DECISIVE_Z_SCORE = 3
PROGRESS_DELAY_SECONDS = 3  # before a progress bar is shown
GAMES_REVIEWED = 3
GAMES_COMPARED = 60


class BotLevel(NamedTuple):
    """The `opponent`, the id of its `name`, and the most `games` that are played.

    A bot passes if its moves are those of the `task`, or if it wins the share that is `required_share`. A rung that
    needs no
    share has a `fallback` for a bot that plays otherwise: a rung against the exercise's own solution.
    """

    opponent: BotLike
    name: str
    games: int
    required_share: float | None = None
    task: Task | None = None
    fallback: BotLevel | None = None
    is_short: bool = False


class _GameResult(NamedTuple):
    number: int
    share: float
    moves: list[str]


@dataclass(frozen=True)
class _FindLineJob:
    """A job that asks the bot for one move again, to find the line that gives it."""

    bot: Any
    game: Game

    def __call__(self, clock: JobMonitor) -> SourceLocation | None:
        seat = self.game.to_move or 0
        clock.on_load(seat)
        bot = make_fresh_bot(unpickle_if_bytes(self.bot), "line")
        clock.on_call(seat)
        return find_return_location(bot, self.game.view(seat))


class BotTrial:
    """Each deal is played from every seat, so that a copy of the rival wins a third of the games, and no more.

    `find_deviations` has, for each part of the rung's task that the bot has not followed, the first such move.
    """

    def __init__(self, rung: BotLevel, place: CodeRunner) -> None:
        self.level = rung
        self.runner = place
        self.edition = Edition.short() if rung.is_short else Edition.default()
        self.results: list[_GameResult] = []
        self.deviations: dict[str, tuple[ReplayPoint, ExpectedMoves]] = {}
        self._pickled_config = pickle_for_worker((Rules(), self.edition))

    @property
    def share(self) -> float:
        return sum(result.share for result in self.results) / len(self.results)

    def z_score(self, level: float) -> float:
        return float((self.share - level) / (level * (1 - level) / len(self.results)) ** 0.5)

    def is_settled(self) -> bool:
        rung = self.level
        games = len(self.results)
        if games == rung.games or (rung.fallback and self.deviations):
            return True
        if rung.required_share is None or games % GAMES_BETWEEN_CHECKS:
            return False
        return abs(self.z_score(rung.required_share)) > DECISIVE_Z_SCORE

    def play_until(self, deadline: float) -> None:
        """Plays at least one game. Raises `UserCodeError` if the bot fails."""
        self._play_game()
        with progress_bar(self.level.games, shown=True, delay=PROGRESS_DELAY_SECONDS) as bar:
            while not self.is_settled() and time.monotonic() < deadline:
                self._play_game()
                bar.update()

    def _play_game(self) -> None:
        number = len(self.results)
        seat = number % PLAYER_COUNT
        seed = f"ladder/{number // PLAYER_COUNT}"
        bots = [self.runner.code if other == seat else self.level.opponent for other in range(PLAYER_COUNT)]
        match = GameJob(self._pickled_config, bots, seed, MAX_TRICKS, random_starts=False, timed_seat=seat)
        winners, moves = self.runner.run(match)
        self.results.append(_GameResult(number, win_share(winners, seat) if winners else 0, moves))
        if self.level.task and number < GAMES_COMPARED:
            game = self.replay_game(number, moves)
            for at, wanted in find_deviations(game, seat, self.level.task):
                self.deviations.setdefault(wanted.part, (ReplayPoint(game, at, seat), wanted))

    def replay_game(self, number: int, moves: Any) -> Game:
        numbers = iter(range(1, PLAYER_COUNT))
        rival = say(f"exercise.name_{self.level.name}")
        names = [
            say("exercise.your_bot") if at == number % PLAYER_COUNT else f"{rival} {next(numbers)}"
            for at in range(PLAYER_COUNT)
        ]
        return replay_moves(names, Rules(), self.edition, f"ladder/{number // PLAYER_COUNT}", moves)

    def find_worst_move(self, is_wanted: bool) -> tuple[ReplayPoint, Mistake | None]:
        """The costliest that the coach is sure of, in the first games that the bot lost, or else in its first."""
        first = sorted(self.results, key=lambda result: result.share)[:GAMES_REVIEWED]
        games = [(self.replay_game(result.number, result.moves), result.number % PLAYER_COUNT) for result in first]
        for game, seat in games:
            if is_wanted and game.over and (mistakes := review(game, seat, 1)):
                return ReplayPoint(game, mistakes[0].number, seat), mistakes[0]
        return ReplayPoint(games[0][0], len(games[0][0].moves), games[0][1]), None

    def find_source_line(self, moment: ReplayPoint) -> SourceLocation | None:
        """The line of the pupil's code that has chosen this move, in whichever of their functions it stands."""
        try:
            place = self.runner.run(_FindLineJob(self.runner.code, moment.game.after(moment.move_count)))
        except UserCodeError:  # a bot that remembers its game may fail in a position that it is handed alone
            return None
        return SourceLocation(*place) if place else None
