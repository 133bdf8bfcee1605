"""The game: one object to play, inspect, undo, copy and save."""

from __future__ import annotations

import re
import secrets
from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

from .bidding import STEPS, offer_start
from .chance import Chance, Seed
from .display import Displayable
from .edition import Edition
from .errors import brief, error
from .events import moves_in
from .extras import Extra
from .files import PathLike
from .moves import Card, Move
from .position import Position, apply_position, checked_deal, checked_list, checked_number, position_data
from .public import Public
from .refusals import understand
from .rules import Rules, as_rules
from .setup import Setup, prepare
from .state import State
from .view import View

MIN_PLAYERS, MAX_PLAYERS = 2, 6
MAX_NAME = 60


class Origin(NamedTuple):
    """What never changes in a game, shared by its copies."""

    names: tuple[str, ...]
    first: State
    position: dict[str, Any] | None = None
    sampled: bool = False


def as_edition(edition: Edition | PathLike | None) -> Edition:
    if edition is None:
        return Edition.default()
    if isinstance(edition, Edition):
        return edition
    if isinstance(edition, str) or hasattr(edition, "__fspath__"):
        return Edition.load(edition)
    raise error("wrong_type", place="edition", value=brief(edition), example="Edition.short()")


def as_seed(seed: Seed | None) -> Seed:
    if seed is None:
        return secrets.randbits(48)
    if not isinstance(seed, str | Integral):
        raise error("wrong_type", place="seed", value=brief(seed), example="7")
    return seed if isinstance(seed, str) else int(seed)


def _names(players: int | Sequence[str]) -> tuple[str, ...]:
    if isinstance(players, str) or not hasattr(players, "__iter__"):
        count = checked_number(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        return tuple(f"Player {seat + 1}" for seat in range(count))
    names = checked_list(players, "players")
    checked_number(len(names), "players", MIN_PLAYERS, MAX_PLAYERS)
    for name in names:
        if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME or re.search("[\ud800-\udfff]", name):
            raise error("bad_name", value=brief(repr(name)), limit=MAX_NAME)
    return tuple(names)


def check_fit(setup: Setup, players: int) -> None:
    size, cards = setup.rules.hand_size, len(setup.deck)
    if players * size > cards:
        hint = f"hand_size={cards // players}"
        raise error("deck_too_small", players=players, size=size, need=players * size, cards=cards, suggestion=hint)
    if players > len(setup.provinces):
        raise error("board_too_small", players=players, cities=len(setup.provinces))


class Game(Public, Displayable):
    """A game of Dynasty. It rolls and deals by itself inside `play`, and stops at the next decision."""

    __slots__ = ("_checkpoints", "_origin")

    def __init__(
        self,
        players: int | Sequence[str] = 3,
        rules: Rules | PathLike | None = None,
        edition: Edition | PathLike | None = None,
        seed: Seed | None = None,
        *,
        dice: Sequence[int] = (),
        deals: Sequence[Sequence[Sequence[str]]] = (),
        setup: Position | None = None,
    ) -> None:
        names, fixed = _names(players), prepare(as_edition(edition), as_rules(rules))
        check_fit(fixed, len(names))
        chance = Chance(
            as_seed(seed),
            [checked_number(face, "dice", 1, 6) for face in checked_list(dice, "dice")],
            [checked_deal(fixed, len(names), deal, "deals") for deal in checked_list(deals, "deals")],
        )
        self._state = state = State(fixed, len(names), chance)
        if setup is None:
            offer_start(state, 0)
        elif isinstance(setup, Position):
            apply_position(state, setup)
        else:
            raise error("wrong_type", place="setup", value=brief(setup), example='Position(owners={"tver": 0})')
        self._origin = Origin(names, state.copy(), None if setup is None else position_data(setup))
        # A chain of the states after the moves that ran users' code, so that undo need not run it again.
        self._checkpoints: tuple[Any, ...] = ()

    @staticmethod
    def _from_state(state: State, names: tuple[str, ...]) -> Game:
        game = _blank(Game)
        game._state, game._origin, game._checkpoints = state, Origin(names, state.copy(), sampled=True), ()
        return game

    @property
    def names(self) -> tuple[str, ...]:
        return self._origin.names

    @property
    def seed(self) -> Seed:
        return self._state.chance.seed

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(self._state.hands)

    @property
    def moves(self) -> list[Move]:
        """The moves played in this game so far."""
        return moves_in(self._state.log)[len(moves_in(self._origin.first.log)) :]

    def legal_moves(self) -> list[Move]:
        return [*self._state.legal]

    def play(self, move: Move | str) -> None:
        """Plays a move or its notation. If it raises, nothing has changed."""
        state = self._state
        # Moves are made once and reused, so the object itself is usually there, and is the quickest to find.
        for known in state.legal:
            if known is move:
                break
        else:
            known = understand(state, move)
        log = state.log
        try:
            STEPS[state.phase](state, known)
        except BaseException:  # a user's rule has failed, or was interrupted
            self._rewind(moves_in(log))
            raise
        if state.ran_users_code:
            state.ran_users_code = False
            self._checkpoints = (self._checkpoints, state.copy())

    def undo(self) -> Move:
        """Takes back the last move, and returns it. The same dice and deals will come again."""
        if not self.moves:
            raise error("nothing_to_undo")
        *kept, last = moves_in(self._state.log)
        self._rewind(kept)
        return last

    def _rewind(self, kept: Sequence[Move]) -> None:
        """Goes back to where only these moves had been played: to a checkpoint, and on from there."""
        while self._checkpoints and len(moves_in(self._checkpoints[1].log)) > len(kept):
            self._checkpoints = self._checkpoints[0]
        self._state = (self._checkpoints[1] if self._checkpoints else self._origin.first).copy()
        for move in kept[len(moves_in(self._state.log)) :]:
            self.play(move)

    def _after(self, moves: Sequence[Move]) -> Game:
        """This game from its start, with these moves played."""
        game = self.copy()
        game._state, game._checkpoints = self._origin.first.copy(), ()
        for move in moves:
            game.play(move)
        return game

    def copy(self) -> Game:
        twin = _blank(Game)
        twin._state = self._state.copy()
        twin._origin = self._origin
        twin._checkpoints = self._checkpoints
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Game:
        return self.copy()

    def __getstate__(self) -> tuple[State, Origin]:
        return self._state, self._origin

    def __setstate__(self, values: tuple[State, Origin]) -> None:
        (self._state, self._origin), self._checkpoints = values, ()

    def view(self, seat: int) -> View:
        return View(self._state, self._seat(seat), self._origin.names)

    def save(self, path: PathLike) -> None:
        from .record import save_game

        save_game(self, path)

    @staticmethod
    def load(path: PathLike, *, extras: Sequence[Extra] = ()) -> Game:
        """Opens a save. `extras` are the users' rules that it names."""
        from .record import load_game

        return load_game(path, extras)[0]

    def __repr__(self) -> str:
        turn = f"won by {list(self.winners)}" if self.over else f"{self.phase}, seat {self.to_move} to move"
        return f"<Game: {turn}, {self.tricks} tricks played, coins {list(self.coins)}>"


_blank = object.__new__
