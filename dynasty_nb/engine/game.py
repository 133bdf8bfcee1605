"""`Game`: one object to play, inspect, undo, copy and save.

Undo plays the earlier moves again in a new state, and then swaps that state in. It starts from the last checkpoint,
which is taken after each move that ran users' code, or else from the start. A move that fails or is interrupted is
taken back in the same way.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .config import GameConfig, get_config
from .edition import Edition, as_edition
from .errors import check_int, check_list, check_type, closest_match, error, format_value
from .events import Log, list_moves
from .hooks import Extra
from .hooks.secrets import SecretValue
from .moves import Card, Move
from .names import normalize_name
from .options import resolve_move
from .phases import PHASE_HANDLERS, offer_start_cities
from .position import Position, apply_position, check_deal, position_to_data
from .public_state import PublicState
from .randomness import RandomSource, Seed, as_seed, make_rng
from .rules import PathLike, Rules, as_rules
from .state import State
from .state_reader import check_seat
from .view import View

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_NAME_LENGTH = 60


class CarryOver(NamedTuple):
    """What a game takes over from the one that it continues under other rules, beyond the position."""

    tricks: int
    setup_rules_run: tuple[str, ...]  # the `setup` rules that have run already
    memory_source: Game | None  # the earlier game, if its rules had any memory, marks or secrets
    redeals_secrets: bool = False


class GameOrigin(NamedTuple):
    """What never changes in a game, shared by its copies."""

    initial_state: State
    position: dict[str, Any] | None = None
    is_sample: bool = False
    carry_over: CarryOver | None = None


class _Checkpoint(NamedTuple):
    """The state after a move that ran users' code, so that going back need not run it again."""

    previous: _Checkpoint | None
    state: State


