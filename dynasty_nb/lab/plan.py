"""A `Plan` describes a series of games. Each game depends only on the plan and the game's number."""

from __future__ import annotations

import dataclasses
import gc
import math
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from operator import itemgetter
from typing import Any, ClassVar

from ..bots import factory
from ..bots.factory import BotLike
from ..bots.runner import AnswerRecord, play_game
from ..engine import DynastyError, Edition, Event, Game, PathLike, Rules, Seed, View, error
from ..engine.edition import as_edition
from ..engine.errors import check_int, check_list, describe_cause, format_value
from ..engine.fastpath.log_reader import count_cards_laid, get_moves_and_outcomes
from ..engine.lookahead import final_scores
from ..engine.randomness import as_seed, seed_global_random
from ..engine.rules import as_rules
from ..workers import make_fresh_bot, play_starts
from .answers.tally import ANSWERS_COLUMN, count_answers
from .arguments.seats import Bots, Starts, check_starts, seat_bots
from .measures import MEASURES, is_decided_by_rules, measure_game, win_share

Row = dict[str, Any]
UserMeasure = Callable[[Game], float | None]
UserMeasures = Mapping[str, UserMeasure] | Sequence[UserMeasure]
COLUMNS = (
    "seed", "bots", "starts", "winners", "coins", "tricks", "moves", "finished", "skill", "seat_advantage",
    "leader_wins", "lead_changes", "margin", "idle", "tax_mid", "tax_end", "unfinished", "tax_over_time", "fingerprint",
)  # fmt: skip
_get_amount = itemgetter(Event._fields.index("amount"))


@dataclasses.dataclass(frozen=True)
class Plan:
    """The bots, rules, edition and seed of a series of games, and what to measure in each."""

    bots: tuple[BotLike, ...]
    rules: Rules
    edition: Edition
    seed: Seed
    max_tricks: int
    starts: str | tuple[str, ...]  # "random", "bots", or each seat's city
    measures: Mapping[str, UserMeasure]
    careless: tuple[int, ...] = ()  # the indices in `bots` of those who make some moves at random
    measures_in_full: ClassVar[bool] = False

    @staticmethod
    def from_arguments(
        bots: Bots,
        rules: Rules | PathLike | None,
        edition: Edition | PathLike | None,
        seed: Seed | None,
        max_tricks: int = 1000,
        starts: Starts = "random",
        measures: UserMeasures = (),
        players: int | None = None,
    ) -> Plan:
        seated = seat_bots(bots, players)
        edition = as_edition(edition)
        if not isinstance(measures, Mapping):
            listed = [measures] if callable(measures) or isinstance(measures, str) else check_list(measures, "measures")
            measures = {}
            for function in listed:
                name = factory.get_bot_name(function)
                measures[f"{name} {len(measures) + 1}" if name in measures else name] = function
        for function in measures.values():
            if isinstance(function, str) and function in MEASURES:
                raise error("measure_built_in", place="measures", value=function)
            if not callable(function):
                raise error(
                    "wrong_type", place="measures", value=format_value(function), example="[lambda game: game.tricks]"
                )
        for name in measures.keys() & set(COLUMNS):
            raise error("reserved_id", place="measures", value=name, suggestion=f"my_{name}")
        plan = Plan(
            seated,
            as_rules(rules),
            edition,
            as_seed(seed),
            check_int(max_tricks, "max_tricks", 1),
            check_starts(starts, edition, len(seated)),
            dict(measures),
        )
        with seed_global_random(plan.seed):
            for bot in plan.bots:
                factory.make(bot)
            opening = plan.new_game(0).public_view()
            with suppress(DynastyError):
                final_scores(opening)  # so that an `end` rule warns here, and not unseen in a worker
        return plan

    @property
    def has_mixed_bots(self) -> bool:
        return bool(self.careless) or any(bot != self.bots[0] for bot in self.bots)

    @property
    def has_fast_bots(self) -> bool:
        return all(bot in ("random", "steady") for bot in self.bots)

    @property
    def cache_key(self) -> object:
        """Equal for plans whose games are the same. None if there is users' code, as it may read changed globals."""
        if self.has_user_code:
            return None
        setting = self.bots, self.careless, self.starts, self.max_tricks
        return type(self), self.rules, self.edition, str(self.seed), setting

    @property
    def has_user_code(self) -> bool:
        has_our_bots = all(isinstance(bot, str) for bot in self.bots)
        return bool(self.measures) or not has_our_bots or not all(extra.is_from_shelf for extra in self.rules.extras)

    def _seed_rngs(self, seed: Seed) -> AbstractContextManager[None]:
        return seed_global_random(seed) if self.has_user_code else nullcontext()

    def with_careless_rivals(self) -> Plan:
        return dataclasses.replace(self, careless=tuple(range(1, len(self.bots))), measures={})

    def new_game(self, number: int) -> Game:
        return Game(len(self.bots), self.rules, self.edition, f"{self.seed}/{number}")

    def bot_indices(self, number: int) -> list[int]:
        """For each seat, the index in `bots` of its player. The bots move one seat on with each game."""
        return [(seat - number) % len(self.bots) for seat in range(len(self.bots))]

    def play(
        self,
        number: int,
        before_move: Callable[[Game], object] | None = None,
        answers: list[AnswerRecord] | None = None,
    ) -> Game:
        """Plays the game with this number. `before_move` is called before each move, and `answers` is filled."""
        with self._seed_rngs(f"{self.seed}/{number}/setting up"):
            game = self.new_game(number)
            indices = self.bot_indices(number)
            seated = [make_fresh_bot(self.bots[index], f"{game.seed}/{index}") for index in indices]
        for seat, index in enumerate(indices):
            if index in self.careless:
                seated[seat] = factory.Careless(seated[seat], f"{game.seed}/{index}")
        notify = None if before_move is None else lambda _seat: before_move(game)
        with self._seed_rngs(game.seed):
            play_starts(game, self.starts, notify)
            names = [factory.get_bot_name(self.bots[index]) for index in indices]
            play_game(game, seated, names, self.max_tricks, notify, answers=answers)
        return game

    def extra_columns(self, game: Game, measured: Row) -> Row:
        """Columns that a subclass adds to the game's row, which has the `measured` ones already."""
        return {}

    def play_and_measure(self, number: int) -> Row:
        views: list[View] = []
        answers: list[AnswerRecord] | None = [] if self.rules.extras else None
        game = self.play(number, partial(keep_view, views) if is_decided_by_rules(self.rules) else None, answers)
        indices = self.bot_indices(number)
        names = tuple(factory.get_bot_name(self.bots[index]) for index in indices)
        with self._seed_rngs(f"{game.seed}/measures"):
            row = measure_row(game, names, views, self.measures_in_full)
            fingerprint = row.pop("fingerprint")
            row |= {name: _call_user_measure(name, function, game) for name, function in self.measures.items()}
        if self.has_mixed_bots:
            row["skill"] = win_share(game.winners, indices.index(0)) - 1 / len(indices)
        if answers is not None:
            row[ANSWERS_COLUMN] = count_answers(answers, names)
        return row | self.extra_columns(game, row) | {"fingerprint": fingerprint}


