"""The owner of a game in progress: it takes the seats' moves, runs the bots, and saves."""

from __future__ import annotations

import time
from asyncio import AbstractEventLoop
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from pathlib import Path

from ..bots import factory
from ..bots.coach import Mistake, compute_review, severity_key
from ..bots.factory import BotLike
from ..bots.incremental import Computation, IncrementalBot
from ..bots.runner import NO_ANSWER
from ..engine import DynastyError, Edition, Game, PathLike, Rules, Seed, error
from ..engine.hooks.step_limit import limit_rule_steps
from ..files.saves import SaveMetadata
from ..workspace import file_watcher
from ..workspace.autosaves import Autosaves
from .autosaver import Autosaver
from .bot_moves import call_users_bot, describe_bot_failure
from .jobs import Callback, Job, JobRunner, wait_until
from .observable import Observable, logger
from .seats import SeatOccupant, assign_seats, is_custom_bot, restore_seats

MAX_MISTAKES = 3
SLOW_BOT_SECONDS = 5.0  # once a user's bot has thought for this long, "steady" may be asked to move for it


@dataclass(eq=False, repr=False)
class Match(Observable):
    """A game and its seats. It knows every hand, so a screen is given a `SeatClient` and never the match.

    Between `start` and `stop`, bots move and the game is saved, whether or not anyone is listening.
    `turn` goes up with each change of the position. A click names the turn that was on the screen, and is refused if
    that turn has passed. A bot's thinking is cancelled when the turn changes.
    """

    game: Game
    seats: Sequence[SeatOccupant]
    _: KW_ONLY
    practice: bool = False  # a player may know future dice rolls, as after an undo
    is_copy: bool = False  # the game is a branch of another
    absent: Mapping[int, str] = field(default_factory=dict)  # by seat, the users' bots that ours have had to replace
    resumed: Path | None = None  # the autosave that the game was loaded from
    is_hosted: bool = False  # each person has a screen of their own, so no screen may be told what another knows
    loop: AbstractEventLoop | None = None  # where the bots think, if not on the loop of whoever moved last

    def __post_init__(self) -> None:
        super().__init__()
        self.people = [seat for seat, bot in enumerate(self.seats) if bot is None]
        self.turn = 0
        self.pace = 0.0  # the seconds that a bot waits before it moves
        self.animation_delay = 0.0  # more seconds to wait, while a screen is still showing the last move
        self.auto_seats: frozenset[int] = frozenset()  # the people whose forced moves are played automatically
        self.is_bot_slow = False
        self.has_person_moved = False
        self.rule_warning: DynastyError | None = None  # the first warning about a user's rule since a person moved
        self.stuck: DynastyError | None = None  # why the bot to move has not moved
        self._moves = self.game.moves
        self._was_over = self.game.over
        has_content = bool(self._moves) or not self.people
        self.autosaver = Autosaver(self.resumed, is_needed=has_content and not (self.game.over and self.resumed))
        self._users_bots = {seat: factory.make(bot) for seat, bot in enumerate(self.seats) if is_custom_bot(bot)}
        self._starts = 0  # that have not been followed by a `stop`
        self._waiting_since = 0.0
        self._runner = JobRunner(self._run_guarded, self.loop)

    @staticmethod
    def new(
        players: int | Sequence[BotLike],
        rules: Rules | PathLike | None = None,
        edition: Edition | PathLike | None = None,
        seed: Seed | None = None,
        lang: str = "en",
    ) -> Match:
        """A match for a new game. The arguments are those of `play`, and the bots are named in `lang`."""
        names, seats = assign_seats(players, lang)
        return Match(Game(names, rules, edition, seed), seats)

    @staticmethod
    def restored(
        game: Game, saved: SaveMetadata, known: Sequence[SeatOccupant] = (), resumed: Path | None = None
    ) -> Match:
        """A match for a saved game. A user's bot is looked up by name in `known`, or else replaced by one of ours."""
        seats, absent = restore_seats(saved, len(game.seats), known)
        return Match(game, seats, practice=saved.practice, is_copy=saved.may_be_copy, absent=absent, resumed=resumed)

    def rematch(self) -> Match:
        """A new game for the same players, rules and edition."""
        return Match(Game(self.game.names, self.game.rules, self.game.edition), self.seats, absent=self.absent)

    def replayed_from(self, moves: int) -> Match:
        """A practice game that starts after the first `moves` moves of this one."""
        match = Match(self.game.after(moves), self.seats, practice=True, is_copy=True, absent=self.absent)
        match.postpone_saving()
        return match

    def postpone_saving(self) -> None:
        """Writes no autosave until a person moves. Use it when another save already has this position."""
        if self.people:
            self.autosaver.is_needed = False

    @property
    def _is_running(self) -> bool:
        return self._starts > 0

    def start(self, autosaves: Autosaves | None = None) -> None:
        """Lets the bots move, and from now on saves each move in `autosaves`. Several owners may each start it."""
        with self._changing():
            self._starts += 1
            self.autosaver.open(autosaves)
            if self._starts == 1 and not self.catch_up():
                self._begin_turn()

    def stop(self) -> None:
        """Undoes one `start`. The last one interrupts the bots and saves; a later `start` uses the same file."""
        with file_watcher.lock:
            if self._starts <= 1:
                self._runner.stop()
                self.autosaver.is_needed |= self.game.moves != self._moves
                self._save()
            self._starts = max(self._starts - 1, 0)

    def is_running_in(self, autosave: Path) -> bool:
        """Whether the match is running, and this file holds what it last wrote there."""
        return self._is_running and self.autosaver.has_written(autosave)

    @property
    def metadata(self) -> SaveMetadata:
        """The metadata of its save. It keeps the names of `absent` bots, so that they can get their seats back."""
        seats = list(enumerate(self.seats))
        return SaveMetadata(
            bots=[None if bot is None else self.absent.get(seat, factory.get_bot_name(bot)) for seat, bot in seats],
            practice=self.practice,
            over=self.game.over,
            own_bots=[seat for seat, bot in seats if is_custom_bot(bot) or seat in self.absent],
            is_copy=self.is_copy,
        )

    def _is_decision(self, game: Game) -> bool:
        return game.to_move in self.people and not (game.to_move in self.auto_seats and len(game.legal_moves()) == 1)

    @property
    def waits_for_person(self) -> bool:
        """False while a bot or a forced move is to be played, and once the game is over."""
        return self._is_decision(self.game)

    def submit(self, seat: int, move: str, turn: int) -> None:
        """Plays a person's move, which was chosen while `turn` was shown. If this raises, no move was made."""
        with self._changing():
            if self.catch_up() or turn != self.turn:
                raise error("outdated")
            if seat != self.game.to_move or not self.waits_for_person:
                raise error("not_your_turn")
            self.game.play(move)
            self.has_person_moved = True
            self.autosaver.is_needed = True
            self.rule_warning = None
            self._begin_turn()

    def _undo_points(self, seats: Collection[int]) -> Iterator[int]:
        """The indexes of the moves that these seats may take back, the latest first.

        They end at another person's move, except in a hosted match, whose room asks the other people first.
        """
        movers = [event.seat for event in self.game.events if event.kind == "move"]
        movers = movers[len(movers) - len(self.game.moves) :]  # a sampled game's log has moves from before its start
        for before in reversed(range(len(movers))):
            if movers[before] in seats:
                yield before
            elif movers[before] in self.people and not self.is_hosted:
                return

    def can_undo(self, seats: Collection[int]) -> bool:
        """Whether one of these seats has a move to take back."""
        return self.find_last_move(seats) is not None

    def find_last_move(self, seats: Collection[int]) -> int | None:
        """The index of the latest move that these seats could take back, if any."""
        return next(self._undo_points(seats), None)

    def undo(self, seats: Collection[int]) -> None:
        """Goes back to the last decision of these seats, which makes the game a practice game."""
        with self._changing():
            if not (points := list(self._undo_points(seats))):
                raise error("nothing_to_undo")
            earlier = map(self.game.after, points)
            game = next(filter(self._is_decision, earlier), None) or self.game.after(points[-1])
            self.practice = True
            self.replace_game(game)

    def replace_game(self, game: Game) -> None:
        """Goes on with another game of the same players, such as this one under a corrected rule."""
        with self._changing():
            self.game = game
            self.rule_warning = None
            self._begin_turn()

    def set_occupant(self, seat: int, occupant: SeatOccupant) -> None:
        """Gives a seat to a bot, or with None to a person."""
        with self._changing():
            self._users_bots.pop(seat, None)
            if is_custom_bot(occupant):
                self._users_bots[seat] = factory.make(occupant)
            self.seats = [occupant if at == seat else each for at, each in enumerate(self.seats)]
            self.people = [at for at, bot in enumerate(self.seats) if bot is None]
            self.absent = {at: name for at, name in self.absent.items() if at != seat}
            self.auto_seats -= {seat}
            if self.game.to_move == seat:
                self._begin_turn()
            else:
                self._save()

    def set_auto(self, seats: Collection[int], is_on: bool) -> None:
        """Sets whether these people's forced moves are played automatically. A thinking bot is not interrupted."""
        with self._changing():
            self.auto_seats = self.auto_seats.union(seats) if is_on else self.auto_seats.difference(seats)
            if not self.catch_up() and self.game.to_move in seats:
                self._begin_turn()

    def stand_in(self) -> None:
        """Lets "steady" make this one move for a bot that has failed or is too slow."""
        with self._changing():
            if not self.catch_up() and (self.stuck or self.is_bot_slow) and (seat := self.game.to_move) is not None:
                self._play_answer(factory.make("steady").choose(self.game.view(seat)))

    def restart_wait(self) -> None:
        """Restarts the bot's wait. It resets `animation_delay` and calls the listeners, which may set it again."""
        with self._changing():
            if not self.catch_up():
                self._notify_and_restart_wait()

    def catch_up(self) -> bool:
        """Starts a new turn if a notebook cell has played on `game` directly. Returns whether it had."""
        if self.game.moves == self._moves:
            return False
        with self._changing():
            self.autosaver.is_needed = True
            self._begin_turn()
        return True

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Holds the lock, stops any user's rule that never returns, and records a warning about a rule."""
        with file_watcher.lock, limit_rule_steps() as warnings:
            yield
            if warnings and self.rule_warning is None:
                self.rule_warning = warnings[0]
                self._notify()

    def _run_guarded(self, action: Callback) -> None:
        with self._changing():
            try:
                action()
            except Exception as failure:
                logger.exception("A match failed")
                self.stuck = error("match_failed", kind=type(failure).__name__)  # its text could name a card
                self._notify()

    def _notify_and_restart_wait(self) -> None:
        self.animation_delay = 0.0
        self._notify()
        self._waiting_since = time.monotonic()

    def _begin_turn(self) -> None:
        self._runner.stop()
        self._save()
        self.turn += 1
        self._moves = self.game.moves
        self.stuck = None
        self.is_bot_slow = False
        turn = self.turn  # a listener may make a move, which starts the next turn itself
        self._notify_and_restart_wait()
        seat = self.game.to_move
        if self._is_running and turn == self.turn and seat is not None and not self.waits_for_person:
            self._runner.start(Job(self._compute_answer(self.game.copy(), seat), self._play_answer))

    def _save(self) -> None:
        if self._was_over and not self.game.over:  # after an undo, the finished game keeps its file
            self.autosaver.switch_to_new_file()
        self._was_over = self.game.over
        if self._is_running:
            self.autosaver.save(self.game, self.metadata)

    def _compute_answer(self, game: Game, seat: int) -> Computation[str | DynastyError]:
        """Finds a bot's move or a person's forced move, and waits for the pace. Returns any failure at once."""
        view = game.view(seat)
        users_bot = self._users_bots.get(seat)
        # A built-in bot is seeded by the move, so that it plays the same after an undo or a resumed save.
        bot = users_bot or factory.make(self.seats[seat] or "steady", f"{game.seed}/{len(game.moves)}")
        move: str
        answer = NO_ANSWER
        try:
            if isinstance(bot, IncrementalBot):
                move = yield from bot.compute_move(view)
            elif users_bot:
                move = yield from self._ask_users_bot(seat, partial(bot.choose, view))
            else:
                move = bot.choose(view)
            answer = move
            if refusal := game.view(seat).refusal(move):
                raise refusal
        except (Exception, SystemExit) as cause:
            is_secret = bool(self.people) or self.is_hosted
            return describe_bot_failure(game, game.names[seat], cause, answer, is_secret)
        yield from wait_until(lambda: self._waiting_since + self.pace + self.animation_delay)
        return move

    def _ask_users_bot(self, seat: int, choose: Callable[[], str]) -> Computation[str]:
        deadline = time.monotonic() + SLOW_BOT_SECONDS
        timer = Job(wait_until(lambda: deadline), self._mark_bot_slow)
        self._runner.start(timer)
        try:
            return (yield from call_users_bot(self.seats[seat], choose))
        finally:
            timer.cancel()

    def _mark_bot_slow(self, _: None) -> None:
        self.is_bot_slow = True
        self._notify()

    def _play_answer(self, answer: str | DynastyError) -> None:
        if self.catch_up():
            return
        try:
            if isinstance(answer, DynastyError):
                raise answer
            self.game.play(answer)
        except DynastyError as failure:
            self.stuck = failure
            self._notify()
        else:
            self._begin_turn()

    def compute_mistakes(self, seats: Sequence[int]) -> Computation[list[tuple[Mistake, int]]]:
        """Finds the worst decisions of these seats, each paired with the seat that made it."""
        game = self.game.copy()
        found = []
        for seat in seats:
            mistakes = yield from compute_review(game, seat, MAX_MISTAKES)
            found += [(mistake, seat) for mistake in mistakes]
        found.sort(key=lambda pair: severity_key(pair[0].chance_lost, pair[0].loss), reverse=True)
        return found[:MAX_MISTAKES]
