"""What an arena is given to do, and what it answers."""

from __future__ import annotations

import io
import pickle
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache
from types import FrameType
from typing import Any

from ..bots.diagnostics import BotFault, SourceLocation, diagnose_exception, find_user_location
from ..bots.factory import Bot
from ..bots.runner import play_game
from ..engine.edition import Edition
from ..engine.errors import DynastyError, is_extra_failure
from ..engine.game import Game
from ..engine.rules import Rules
from ..engine.view import View
from ..lab.plan import make_fresh_bot, play_random_starts, seed_global_rngs


class UserCodeError(Exception):
    """The code in this `seat` has failed, after these `moves` of the game."""

    def __init__(self, seat: int, fault: BotFault, moves: Sequence[str] = ()) -> None:
        super().__init__(seat, fault, moves)
        self.seat = seat
        self.fault = fault
        self.moves = moves


class JobMonitor:
    """A job tells it whose code is about to run. This one times nothing, and is for a job run in place."""

    def on_load(self, seat: int) -> None:
        """The seat's code is about to be unpacked, which may import things."""

    def on_call(self, seat: int, moves: Sequence[str] = ()) -> None:
        """The seat's code is about to be called, after all these moves."""


def unpickle_if_bytes(thing: Any) -> Any:
    """What `sendable` has packed. A job that is run in place has the thing itself."""
    return pickle.loads(thing) if isinstance(thing, bytes) else thing


@lru_cache(maxsize=1)
def _unpickle_cached(box: bytes) -> Any:
    return pickle.loads(box)


def _unpickle_config(box: bytes) -> tuple[Rules, Edition]:
    """Users' rules are unpacked for each game, so that they remember nothing. That takes longer than the game."""
    rules, edition = _unpickle_cached(box)
    return pickle.loads(box) if rules.extras or edition.effects else (rules, edition)


def find_return_location(bot: Bot, view: View) -> SourceLocation | None:
    """Asks the bot once more, to find the line that gives its answer."""
    returns: list[tuple[SourceLocation, object]] = []

    def note(frame: FrameType, happening: str, value: object) -> None:
        if happening == "return" and (place := find_user_location([(frame, frame.f_lineno)])):
            returns.append((place, value))

    outer = sys.getprofile()
    sys.setprofile(note)
    try:
        with suppress(Exception), redirect_stdout(io.StringIO()):
            bot.choose(view)
    finally:
        sys.setprofile(outer)
    if not returns:
        return None
    place, answer = returns.pop()
    while returns and returns[-1][1] is answer and returns[-1][0].function:  # it was only handed on
        place, _ = returns.pop()
    return place


@dataclass(frozen=True)
class GameJob:
    """One game. `box` is the rules and the edition, packed. The `bots` may be packed too."""

    pickled_config: bytes
    bots: Sequence[Any]
    seed: str
    max_tricks: int
    random_starts: bool = True
    timed_seat: int | None = None  # a seat, if the other bots are quick ones of ours: telling the time is slow

    def __call__(self, clock: JobMonitor) -> tuple[Sequence[int], Sequence[str]]:
        """The winners and the moves."""

        def before_move(seat: int) -> None:
            if self.timed_seat in (None, seat):
                clock.on_call(seat, game.moves)

        with seed_global_rngs(self.seed):
            game = Game(len(self.bots), *_unpickle_config(self.pickled_config), self.seed)
            if self.random_starts:
                play_random_starts(game)
            bots = [self._load_bot(seat, clock) for seat in game.seats]
            try:
                play_game(game, bots, game.names, self.max_tricks, before_move)
            except DynastyError as failure:
                if is_extra_failure(failure):
                    raise
                seat = game.to_move or 0
                fault = failure.problems[0].args["fault"]
                if fault.location is None:
                    fault = fault._replace(place=find_return_location(bots[seat], game.view(seat)))
                raise UserCodeError(seat, fault, game.moves) from None
            except SystemExit as leaving:
                raise UserCodeError(game.to_move or 0, diagnose_exception(leaving), game.moves) from None
        return game.winners, game.moves

    def _load_bot(self, seat: int, clock: JobMonitor) -> Bot:
        clock.on_load(seat)
        try:
            return make_fresh_bot(unpickle_if_bytes(self.bots[seat]), f"{self.seed}/{seat}")
        except (Exception, SystemExit) as failure:
            raise UserCodeError(seat, diagnose_exception(failure)) from None
