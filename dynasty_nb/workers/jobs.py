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

from ..bots.diagnostics import Fault, Place, fault_of, place_among
from ..bots.factory import Bot
from ..bots.runner import play_out
from ..engine.edition import Edition
from ..engine.errors import DynastyError, is_rules_fault
from ..engine.game import Game
from ..engine.rules import Rules
from ..engine.view import View
from ..lab.plan import draw_starts, fresh_bot, global_streams_seeded


class Forfeit(Exception):
    """The code in this `seat` has failed, after these `moves` of the game."""

    def __init__(self, seat: int, fault: Fault, moves: Sequence[str] = ()) -> None:
        super().__init__(seat, fault, moves)
        self.seat, self.fault, self.moves = seat, fault, moves


class Clock:
    """A job tells it whose code is about to run. This one times nothing, and is for a job run in place."""

    def loading(self, seat: int) -> None:
        """The seat's code is about to be unpacked, which may import things."""

    def thinking(self, seat: int, moves: Sequence[str] = ()) -> None:
        """The seat's code is about to be called, after all these moves."""


def unpacked(thing: Any) -> Any:
    """What `sendable` has packed. A job that is run in place has the thing itself."""
    return pickle.loads(thing) if isinstance(thing, bytes) else thing


@lru_cache(maxsize=1)
def _opened_once(box: bytes) -> Any:
    return pickle.loads(box)


def _opened(box: bytes) -> tuple[Rules, Edition]:
    """Users' rules are unpacked for each game, so that they remember nothing. That takes longer than the game."""
    rules, edition = _opened_once(box)
    return pickle.loads(box) if rules.extras or edition.effects else (rules, edition)


def returning_place(bot: Bot, view: View) -> Place | None:
    """Asks the bot once more, to find the line that gives its answer."""
    returns: list[tuple[Place, object]] = []

    def note(frame: FrameType, happening: str, value: object) -> None:
        if happening == "return" and (place := place_among([(frame, frame.f_lineno)])):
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
class Match:
    """One game. `box` is the rules and the edition, packed. The `bots` may be packed too."""

    box: bytes
    bots: Sequence[Any]
    seed: str
    max_tricks: int
    draws_starts: bool = True
    only_timed: int | None = None  # a seat, if the other bots are quick ones of ours: telling the time is slow

    def __call__(self, clock: Clock) -> tuple[Sequence[int], Sequence[str]]:
        """The winners and the moves."""

        def before_move(seat: int) -> None:
            if self.only_timed in (None, seat):
                clock.thinking(seat, game.moves)

        with global_streams_seeded(self.seed):
            game = Game(len(self.bots), *_opened(self.box), self.seed)
            if self.draws_starts:
                draw_starts(game)
            bots = [self._seated(seat, clock) for seat in game.seats]
            try:
                play_out(game, bots, game.names, self.max_tricks, before_move)
            except DynastyError as failure:
                if is_rules_fault(failure):
                    raise
                seat, fault = game.to_move or 0, failure.problems[0].args["fault"]
                if fault.place is None:
                    fault = fault._replace(place=returning_place(bots[seat], game.view(seat)))
                raise Forfeit(seat, fault, game.moves) from None
            except SystemExit as leaving:
                raise Forfeit(game.to_move or 0, fault_of(leaving), game.moves) from None
        return game.winners, game.moves

    def _seated(self, seat: int, clock: Clock) -> Bot:
        clock.loading(seat)
        try:
            return fresh_bot(unpacked(self.bots[seat]), f"{self.seed}/{seat}")
        except (Exception, SystemExit) as failure:
            raise Forfeit(seat, fault_of(failure)) from None
