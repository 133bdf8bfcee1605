"""Schedules a tournament's games and plays them in worker processes."""

from __future__ import annotations

import math
import queue
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import pandas as pd

from ...bots.runner import AnswerRecord
from ...engine import DynastyError, Edition, PathLike, Rules, Seed, error
from ...engine.errors import check_bool, check_int, problem
from ...engine.randomness import make_rng
from ...text.user_errors import Fault
from ...workers import (
    GameJob,
    UserCodeError,
    WorkerProcess,
    check_seconds,
    pickle_for_worker,
    progress_bar,
    worker_count,
)
from ..answers.tally import count_answers
from ..arguments.misplaced import explain_misplaced_arguments
from ..arguments.seats import Starts, check_players, check_starts, read_starts
from ..measures import win_share
from ..plan import Plan
from ..runner import attach_partial_result
from ..statistics import wilson_interval
from .entrants import EntrantList, Entrants, load_entrants
from .ranking import Tally, are_all_close, assign_places, design_effect
from .result import Disqualification, PlayedGame, Seating, TournamentResult

GAMES_PER_BATCH = 1000
FINGERPRINT_GAMES = 3  # a few hundred decisions


def _make_schedule(names: list[str], players: int, rounds: int, seed: Seed) -> Iterator[Seating]:
    """Rounds of random tables, each played once from every seat. The last table of a round is filled from the first."""
    random = make_rng(seed, "tables").random
    for _ in range(rounds):
        order = sorted(names, key=lambda _: random())
        for at in range(0, len(order), players):
            matchup = (order * 2)[at : at + players]
            yield from ((*matchup[turn:], *matchup[:turn]) for turn in range(players))


class _Tournament:
    def __init__(self, entrant_list: EntrantList, plan: Plan, rounds: int, processes: Sequence[WorkerProcess]) -> None:
        self.entrants = entrant_list.entrants
        self.remarks = entrant_list.remarks
        self.plan = plan
        self.players = len(plan.bots)
        self.pickled_config = pickle_for_worker((plan.rules, plan.edition))
        self.schedule = _make_schedule(list(self.entrants), self.players, rounds, plan.seed)
        self.seatings: list[Seating] = []  # of the games that have been scheduled so far
        self.disqualifications = {
            name: Disqualification(Fault(each.error)) for name, each in self.entrants.items() if each.error
        }
        self.played: dict[int, PlayedGame] = {}
        self.fingerprints: dict[str, str] = {}
        self.stopped = False
        self.idle_workers: queue.SimpleQueue[WorkerProcess] = queue.SimpleQueue()
        for process in processes:
            self.idle_workers.put(process)

    def disqualified_in(self, number: int) -> frozenset[str]:
        return frozenset(name for name in self.seatings[number] if name in self.disqualifications)

    def is_due(self, number: int) -> bool:
        return number not in self.played or self.played[number].disqualified != self.disqualified_in(number)

    def next_batch(self) -> list[int]:
        """The next games. Those with a bot that was later disqualified are replayed first, so timing has no effect."""
        due = (number for number in range(len(self.seatings)) if self.is_due(number))
        if again := list(islice(due, GAMES_PER_BATCH)):
            return again
        scheduled = len(self.seatings)
        self.seatings += islice(self.schedule, GAMES_PER_BATCH)
        return list(range(scheduled, len(self.seatings)))

    def run_game(self, seated: Sequence[bytes | str], seed: str) -> tuple[Sequence[int], list[str], list[AnswerRecord]]:
        process = self.idle_workers.get()
        try:
            winners, moves, answers = process.run(
                GameJob(self.pickled_config, seated, seed, self.plan.max_tricks, self.plan.starts)
            )
        finally:
            self.idle_workers.put(process)
        return winners, [*map(sys.intern, moves)], answers

    def play_scheduled_game(self, number: int) -> None:
        if self.stopped:
            return
        seed = f"{self.plan.seed}/{number}"
        seating = self.seatings[number]
        replaced = self.disqualified_in(number)
        seated = ["steady" if name in replaced else self.entrants[name].code for name in seating]
        try:
            winners, moves, answers = self.run_game(seated, seed)
            self.played[number] = PlayedGame(seed, seating, replaced, moves, winners, count_answers(answers, seating))
        except UserCodeError as failure:
            name = seating[failure.seat]
            if name in replaced:
                raise error("tournament_failed", reason=failure.fault.message) from None
            if not self.stopped:
                so_far = PlayedGame(seed, seating, replaced, failure.moves)
                disqualification = Disqualification.from_game(
                    failure.fault, so_far, failure.seat, self.plan.rules, self.plan.edition
                )
                self.disqualifications.setdefault(name, disqualification)

    def record_fingerprint(self, name: str) -> None:
        """Records the entrant's moves in a few test games that are the same for everyone."""
        moves = []
        with suppress(UserCodeError):  # these games do not count
            for number in range(0 if self.stopped else FINGERPRINT_GAMES):
                seated: list[bytes | str] = ["steady"] * self.players
                seated[number % self.players] = self.entrants[name].code
                moves += self.run_game(seated, f"{self.plan.seed}/habits/{number}")[1]
            if moves:
                self.fingerprints[name] = ",".join(moves)

    def fingerprint_entrants(self, pool: Executor) -> None:
        """Finds identical bots, so that luck cannot give them different places."""
        tallies = self.tallies()
        if not are_all_close(tallies):
            list(pool.map(self.record_fingerprint, tallies))

    def win_shares(self, name: str) -> Iterator[tuple[int, float]]:
        """For each of its games, the table's number and its share of the win."""
        for number, game in sorted(self.played.items()):
            if name in game.seating:
                yield number // self.players, win_share(game.winners, game.seating.index(name))

    def tally(self, name: str) -> Tally:
        matchups: dict[int, list[float]] = {}
        for matchup, share in self.win_shares(name):
            is_void = name in self.disqualifications or math.isnan(share)
            matchups.setdefault(matchup, []).append(0.0 if is_void else share)
        return Tally(matchups)

    def tallies(self) -> dict[str, Tally]:
        return {name: self.tally(name) for name in self.entrants if name not in self.disqualifications}

    def row(self, name: str, effect: float) -> dict[str, object]:
        tally = self.tally(name)
        disqualification = self.disqualifications.get(name)
        wins = tally.wins
        games = tally.games
        low, high = (0.0, 0.0) if disqualification else wilson_interval(wins / effect, games / effect)
        forfeit = "\n".join(disqualification.report_lines()) if disqualification else ""
        unfinished = sum(math.isnan(share) for _, share in self.win_shares(name))
        counts = {"games": games, "unfinished": unfinished, "wins": wins}
        return counts | {"share": wins / max(1, games), "low": low, "high": high, "forfeit": forfeit}

    def result(self) -> TournamentResult:
        tallies = self.tallies()
        placed = assign_places(tallies, self.fingerprints)
        effect = design_effect(tallies.values())
        rows = [self.row(name, effect) for name in self.entrants]
        frame = pd.DataFrame(rows, index=pd.Index(list(self.entrants), name="entrant"))
        frame["place"] = [placed.get(name, len(placed) + 1) for name in self.entrants]
        frame = frame.sort_values(["place", "share", "high"], ascending=[True, False, False], kind="stable")
        played = dict(sorted(self.played.items()))
        return TournamentResult(frame, self.plan, played, self.disqualifications, self.remarks)


