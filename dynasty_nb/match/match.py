"""The owner of a game in progress: it takes the seats' moves, runs the bots, and saves."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ..bots import factory
from ..bots.coach import Mistake, compute_review, severity_key
from ..bots.computation import Computation, IncrementalBot
from ..bots.factory import BotLike
from ..bots.runner import NO_ANSWER
from ..engine.edition import Edition
from ..engine.errors import DynastyError, error
from ..engine.game import Game
from ..engine.hooks.step_limit import limit_rule_steps
from ..engine.randomness import Seed
from ..engine.rules import PathLike, Rules
from ..files.saves import SaveMetadata
from ..workspace import file_watcher
from ..workspace.autosaves import Autosave, Autosaves
from .bot_moves import call_users_bot, describe_bot_failure
from .jobs import Callback, Job, JobRunner, running_loop
from .listeners import Listeners, logger
from .seats import SeatOccupant, assign_seats, is_custom_bot, restore_seats

MAX_MISTAKES = 3
SLOW_BOT_SECONDS = 5.0  # after which a stand-in is offered for a user's bot
PACE_POLL_SECONDS = 0.05  # so that a change of the pace applies to a bot that is already waiting


class Match:
    """A game and its seats. It knows every hand, so a screen is given a `SeatClient` and never the match.

    Bots move, and the game is saved, from `start` until `stop`, whether or not anyone listens. `turn` counts the
    changes of the position: a move that was chosen for an earlier turn is not played.
    """

    def __init__(
        self,
        game: Game,
        seats: Sequence[SeatOccupant],
        *,
        practice: bool = False,
        is_copy: bool = False,
        absent: Mapping[int, str] | None = None,
        resumed: Path | None = None,
    ) -> None:
        """`practice` is for a game whose dice have been seen, and `is_copy` for one that is branched off another.

        `absent` names, by seat, the users' bots for which ours stand in. `resumed` is the autosave that it came from.
        """
        self.game = game
        self.seats = seats
        self.practice = practice
        self.is_copy = is_copy
        self.absent = absent or {}
        self.people = [seat for seat, bot in enumerate(seats) if bot is None]
        self.turn = 0
        self.pace = 0.0  # the seconds that a bot waits
        self.linger = 0.0  # more seconds, while a screen is still showing the last move
        self.auto_seats: frozenset[int] = frozenset()  # the people whose forced moves play themselves
        self.is_bot_slow = False
        self.has_person_moved = False
        self.rule_warning: DynastyError | None = None  # about a user's rule, since a person last moved
        self.stuck: DynastyError | None = None  # why the bot to move has not moved
        self.unsaved: DynastyError | None = None  # why the last autosave failed
        self._resumed = resumed
        self._moves = game.moves
        self._own_bots = [None if bot is None or isinstance(bot, str) else factory.make(bot) for bot in seats]
        self._worth_saving = (bool(self._moves) or not self.people) and not (game.over and resumed)
        self._was_over = game.over
        self._autosaves: Autosaves | None = None
        self._autosave: Autosave | None = None
        self._is_running = False
        self._waiting_since = 0.0
        self._runner = JobRunner(self._run_guarded)
        self._listeners = Listeners()

    @staticmethod
    def new(
        players: int | Sequence[BotLike],
        rules: Rules | PathLike | None = None,
        edition: Edition | PathLike | None = None,
        seed: Seed | None = None,
        lang: str = "en",
    ) -> Match:
        """`players` is as for `play`. The bots are named in `lang`."""
        names, seats = assign_seats(players, lang)
        return Match(Game(names, rules, edition, seed), seats)

    @staticmethod
    def restored(
        game: Game, notes: SaveMetadata, known: Sequence[SeatOccupant] = (), resumed: Path | None = None
    ) -> Match:
        """Seats a saved game again. A bot written in a cell is looked for in `known`, or else gets a stand-in."""
        seats, absent = restore_seats(notes, len(game.seats), known)
        return Match(game, seats, practice=notes.practice, is_copy=notes.may_be_copy, absent=absent, resumed=resumed)

    def rematch(self) -> Match:
        """A new game for the same players, rules and box."""
        return Match(Game(self.game.names, self.game.rules, self.game.edition), self.seats, absent=self.absent)

    def replayed_from(self, moves: int) -> Match:
        """A practice game from an earlier decision of this one."""
        match = Match(self.game.after(moves), self.seats, practice=True, is_copy=True, absent=self.absent)
        match.postpone_saving()
        return match

    def postpone_saving(self) -> None:
        """Until a person has moved: the position is in another save already."""
        self._worth_saving &= not self.people

    def subscribe(self, listener: Callback) -> Callback:
        """Calls `listener`, with no arguments, after each change. Returns the function that unsubscribes it."""
        return self._listeners.add(listener)

    def start(self, autosaves: Autosaves | None = None) -> None:
        """From now on bots move by themselves, and each move is saved in `autosaves`."""
        with self._changing():
            self._is_running = True
            self._autosaves = autosaves
            is_saved = self._autosave is not None and not self.unsaved and self.game.moves == self._moves
            if autosaves and not self._autosave:
                self._autosave = autosaves.create(self._resumed)
            self._begin_turn(is_saved)

    def stop(self) -> None:
        """Leaves the game where it stands, and interrupts a bot. If it is started again, it keeps its autosave."""
        with file_watcher.lock:
            self._is_running = False
            self._runner.stop()

    @property
    def notes(self) -> SaveMetadata:
        """They go on naming a bot that is absent, so that its own cell can seat it again."""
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
        """Plays a person's move, which was chosen while `turn` was shown. If it raises, no move was made."""
        with self._changing():
            if self.catch_up() or turn != self.turn:
                raise error("outdated")
            if seat != self.game.to_move or not self.waits_for_person:
                raise error("not_your_turn")
            self.game.play(move)
            self._worth_saving = True
            self.has_person_moved = True
            self.rule_warning = None
            self._begin_turn()

    def _undo_points(self, seats: Collection[int]) -> Iterator[int]:
        """For each move of these seats since any other person's, the latest first, how many moves came before it."""
        movers = [event.seat for event in self.game.events if event.kind == "move"]
        movers = movers[len(movers) - len(self.game.moves) :]  # a sample has moves from before its start
        for before in reversed(range(len(movers))):
            if movers[before] in seats:
                yield before
            elif movers[before] in self.people:
                return

    def can_undo(self, seats: Collection[int]) -> bool:
        """Whether one of these seats has moved, and no other person has since."""
        return next(self._undo_points(seats), None) is not None

    def undo(self, seats: Collection[int]) -> None:
        """Goes back to the last decision of these seats, which makes the game a practice game."""
        with self._changing():
            if not (points := list(self._undo_points(seats))):
                raise error("nothing_to_undo")
            earlier = map(self.game.after, points)
            self.game = next(filter(self._is_decision, earlier), None) or self.game.after(points[-1])
            self.practice = True
            self.rule_warning = None
            self._begin_turn()

    def set_auto(self, seats: Collection[int], is_on: bool) -> None:
        """Sets whether the forced moves of these people play themselves. A bot that is thinking is not disturbed."""
        with self._changing():
            self.auto_seats = self.auto_seats.union(seats) if is_on else self.auto_seats.difference(seats)
            if not self.catch_up() and self.game.to_move in seats:
                self._begin_turn(is_saved=True)

    def stand_in(self) -> None:
        """Lets "steady" make the move on which a bot is stuck, or over which it is too slow."""
        with self._changing():
            if not self.catch_up() and (self.stuck or self.is_bot_slow) and (seat := self.game.to_move) is not None:
                self._play_answer(factory.make("steady").choose(self.game.view(seat)))

    def restart_wait(self) -> None:
        """Asks the listeners again how long to `linger`, and counts the bot's wait from now."""
        with self._changing():
            if not self.catch_up():
                self._announce()

    def catch_up(self) -> bool:
        """Notices moves that a cell has made on `game` itself. True if there were any."""
        is_behind = self.game.moves != self._moves
        if is_behind:
            self._begin_turn()
        return is_behind

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """One change at a time, with a limit on the steps of users' rules."""
        with file_watcher.lock, limit_rule_steps() as warnings:
            yield
            if warnings and self.rule_warning is None:
                self.rule_warning = warnings[0]
                self._listeners.notify()

    def _run_guarded(self, action: Callback) -> None:
        with self._changing():
            try:
                action()
            except Exception:
                logger.exception("A match failed")

    def _announce(self) -> None:
        self.linger = 0.0
        self._listeners.notify()
        self._waiting_since = time.monotonic()

    def _begin_turn(self, is_saved: bool = False) -> None:
        self._runner.stop()
        self.turn += 1
        self._moves = self.game.moves
        self.stuck = None
        self.is_bot_slow = False
        if self._was_over and not self.game.over and self._autosaves:  # the finished game keeps its file
            self._autosave = self._autosaves.create()
            self._worth_saving = False
        self._was_over = self.game.over
        if not is_saved:
            self._save()
        turn = self.turn
        self._announce()
        seat = self.game.to_move
        if self._is_running and turn == self.turn and seat is not None and not self.waits_for_person:
            self._runner.start(Job(self._compute_answer(self.game.copy(), seat), self._play_answer))

    def _save(self) -> None:
        if self._is_running and self._autosave and self._worth_saving:
            try:
                self._autosave.write(self.game, self.notes)
                self.unsaved = None
            except DynastyError as failure:
                self.unsaved = failure

    def _compute_answer(self, game: Game, seat: int) -> Computation[str | DynastyError]:
        """The bot's move, or a person's forced one, or why there is none. It comes no sooner than the pace allows."""
        answer = yield from self._ask_bot(game, seat)
        while running_loop() and (left := self._waiting_since + self.pace + self.linger - time.monotonic()) > 0:
            yield min(left, PACE_POLL_SECONDS)
        return answer

    def _ask_bot(self, game: Game, seat: int) -> Computation[str | DynastyError]:
        view = game.view(seat)
        own_bot = self._own_bots[seat]
        # A built-in bot is seeded by the move, so that it plays the same after an undo or a resumed save.
        bot = own_bot or factory.make(self.seats[seat] or "steady", f"{game.seed}/{len(game.moves)}")
        move: str
        answer = NO_ANSWER
        try:
            if isinstance(bot, IncrementalBot):
                move = yield from bot.compute_move(view)
            elif own_bot:
                check_time = partial(self._notice_slow_bot, self.turn, time.monotonic() + SLOW_BOT_SECONDS)
                move = yield from call_users_bot(self.seats[seat], partial(bot.choose, view), check_time)
            else:
                move = bot.choose(view)
            answer = move
            if refusal := game.view(seat).refusal(move):
                raise refusal
        except (Exception, SystemExit) as cause:
            return describe_bot_failure(game, game.names[seat], cause, answer, is_secret=bool(self.people))
        return move

    def _notice_slow_bot(self, turn: int, deadline: float) -> None:
        if not self.is_bot_slow and time.monotonic() >= deadline:
            with self._changing():
                self.is_bot_slow = turn == self.turn
                self._listeners.notify()

    def _play_answer(self, answer: str | DynastyError) -> None:
        if self.catch_up():
            return
        try:
            if isinstance(answer, DynastyError):
                raise answer
            self.game.play(answer)
        except DynastyError as failure:
            self.stuck = failure
            self._listeners.notify()
        else:
            self._begin_turn()

    def compute_mistakes(self) -> Computation[list[tuple[Mistake, int]]]:
        """The people's worst decisions, each with its seat."""
        game = self.game.copy()
        found = []
        for seat in self.people:
            mistakes = yield from compute_review(game, seat, MAX_MISTAKES)
            found += [(mistake, seat) for mistake in mistakes]
        found.sort(key=lambda pair: severity_key(pair[0].chance_lost, pair[0].loss), reverse=True)
        return found[:MAX_MISTAKES]