def check_player_names(players: int | Sequence[str]) -> tuple[str, ...]:
    """The names by seat, from a list of names or from a count, which gives "Player 1", "Player 2" and so on."""
    if isinstance(players, str) or not hasattr(players, "__iter__"):
        count = check_int(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        return tuple(f"Player {seat + 1}" for seat in range(count))
    names = check_list(players, "players")
    check_int(len(names), "players", MIN_PLAYERS, MAX_PLAYERS)
    for name in names:
        if (
            not isinstance(name, str)
            or not name.strip()
            or len(name) > MAX_NAME_LENGTH
            or re.search("[\ud800-\udfff]", name)
        ):
            raise error(
                "bad_name", value=format_value(repr(name) if isinstance(name, str) else name), limit=MAX_NAME_LENGTH
            )
    return tuple(names)


def _check_player_count(config: GameConfig, players: int) -> None:
    size = config.rules.hand_size
    cards = len(config.deck)
    if players * size > cards:
        hint = f"hand_size={cards // players}"
        raise error("deck_too_small", players=players, size=size, need=players * size, cards=cards, suggestion=hint)
    if players > len(config.start_cities):
        raise error("board_too_small", players=players, cities=len(config.start_cities))


class Game(PublicState):
    """A game of Dynasty. It rolls and deals by itself inside `play`, and stops at the next decision.

    `players` is a count or a list of names. `rules` and `edition` may be paths; left out, they are the defaults. A
    `seed` and the same moves give the same game. `dice` and `deals` are used before the seed's, and `setup` starts
    the game from a `Position`.

    >>> game = Game(["Olga", "Igor"], seed=7, deals=[[["red 3 merchant"], ["red 2 city"]]])
    >>> for move in ["tver", "novgorod", "red 3 merchant", "red 2 city +2"]:
    ...     game.play(move)
    >>> game.coins
    (300, 160)
    """

    __slots__ = ("_checkpoint", "_origin")
    _checkpoint: _Checkpoint | None
    _origin: GameOrigin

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
        names = check_player_names(players)
        game = start_game(names, get_config(as_edition(edition), as_rules(rules)), seed, dice, deals, setup)
        self._origin = game._origin
        self._adopt_state(game)

    @property
    def seed(self) -> Seed:
        """The seed of the deals and dice: the one given, or else one drawn at random."""
        return self._state.chance.seed

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """Every seat's cards. A bot gets a `view`, which has only its own."""
        return tuple(self._state.hands)

    def secrets(self, seat: int | str) -> dict[str, SecretValue]:
        """What rules have dealt to a seat in secret, by name. A `view` has only its own seat's."""
        return self._state.secrets_of(self._find_seat(seat))

    def _find_seat(self, seat: int | str) -> int:
        if not isinstance(seat, str):
            return check_seat(self._state, seat)
        names = self.names
        exact = [at for at, name in enumerate(names) if name == seat]
        found = exact or [at for at, name in enumerate(names) if normalize_name(name) == normalize_name(seat)]
        if len(found) > 1:
            raise error("name_shared", value=format_value(seat), seats=found)
        if not found:
            guess = closest_match(seat, names, cutoff=0.6)
            raise error("no_such_player", value=format_value(seat), choices=names, suggestion=guess)
        return found[0]

    @property
    def moves(self) -> list[Move]:
        """The moves played in this game so far, secret ones too."""
        return self._moves_up_to(self._state.log)

    def _moves_up_to(self, log: Log) -> list[Move]:
        moves = list_moves(log)[len(list_moves(self._origin.initial_state.log)) :]
        hidden_info = self._state.hidden_info
        return [*map(hidden_info.reveal, moves)] if hidden_info else moves

    def legal_moves(self) -> list[Move]:
        """The moves of the seat `to_move`; none once the game is over.

        >>> Game(2, setup=Position(hands=[["red 5 gift"], ["red 1 time"]])).legal_moves()
        ['red 5 gift', 'red 5 gift +1']
        """
        return [*self._state.legal]

    def play(self, move: Move | str) -> None:
        """Plays a move or its notation, in English or Russian. A move that fails or is interrupted changes nothing.

        >>> game = Game()
        >>> game.play("Тверь")
        >>> game.play("tver")
        Traceback (most recent call last):
        dynasty_nb.engine.errors.IllegalMove: Tver is already taken: pick a free city. ...
        """
        state = self._state
        # Bots usually pass one of the legal move objects, and comparing by identity is fastest.
        for known in state.legal:
            if known is move:
                break
        else:
            known = resolve_move(state, move)
        log = state.log
        try:
            PHASE_HANDLERS[state.phase](state, known)
            # A move that only lays a card in an unfinished trick changes no score.
            if state.config.has_score_hooks and not (state.trick and state.log[0] is log):
                self.scores  # noqa: B018 (so that a faulty `score` rule fails this move, and not a later read)
            if state.ran_users_code:
                self._save_checkpoint()
        except BaseException:  # a user's rule has failed, or the move was interrupted
            while self._state is state:
                try:  # noqa: SIM105 (a second Ctrl+C must not leave half a move, even while `suppress` is entered)
                    self._adopt_state(self._replay(self._moves_up_to(log)))
                except KeyboardInterrupt:
                    pass
            raise

    def _save_checkpoint(self) -> None:
        self._state.ran_users_code = False
        self._checkpoint = _Checkpoint(self._checkpoint, self._state.copy())

    def _adopt_state(self, other: Game) -> None:
        self._checkpoint = other._checkpoint
        self._state = other._state

    def _replay(self, moves: Sequence[Move]) -> Game:
        """Another game, in which only these first moves of this one have been played."""
        checkpoint = self._checkpoint
        while checkpoint and len(self._moves_up_to(checkpoint.state.log)) > len(moves):
            checkpoint = checkpoint.previous
        state = (checkpoint.state if checkpoint else self._origin.initial_state).copy()
        game = _make_game(state, self._origin, checkpoint)
        for move in moves[len(game.moves) :]:
            PHASE_HANDLERS[state.phase](state, move)
            if state.ran_users_code:
                game._save_checkpoint()
        return game

    def undo(self) -> Move:
        """Takes back the last move, and returns it. The same dice and deals will come again.

        >>> game = Game()
        >>> game.play("tver")
        >>> game.undo(), game.owners
        ('tver', {})
        """
        moves = self.moves
        if not moves:
            raise error("nothing_to_undo")
        self._adopt_state(self._replay(moves[:-1]))
        return moves[-1]

    def after(self, moves: int) -> Game:
        """A copy of this game as it stood after its first so many moves.

        >>> game = Game()
        >>> game.play("tver"); game.play("pskov")
        >>> game.after(1).owners
        {'tver': 0}
        """
        played = self.moves
        return self._replay(played[: check_int(moves, "moves", high=len(played))])

    def copy(self) -> Game:
        """An independent copy of the game, with the same dice and deals to come."""
        clone = _new_object(Game)
        clone._state = self._state.copy()
        clone._origin = self._origin
        clone._checkpoint = self._checkpoint
        return clone

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __getstate__(self) -> tuple[State, GameOrigin]:
        return self._state, self._origin

    def __setstate__(self, values: tuple[State, GameOrigin]) -> None:
        self._state, self._origin = values
        self._checkpoint = None
        self._save_checkpoint()  # so that a move that fails next can be taken back without running users' code

    def view(self, seat: int | str) -> View:
        """What one seat can see now. Give its number, or the player's name.

        >>> Game(["Olga", "Igor"]).view("Igor").seat
        1
        """
        state = self._state
        if type(seat) is not int or not 0 <= seat < state.players:  # the usual case needs no further call
            seat = self._find_seat(seat)
        return View(state, seat)

    def public_view(self) -> View:
        """What an onlooker can see now: everything but the hands and the secrets."""
        return View(self._state, None)

    def save(self, path: PathLike) -> None:
        """Writes the game as JSON. The file shows every hand, and names users' rules without their code.

        >>> Game(seed=7).save("evening.json")
        >>> Game.load("evening.json").seed
        7
        """
        from ..workspace import save_game

        save_game(self, path)

    @staticmethod
    def load(path: PathLike, *, extras: Sequence[Extra] = ()) -> Game:
        """Opens a save. `extras` are the users' rules that it names."""
        from ..workspace import load_game

        return load_game(path, extras).game

    def story(self, lang: str | None = None) -> str:
        """The log as text, with no secret in it. `view(seat).story()` tells it as that seat saw it.

        >>> game = Game(["Olga", "Igor"])
        >>> game.play("tver")
        >>> print(game.story())
        Olga starts in Tver.
        """
        return self.public_view().story(lang)

    def plot(self, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
        """Draws the table as an onlooker sees it, with matplotlib. `view(seat).plot()` shows a hand too.

        >>> "Tver" in [label.get_text() for label in Game().plot().texts]
        True
        """
        return self.public_view().plot(ax, lang=lang)

    def plot_history(self, ax: Axes | None = None, *, lang: str | None = None) -> Axes:
        """Draws everyone's chance to win and coins, trick by trick, with matplotlib. It shows no hidden card.

        The chances are those of `bots.win_chances` for an onlooker. Up to three turning points are marked as luck or
        as a decision, and described under the graph.

        >>> "Chance to win" in [label.get_text() for label in Game().plot_history().texts]
        True
        """
        from ..render.plots import plot_history

        return plot_history(self, ax, lang)

    def to_frame(self) -> DataFrame:
        """A pandas row for each trick whose action is over, numbered from 1. It holds no secret.

        `leader` and `winner` are names, and `action` is an id. `raises` (in points), `coins` and `profit` each have a
        column for every player. The last two are as the action and its rules left them, before any new deal.

        >>> game = Game(["Olga", "Igor"], setup=Position(hands=[["yellow 1 treasure"], ["red 2 city"]]))
        >>> game.play("yellow 1 treasure"); game.play("red 2 city")
        >>> frame = game.to_frame()
        >>> frame["winner"].tolist(), frame["coins"]["Olga"].tolist()
        (['Olga'], [400])
        """
        from ..playtesting.trick_frame import make_trick_frame

        return make_trick_frame(self.public_view())

    def _repr_html_(self) -> str:
        from ..render.html_repr import summary_html

        return summary_html(self)

    def __repr__(self) -> str:
        turn = f"won by {list(self.winners)}" if self.over else f"{self.phase}, seat {self.to_move} to move"
        return f"<Game: {turn}, {self.tricks} tricks played, coins {list(self.coins)}>"


_new_object = object.__new__


def _make_game(state: State, origin: GameOrigin, checkpoint: _Checkpoint | None = None) -> Game:
    game = _new_object(Game)
    game._state = state
    game._origin = origin
    game._checkpoint = checkpoint
    return game


def make_sample_game(state: State) -> Game:
    """A game that starts from a sampled state. It cannot be saved, as its seed does not lead to that state."""
    return _make_game(state, GameOrigin(state.copy(), is_sample=True))


def _apply_carry_over(state: State, carry_over: CarryOver) -> None:
    """The marks and secrets of a rule that is no longer played are left behind."""
    state.tricks = carry_over.tricks
    if (source := carry_over.memory_source) is None:
        return
    kept = {"", *state.config.custom}  # a `Position`'s marks belong to no rule
    state.memory = source.memory
    state.marks = {place: label for place, label in source.marks.items() if label.rule in kept}
    if secrets := source._state.secrets:
        state.secrets = secrets.of_rules(kept)
        if carry_over.redeals_secrets:
            state.secrets = state.secrets.sample(None, make_rng(state.chance.seed, "secrets dealt again"))


def start_game(
    names: tuple[str, ...],
    config: GameConfig,
    seed: Seed | None,
    dice: Sequence[int],
    deals: Sequence[Sequence[Sequence[str]]],
    position: Position | None,
    carry_over: CarryOver | None = None,
) -> Game:
    """Does the work of `Game(...)`, and can also continue an earlier game: see `CarryOver`."""
    _check_player_count(config, len(names))
    chance = RandomSource(
        as_seed(seed),
        [check_int(face, "dice", 1, 6) for face in check_list(dice, "dice")],
        [check_deal(config, len(names), deal, "deals") for deal in check_list(deals, "deals")],
    )
    state = State(config, names, chance)
    if carry_over:
        _apply_carry_over(state, carry_over)
    if position is None:
        offer_start_cities(state, 0)
    else:
        check_type(position, "setup", Position, 'Position(owners={"tver": 0})')
        apply_position(state, position, carry_over.setup_rules_run if carry_over else ())
    data = None if position is None else position_to_data(position)
    return _make_game(state, GameOrigin(state.copy(), data, carry_over=carry_over))
