"""Plays a pupil's bot against two copies of an opponent, and finds the moves that a hint can refer to."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...bots.coach import Mistake, review
from ...bots.factory import BotLike
from ...engine import Edition, Game, Rules
from ...lab.measures import win_share
from ...lab.replay_points import ReplayPoint, replay_moves
from ...text import say
from ...text.user_errors import SourceLocation, find_return_location
from ...workers import (
    CodeRunner,
    GameJob,
    JobMonitor,
    UserCodeError,
    make_fresh_bot,
    pickle_for_worker,
    progress_bar,
    unpickle_if_bytes,
)
from .expected_moves import ExpectedMoves, Task, find_deviations

PLAYER_COUNT = 3
MAX_TRICKS = 1000
GAMES_BETWEEN_CHECKS = 60
# A level ends early once the share of wins is this many standard errors from the required one. That happens by chance
# once in 700 checks.
DECISIVE_Z_SCORE = 3
PROGRESS_DELAY_SECONDS = 3  # before a progress bar is shown
GAMES_REVIEWED = 3
GAMES_COMPARED = 60


class BotLevel(NamedTuple):
    """One level of the ladder: the `opponent`, the id of its `name`, and the most `games` to play.

    A bot passes if all its moves are those that the `task` expects, or if it wins the `required_share`. A level with no
    required share has a `fallback`, on which a bot that deviates from the task plays the exercise's own solution.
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

    bot: object
    game: Game

    def __call__(self, monitor: JobMonitor) -> SourceLocation | None:
        seat = self.game.to_move
        assert seat is not None
        monitor.on_load(seat)
        bot = make_fresh_bot(unpickle_if_bytes(self.bot), "line")
        monitor.on_call(seat)
        return find_return_location(lambda: bot.choose(self.game.view(seat)))


class BotTrial:
    """One bot's games on one level. Each deal is played from every seat, so that no seat's luck favours the bot.

    `deviations` has, for each part of the level's task that the bot has not followed, the first such move.
    """

    def __init__(self, level: BotLevel, runner: CodeRunner) -> None:
        self.level = level
        self.runner = runner
        self.edition = Edition.short() if level.is_short else Edition.default()
        self.results: list[_GameResult] = []
        self.deviations: dict[str, tuple[ReplayPoint, ExpectedMoves]] = {}
        self._pickled_config = pickle_for_worker((Rules(), self.edition))

    @property
    def share(self) -> float:
        return sum(result.share for result in self.results) / len(self.results)

    def z_score(self, expected: float) -> float:
        return float((self.share - expected) / (expected * (1 - expected) / len(self.results)) ** 0.5)

    def is_settled(self) -> bool:
        level = self.level
        games = len(self.results)
        if games == level.games or (level.fallback and self.deviations):
            return True
        if level.required_share is None or games % GAMES_BETWEEN_CHECKS:
            return False
        return abs(self.z_score(level.required_share)) > DECISIVE_Z_SCORE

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
        job = GameJob(self._pickled_config, bots, seed, MAX_TRICKS, starts="bots", timed_seat=seat)
        winners, moves, _ = self.runner.run(job)
        self.results.append(_GameResult(number, win_share(winners, seat) if winners else 0, moves))
        if self.level.task and number < GAMES_COMPARED:
            game = self.replay_game(number, moves)
            for at, expected in find_deviations(game, seat, self.level.task):
                self.deviations.setdefault(expected.part, (ReplayPoint(game, at, seat), expected))

    def replay_game(self, number: int, moves: Sequence[str]) -> Game:
        """The game with this number, played up to the last of these moves, with readable names for the players."""
        opponent = say(f"exercise.name_{self.level.name}")
        names = [f"{opponent} {count}" for count in range(1, PLAYER_COUNT)]
        names.insert(number % PLAYER_COUNT, say("exercise.your_bot"))
        return replay_moves(names, Rules(), self.edition, f"ladder/{number // PLAYER_COUNT}", moves)

    def find_worst_move(self, is_wanted: bool) -> tuple[ReplayPoint, Mistake | None]:
        """The bot's costliest clear mistake in its worst games; or a game's end, if none is found or wanted."""
        first = sorted(self.results, key=lambda result: result.share)[:GAMES_REVIEWED]
        games = [(self.replay_game(result.number, result.moves), result.number % PLAYER_COUNT) for result in first]
        for game, seat in games:
            if is_wanted and game.over and (mistakes := review(game, seat, 1)):
                return ReplayPoint(game, mistakes[0].number, seat), mistakes[0]
        return ReplayPoint(games[0][0], len(games[0][0].moves), games[0][1]), None

    def find_source_line(self, point: ReplayPoint) -> SourceLocation | None:
        """The line of the pupil's code that chose this move, even if it is in a helper function."""
        try:
            return self.runner.run(_FindLineJob(self.runner.code, point.game.after(point.move_count)))
        except UserCodeError:  # a bot that keeps state may fail when it is asked about one position alone
            return None
