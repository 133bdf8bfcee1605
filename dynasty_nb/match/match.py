"""A game and who sits at it. A panel draws `view`, sends clicks to `play`, and is told when to draw again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..bots import factory
from ..bots.coach import GradedHint, Mistake, compute_hints, compute_review, severity_key
from ..bots.computation import Computation, IncrementalBot
from ..bots.factory import BotLike
from ..bots.runner import NO_ANSWER, make_bot_error
from ..engine.edition import Edition
from ..engine.errors import DynastyError, IllegalMove, describe_cause, error, is_extra_failure
from ..engine.game import Game
from ..engine.randomness import Seed
from ..engine.rules import PathLike, Rules
from ..engine.view import View
from ..files.saves import SaveMetadata
from ..text.user_errors import TYPE_CONFUSION_CAUSES, Fault, diagnose_exception
from ..workspace.autosaves import Autosave, Autosaves
from .jobs import Callback, Job, JobRunner, run_in_thread
from .seats import SeatOccupant, assign_seats, is_custom_bot, restore_seats

MAX_MISTAKES = 3


class Session:
    """Nothing happens by itself until `start`.

    `turn` counts the changes. A click or a bot's answer that was meant for an earlier turn is not played.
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
        self.linger = 0.0  # more seconds, while the last move is still being shown
        self.stuck: DynastyError | None = None  # why the bot to move has not moved
        self.unsaved: DynastyError | None = None  # why the last autosave failed
        self._auto = False
        self._resumed = resumed
        self._moves = game.moves
        self._own_bots = [None if bot is None or isinstance(bot, str) else factory.make(bot) for bot in seats]
        self._at_screen = self.people[0] if len(self.people) == 1 else None
        self._worth_saving = (bool(self._moves) or not self.people) and not (game.over and resumed)
        self._was_over = game.over
        self._autosaves: Autosaves | None = None
        self._autosave: Autosave | None = None
        self._background: JobRunner | None = None
        self._on_change: Callback = _noop
        self._jobs: list[Job[Any]] = []

    @staticmethod
    def new(
        players_given: int | Sequence[BotLike],
        rules: Rules | PathLike | None,
        edition: Edition | PathLike | None,
        seed: Seed | None,
        lang: str,
    ) -> Session:
        names, seats = assign_seats(players_given, lang)
        return Session(Game(names, rules, edition, seed), seats)

    @staticmethod
    def restored(
        game: Game, notes: SaveMetadata, known: Sequence[SeatOccupant] = (), resumed: Path | None = None
    ) -> Session:
        """Seats a saved game again. A bot written in a cell is looked for in `known`, or else gets a stand-in."""
        seats, absent = restore_seats(notes, len(game.seats), known)
        return Session(game, seats, practice=notes.practice, is_copy=notes.may_be_copy, absent=absent, resumed=resumed)

    def rematch(self) -> Session:
        """A new game for the same players, rules and box."""
        return Session(Game(self.game.names, self.game.rules, self.game.edition), self.seats, absent=self.absent)

    def replayed_from(self, moves: int) -> Session:
        """A practice game from an earlier decision of this one."""
        session = Session(self.game.after(moves), self.seats, practice=True, is_copy=True, absent=self.absent)
        session.postpone_saving()
        return session

    def postpone_saving(self) -> None:
        """Until a person has moved: the position is in another save already."""
        self._worth_saving &= not self.people

    def start(self, background: JobRunner, on_change: Callback, autosaves: Autosaves) -> None:
        """From now on bots move by themselves, the game is saved, and `on_change` is called for each change."""
        self._background = background
        self._on_change = on_change
        self._autosaves = autosaves
        is_saved = self._autosave is not None and not self.unsaved and self.game.moves == self._moves
        self._autosave = self._autosave or autosaves.create(self._resumed)
        self._moved(is_saved)

    def stop(self) -> None:
        """Leaves the game where it stands. If it is started again, it is saved in the same file."""
        self._drop_jobs()
        self._background = None
        self._on_change = _noop
        self.hide_hand()

    # Whose turn it is, and what may be shown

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

    @property
    def auto(self) -> bool:
        """Whether a person's forced moves play themselves."""
        return self._auto

    @auto.setter
    def auto(self, wanted: bool) -> None:
        self._auto = wanted
        self._moved()

    def _is_decision(self, game: Game) -> bool:
        return game.to_move in self.people and not (self._auto and len(game.legal_moves()) == 1)

    @property
    def waits_for_person(self) -> bool:
        return self._is_decision(self.game)

    @property
    def may_move(self) -> bool:
        """Whether the person at the screen is the one who must decide."""
        return self.waits_for_person and self.game.to_move == self._at_screen

    @property
    def view(self) -> View:
        """What the screen may show. With several people, a hand is shown only to its owner, on their turn."""
        if self._at_screen is not None and not self.game.over and (self.may_move or len(self.people) == 1):
            return self.game.view(self._at_screen)
        return self.game.public_view()

    @property
    def lasting_view(self) -> View:
        """For a picture that stays in the notebook, and so may be seen by any of the people."""
        return self.view if len(self.people) == 1 else self.game.public_view()

    def view_after(self, earlier: Game) -> View:
        """What a replay may show of an earlier position. While the game goes on, no hand that is anyone's secret."""
        seat = earlier.to_move if self.game.over else self.people[0] if len(self.people) == 1 else None
        return earlier.public_view() if seat is None else earlier.view(seat)

    def hand_over(self) -> None:
        """The person to move says that they are the one at the screen."""
        if self.waits_for_person:
            self._at_screen = self.game.to_move
        self._on_change()

    def hide_hand(self) -> None:
        """For when the table has been out of sight, as the screen may have changed hands meanwhile."""
        if len(self.people) > 1 and self._at_screen is not None:
            self._at_screen = None
            self._on_change()

    # Moves

    def play(self, move: str, turn: int) -> None:
        """The move of the person at the screen, chosen while `turn` was shown. If it raises, no move was made."""
        if self._catch_up() or turn != self.turn:
            raise error("outdated")
        if not self.may_move:
            raise error("not_your_turn")
        self.game.play(move)
        self._worth_saving = True
        self._moved()

    def _last_choices(self) -> list[int]:
        """For each move of a person, the latest first, how many moves came before it."""
        movers = [event.seat for event in self.game.events if event.kind == "move"]
        own = movers[len(movers) - len(self.game.moves) :]  # a sample has moves from before its start
        return [before for before, seat in enumerate(own) if seat in self.people][::-1]

    @property
    def can_undo(self) -> bool:
        return bool(self._last_choices())

    def undo(self) -> None:
        """Goes back to a person's last decision."""
        if not self.can_undo:
            raise error("nothing_to_undo")
        earlier = map(self.game.after, self._last_choices())
        self.game = next(filter(self._is_decision, earlier), None) or self.game.after(0)
        self.practice = True
        self._moved()

    def suggestion(self) -> str:
        """What "steady" would play now."""
        return factory.make("steady").choose(self.game.view(self.game.to_move or 0))

    def stand_in(self) -> None:
        """Lets "steady" make the move on which a bot is stuck."""
        if not self._catch_up() and self.stuck:
            self._bot_answers(self.suggestion())

    def hurry(self) -> None:
        """Shows the game again, so that a bot's wait starts afresh."""
        if not self._catch_up():
            self._moved(is_saved=True)

    def _catch_up(self) -> bool:
        """Notices moves that a cell has made on `game` itself. True if there were any."""
        is_behind = self.game.moves != self._moves
        if is_behind:
            self._moved()
        return is_behind

    def _moved(self, is_saved: bool = False) -> None:
        self._drop_jobs()
        self.turn = self.turn + 1
        self._moves = self.game.moves
        self.stuck = None
        if len(self.people) > 1 and not self.may_move:  # once a hand is face down, only `hand_over` shows it
            self._at_screen = None
        if self._was_over and not self.game.over and self._autosaves:  # the finished game keeps its file
            self._autosave = self._autosaves.create()
            self._worth_saving = False
        self._was_over = self.game.over
        if not is_saved:
            self._save()
        self._on_change()
        if not self.game.over and not self.waits_for_person:
            self._think(self._bot_move(self.game.copy()), self._bot_answers, self.pace + self.linger)

    def _save(self) -> None:
        if self._background and self._autosave and self._worth_saving:
            try:
                self._autosave.write(self.game, self.notes)
                self.unsaved = None
            except DynastyError as failure:
                self.unsaved = failure

    # Thinking

    def _think(self, thought: Computation[Any], then: Callable[[Any], object], pause: float = 0) -> None:
        if self._background:
            self._jobs.append(job := Job(thought, then, _noop))
            self._background.start(job, pause)

    def _drop_jobs(self) -> None:
        while self._jobs:
            self._jobs.pop().cancel()

    def _bot_move(self, game: Game) -> Computation[str | DynastyError]:
        """The move of the bot to move, or a person's forced one; or why there is none."""
        seat = game.to_move or 0
        view = game.view(seat)
        own_bot = self._own_bots[seat]
        # A built-in bot is seeded by the move, so that it plays the same after an undo or a resumed save.
        bot = own_bot or factory.make(self.seats[seat] or "steady", f"{game.seed}/{len(game.moves)}")
        move: Any = NO_ANSWER
        try:
            if isinstance(bot, IncrementalBot):
                move = yield from bot.compute_move(view)
            elif own_bot:
                move = yield from run_in_thread(partial(bot.choose, view))
            else:
                move = bot.choose(view)
            if refusal := game.view(seat).refusal(move):
                raise refusal
        except (Exception, SystemExit) as cause:
            return self._failure(game, cause, move)
        legal: str = move
        return legal

    def _failure(self, game: Game, cause: BaseException, answer: object) -> DynastyError:
        """With people at the table it has no seed and none of the error's words, which could give cards away."""
        name = game.names[game.to_move or 0]
        if is_extra_failure(cause):
            return cause
        if not self.people:
            return make_bot_error(game, name, cause, answer)
        fault = diagnose_exception(cause)
        if game.phase == "start":  # nothing has been dealt
            return error("bot_stuck", name=name, reason=describe_cause(cause), details=" ".join(fault.detail_lines()))
        if isinstance(cause, IllegalMove):
            return error("bot_refused", name=name)
        details = " ".join(Fault("", fault.cause).detail_lines()) if fault.cause in TYPE_CONFUSION_CAUSES else ""
        return error("bot_crashed", name=name, kind=type(cause).__name__, details=details)

    def _bot_answers(self, answer: str | DynastyError) -> None:
        if self._catch_up():
            return
        try:
            if isinstance(answer, DynastyError):
                raise answer
            self.game.play(answer)
        except DynastyError as failure:
            self.stuck = failure
            self._on_change()
        else:
            self._moved()

    def find_hints(self, then: Callable[[list[GradedHint]], object]) -> None:
        """Hints for the person at the screen. They are dropped if the game moves on first."""
        if not self._catch_up() and self.may_move:
            self._think(compute_hints(self.view), then)

    def think_of_mistakes(self) -> Computation[list[tuple[Mistake, int]]]:
        """The people's worst decisions, each with its seat."""
        game = self.game.copy()
        found = []
        for seat in self.people:
            mistakes = yield from compute_review(game, seat, MAX_MISTAKES)
            found += [(mistake, seat) for mistake in mistakes]
        return sorted(found, key=lambda pair: severity_key(pair[0].chance_lost, pair[0].loss), reverse=True)[
            :MAX_MISTAKES
        ]


def _noop() -> None:
    pass