@explain_misplaced_arguments
def tournament(
    entrants: Entrants,
    games: int = 60,
    seed: Seed | None = 0,
    *,
    players: int | None = None,
    starts: Starts = "random",
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    jobs: int | None = None,
    move_seconds: float = 5.0,
    cell_seconds: float = 30.0,
    max_tricks: int = 1000,
    progress: bool = True,
) -> TournamentResult:
    """Plays at least `games` games for each entrant, at tables of `players`, with seats rotated.

    `entrants` are bots, in a list or by name, or a folder or zip file of notebooks and `.py` files. Those are run to
    find their bots, with `cell_seconds` for each statement, and that is no sandbox. A bot that raises, plays an illegal
    move or thinks longer than `move_seconds` forfeits, and "steady" takes its seat. `starts` is as in `simulate`.
    """
    seconds = check_seconds(move_seconds, "move_seconds")
    progress = check_bool(progress, "progress")
    games = check_int(games, "games", 1)
    workers = worker_count(jobs)
    players = None if players is None else check_players(players)
    starts = read_starts(starts)
    plan = Plan.from_arguments(["steady"] * (players or 2), rules, edition, seed, max_tricks)  # before a folder is run
    check_starts(starts, plan.edition, players or len(starts))
    entrant_list = load_entrants(entrants, check_seconds(cell_seconds, "cell_seconds"), workers, progress)
    players = players or max(2, min(3, len(entrant_list.entrants)))
    if len(entrant_list.entrants) < players:
        failure = error("few_entrants", least=players)
        failure.remark = problem("remark", text=" ".join(entrant_list.remarks)) if entrant_list.remarks else None
        raise failure
    plan = Plan.from_arguments(["steady"] * players, plan.rules, plan.edition, plan.seed, max_tricks, starts)
    rounds = math.ceil(games / players)
    processes = [WorkerProcess(seconds) for _ in range(workers)]
    runner = _Tournament(entrant_list, plan, rounds, processes)
    total = rounds * players * math.ceil(len(entrant_list.entrants) / players)
    try:
        with ThreadPoolExecutor(workers) as pool, progress_bar(total, progress) as bar:
            with suppress(KeyboardInterrupt):
                while pending := runner.next_batch():
                    for _ in pool.map(runner.play_scheduled_game, pending):
                        bar.update(len(runner.played) - bar.n)
                runner.fingerprint_entrants(pool)
            runner.stopped = True
    except DynastyError as failure:
        attach_partial_result(failure, runner.result(), len(runner.played))
        raise
    finally:
        for process in processes:
            process.close()
    return runner.result()
