"""Who meets whom, and the games themselves."""

from __future__ import annotations

import math
import queue
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import pandas as pd

from ...bots.diagnostics import Fault
from ...engine.edition import Edition
from ...engine.errors import DynastyError, checked_flag, checked_number, error, problem
from ...engine.randomness import Seed, stream
from ...engine.rules import PathLike, Rules
from ...workers.jobs import Forfeit, Match
from ...workers.pickling import sendable
from ...workers.supervisor import Arena
from ..measures import win_share
from ..plan import Plan
from ..runner import checked_seconds, keeping, progress_bar, worker_count
from ..statistics import wilson
from .entrants import Entrants, Field, field_of
from .ranking import Tally, are_all_close, design_effect, places
from .result import Downfall, Played, Seating, Standings

GAMES_AT_ONCE = 1000
HABIT_GAMES = 3  # a few hundred decisions


def _schedule(names: list[str], players: int, rounds: int, seed: Seed) -> Iterator[Seating]:
    """Rounds of random tables, each played once from every seat. The last table of a round is filled from the first."""
    random = stream(seed, "tables").random
    for _ in range(rounds):
        order = sorted(names, key=lambda _: random())
        for at in range(0, len(order), players):
            table = (order * 2)[at : at + players]
            yield from ((*table[turn:], *table[:turn]) for turn in range(players))


class _Tournament:
    def __init__(self, field: Field, plan: Plan, rounds: int, arenas: Sequence[Arena]) -> None:
        self.entrants, self.remarks, self.plan, self.players = field.entrants, field.remarks, plan, len(plan.bots)
        self.box = sendable((plan.rules, plan.edition))
        self.schedule = _schedule(list(self.entrants), self.players, rounds, plan.seed)
        self.seatings: list[Seating] = []  # of the games that have been called so far
        self.downfalls = {name: Downfall(Fault(each.trouble)) for name, each in self.entrants.items() if each.trouble}
        self.played: dict[int, Played] = {}
        self.habits: dict[str, str] = {}
        self.stopped = False
        self.free: queue.SimpleQueue[Arena] = queue.SimpleQueue()
        for arena in arenas:
            self.free.put(arena)

    def absent(self, number: int) -> frozenset[str]:
        return frozenset(name for name in self.seatings[number] if name in self.downfalls)

    def pending(self) -> list[int]:
        """The next games: first those played with a bot that has forfeited since, for timing must not matter."""
        due = (n for n in range(len(self.seatings)) if n not in self.played or self.played[n].absent != self.absent(n))
        if again := list(islice(due, GAMES_AT_ONCE)):
            return again
        called = len(self.seatings)
        self.seatings += islice(self.schedule, GAMES_AT_ONCE)
        return list(range(called, len(self.seatings)))

    def match(self, seated: Sequence[bytes | str], seed: str) -> tuple[list[int], list[str]]:
        arena = self.free.get()
        try:
            winners, moves = arena.run(Match(self.box, seated, seed, self.plan.max_tricks))
        finally:
            self.free.put(arena)
        return winners, [*map(sys.intern, moves)]

    def play(self, number: int) -> None:
        if self.stopped:
            return
        seed, seating, absent = f"{self.plan.seed}/{number}", self.seatings[number], self.absent(number)
        seated = ["steady" if name in absent else self.entrants[name].code for name in seating]
        try:
            winners, moves = self.match(seated, seed)
            self.played[number] = Played(seed, seating, absent, moves, winners)
        except Forfeit as forfeit:
            name = seating[forfeit.seat]
            if name in absent:
                raise error("tournament_failed", reason=forfeit.fault.what) from None
            if not self.stopped:
                so_far = Played(seed, seating, absent, forfeit.moves)
                downfall = Downfall.in_game(forfeit.fault, so_far, forfeit.seat, self.plan.rules, self.plan.edition)
                self.downfalls.setdefault(name, downfall)

    def note_habits(self, name: str) -> None:
        """Its moves in a few games that are the same for everyone."""
        moves = []
        with suppress(Forfeit):  # these games do not count
            for number in range(0 if self.stopped else HABIT_GAMES):
                seated: list[bytes | str] = ["steady"] * self.players
                seated[number % self.players] = self.entrants[name].code
                moves += self.match(seated, f"{self.plan.seed}/habits/{number}")[1]
            if moves:
                self.habits[name] = ",".join(moves)

    def find_twins(self, pool: Executor) -> None:
        """Or else luck could put two copies of one bot on either side of the line between two places."""
        tallies = self.tallies()
        if not are_all_close(tallies):
            list(pool.map(self.note_habits, tallies))

    def shares(self, name: str) -> Iterator[tuple[int, float]]:
        """For each of its games, the table's number and its share of the win."""
        for number, game in sorted(self.played.items()):
            if name in game.seating:
                yield number // self.players, win_share(game.winners, game.seating.index(name))

    def tally(self, name: str) -> Tally:
        tables: dict[int, list[float]] = {}
        for table, share in self.shares(name):
            tables.setdefault(table, []).append(0.0 if name in self.downfalls or math.isnan(share) else share)
        return Tally(tables)

    def tallies(self) -> dict[str, Tally]:
        return {name: self.tally(name) for name in self.entrants if name not in self.downfalls}

    def row(self, name: str, effect: float) -> dict[str, object]:
        tally, downfall = self.tally(name), self.downfalls.get(name)
        wins, games = tally.wins, tally.games
        low, high = (0.0, 0.0) if downfall else wilson(wins / effect, games / effect)
        forfeit = "\n".join(downfall.report()) if downfall else ""
        counts = {"games": games, "unfinished": sum(math.isnan(share) for _, share in self.shares(name)), "wins": wins}
        return counts | {"share": wins / max(1, games), "low": low, "high": high, "forfeit": forfeit}

    def standings(self) -> Standings:
        tallies = self.tallies()
        placed, effect = places(tallies, self.habits), design_effect(tallies.values())
        rows = [self.row(name, effect) for name in self.entrants]
        frame = pd.DataFrame(rows, index=pd.Index(list(self.entrants), name="entrant"))
        frame["place"] = [placed.get(name, len(placed) + 1) for name in self.entrants]
        frame = frame.sort_values(["place", "share", "high"], ascending=[True, False, False], kind="stable")
        box, played = (self.plan.rules, self.plan.edition), dict(sorted(self.played.items()))
        return Standings(frame, self.players, box, played, self.downfalls, self.remarks)


