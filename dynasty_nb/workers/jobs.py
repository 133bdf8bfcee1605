"""The jobs that a worker runs. A job is a picklable callable that takes a `JobMonitor`."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from ..bots.factory import Bot
from ..bots.runner import AnswerRecord, play_game
from ..engine import DynastyError, Edition, Game, Rules
from ..engine.errors import is_extra_failure
from ..engine.randomness import seed_global_random
from ..text.user_errors import Fault, diagnose_exception, find_return_location
from .pickling import unpickle_if_bytes
from .seeding import make_fresh_bot, play_starts

ProgressCallback = Callable[[int, int], None]  # it is given the games done and the games in all


class UserCodeError(Exception):
    """The code in this `seat` has failed, after these `moves` of the game."""

    def __init__(self, seat: int, fault: Fault, moves: Sequence[str] = ()) -> None:
        moves = [*map(str, moves)]
        super().__init__(seat, fault, moves)
        self.seat = seat
        self.fault = fault
        self.moves = moves


class JobMonitor:
    """A job tells its monitor whose code is about to run. This base class ignores that, and limits nothing."""

    def on_load(self, seat: int) -> None:
        """The seat's code is about to be unpacked, which may import things."""

    def on_call(self, seat: int, moves: Sequence[str] = ()) -> None:
        """The seat's code is about to be called, after all these moves."""

    def on_progress(self, done: int, total: int) -> None:
        """Reports progress. Raises KeyboardInterrupt if the job should stop."""


_unpickle_cached = lru_cache(maxsize=1)(pickle.loads)


def _unpickle_config(pickled: bytes) -> tuple[Rules, Edition]:
    """Unpickling takes longer than a game, so it is repeated only for users' rules, which may keep state."""
    rules, edition = _unpickle_cached(pickled)
    return pickle.loads(pickled) if rules.extras or edition.effects else (rules, edition)


@dataclass(frozen=True)
class GameJob:
    """Plays one game. `pickled_config` is the pair of rules and edition, and the `bots` may be pickled too."""

    pickled_config: bytes
    bots: Sequence[object]
    seed: str
    max_tricks: int
    starts: str | Sequence[str] = "random"  # see `play_starts`
    timed_seat: int | None = None  # time only this seat, as each announcement slows the game

    def __call__(self, monitor: JobMonitor) -> tuple[Sequence[int], list[str], list[AnswerRecord]]:
        """The winners, the moves, and the answers to the questions of users' rules."""
        answers: list[AnswerRecord] = []
        moving_seat = 0

        def before_move(seat: int) -> None:
            nonlocal moving_seat
            moving_seat = seat
            if self.timed_seat in (None, seat):
                monitor.on_call(seat, game.moves)

        with seed_global_random(self.seed):
            game = Game(len(self.bots), *_unpickle_config(self.pickled_config), self.seed)
            play_starts(game, self.starts)
            bots = [self._load_bot(seat, monitor) for seat in game.seats]
            try:
                play_game(game, bots, game.names, self.max_tricks, before_move, answers=answers)
            except DynastyError as failure:
                if is_extra_failure(failure):
                    raise
                fault = failure.problems[0].args["fault"]
                if fault.location is None:
                    ask_again = partial(bots[moving_seat].choose, game.view(moving_seat))
                    fault = fault._replace(location=find_return_location(ask_again))
                raise UserCodeError(moving_seat, fault, game.moves) from None
            except SystemExit as failure:
                raise UserCodeError(moving_seat, diagnose_exception(failure), game.moves) from None
        return game.winners, [*map(str, game.moves)], answers

    def _load_bot(self, seat: int, monitor: JobMonitor) -> Bot:
        monitor.on_load(seat)
        try:
            return make_fresh_bot(unpickle_if_bytes(self.bots[seat]), f"{self.seed}/{seat}")
        except (Exception, SystemExit) as failure:
            raise UserCodeError(seat, diagnose_exception(failure)) from None