def keep_view(views: list[View], game: Game) -> None:
    """Call it before each move. `views` then has the position before the last move of each trick."""
    if game.phase in ("bid", "raise") and count_cards_laid(game) + 1 >= len(game.seats):
        views[game.tricks :] = [game.public_view()]


def measure_row(game: Game, names: tuple[str, ...], views: Sequence[View], in_full: bool = False) -> Row:
    """The built-in columns of a game's row. `skill` is left for the caller, who knows the bots."""
    moves, outcomes = get_moves_and_outcomes(game)
    history = "".join(moves) + repr([*map(_get_amount, outcomes)])
    return {
        "seed": game.seed,
        "bots": names,
        "starts": tuple(map(str, moves[: len(names)])),
        "winners": game.winners,
        "coins": game.coins,
        "tricks": game.tricks,
        "moves": len(moves),
        "finished": game.over,
        "skill": math.nan,
        **measure_game(game, outcomes, views, in_full),
        "fingerprint": zlib.crc32(history.encode()),
    }


def _call_user_measure(name: str, function: UserMeasure, game: Game) -> float:
    try:
        value = function(game.copy())
    except Exception as cause:
        raise error("measure_failed", name=name, reason=describe_cause(cause)) from cause
    try:
        return math.nan if value is None else float(value)
    except Exception as cause:
        raise error("measure_not_number", name=name, value=format_value(value)) from cause


@contextmanager
def _pause_gc() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def play_row(plan: Plan, number: int) -> Row:
    """Plays one game, and gives its row of the results."""
    # A game's log survives until its end, which triggers a full garbage collection every few games. Collection stays
    # on for other bots and for users' measures, as they may make much garbage within one game.
    with _pause_gc() if plan.has_fast_bots and not plan.measures else nullcontext():
        return plan.play_and_measure(number)