def tournament(
    entrants: Entrants,
    games: int = 60,
    seed: Seed | None = 0,
    *,
    players: int | None = None,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    jobs: int | None = None,
    move_seconds: float = 5.0,
    cell_seconds: float = 30.0,
    max_tricks: int = 1000,
    progress: bool = True,
) -> Standings:
    """Plays at least `games` games for each entrant, at tables of `players`, with seats rotated.

    `entrants` are bots, in a list or by name, or a folder of notebooks and `.py` files. Those are run to find their
    bots, with `cell_seconds` for each cell or script, and that is no sandbox. A bot that raises, plays an illegal move
    or thinks longer than `move_seconds` forfeits, and "steady" takes its seat.
    """
    seconds, progress = checked_seconds(move_seconds, "move_seconds"), checked_flag(progress, "progress")
    games, workers = checked_number(games, "games", 1), worker_count(jobs)
    players = None if players is None else checked_number(players, "players", 2, 6)
    plan = Plan.checked(["steady"] * (players or 2), rules, edition, seed, max_tricks)  # before a folder is run
    field = field_of(entrants, checked_seconds(cell_seconds, "cell_seconds"), workers, progress)
    players = players or max(2, min(3, len(field.entrants)))
    if len(field.entrants) < players:
        failure = error("few_entrants", least=players)
        failure.remark = problem("remark", text=" ".join(field.remarks)) if field.remarks else None
        raise failure
    plan = Plan.checked(["steady"] * players, plan.rules, plan.edition, plan.seed, max_tricks)
    rounds, arenas = math.ceil(games / players), [Arena(seconds) for _ in range(workers)]
    contest = _Tournament(field, plan, rounds, arenas)
    total = rounds * players * math.ceil(len(field.entrants) / players)
    try:
        with ThreadPoolExecutor(workers) as pool, progress_bar(total, progress) as bar:
            with suppress(KeyboardInterrupt):
                while pending := contest.pending():
                    for _ in pool.map(contest.play, pending):
                        bar.update(len(contest.played) - bar.n)
                contest.find_twins(pool)
            contest.stopped = True
    except DynastyError as failure:
        keeping(failure, contest.standings(), len(contest.played))
        raise
    finally:
        for arena in arenas:
            arena.close()
    return contest.standings()
