"""A tournament between bots that may raise, cheat or hang."""

from __future__ import annotations

import math
import queue
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

import pandas as pd

from ..bots import players as bots
from ..bots.players import BotLike
from ..engine.chance import Seed, stream
from ..engine.edition import Edition
from ..engine.errors import DynastyError, checked_flag, checked_list, checked_number, error
from ..engine.rules import PathLike, Rules
from ..text import say
from .arena import Arena, Forfeit
from .measures import win_share
from .plan import Plan
from .report import Result, Table
from .runner import checked_seconds, keeping, progress_bar, worker_count
from .sending import sendable
from .statistics import wilson

if TYPE_CHECKING:
    from ..draw.canvas import Plot

Seating = tuple[str, ...]
GAMES_AT_ONCE = 1000


class Standings(Result):
    """`frame` has a row for each entrant, best first: games, wins, share with its 95% interval, and any forfeit."""

    def __init__(self, frame: pd.DataFrame, players: int) -> None:
        self.frame, self._players = frame, players

    def plot(self, lang: str | None = None) -> Plot:
        """Each entrant's share of wins, with its interval."""
        from .plots import standings_plot

        return standings_plot(self.frame, 1 / self._players, lang)

    def _words(self, lang: str | None) -> list[str]:
        fair = say("lab.fair", lang, fair=1 / self._players)
        return [f"{fair} {say('lab.stand_ins', lang)}" if any(self.frame["forfeit"]) else fair]

    def _table(self, lang: str | None) -> Table:
        rows = [
            (
                row.Index,
                str(row.games),
                f"{row.share:.0%}",
                say("lab.forfeits", lang, reason=row.forfeit) if row.forfeit else f"{row.low:.0%} … {row.high:.0%}",
            )
            for row in self.frame.itertuples()
        ]
        header = [say(f"lab.{key}", lang) for key in ("entrant", "games_axis", "wins", "interval")]
        return Table(header, rows)


def _named(entrants: Mapping[str, BotLike] | Sequence[BotLike]) -> dict[str, BotLike]:
    if isinstance(entrants, Mapping):
        return {str(name): bot for name, bot in entrants.items()}
    named: dict[str, BotLike] = {}
    for place, bot in enumerate(checked_list(entrants, "entrants"), 1):
        name = bots.name_of(bot)
        named[f"{name} ({place})" if name in named else name] = bot
    return named


def _schedule(names: list[str], players: int, rounds: int, seed: Seed) -> Iterator[Seating]:
    """Rounds of random tables, each played once from every seat. The last table of a round is filled from the first."""
    random = stream(seed, "tables").random
    for _ in range(rounds):
        order = sorted(names, key=lambda _: random())
        for at in range(0, len(order), players):
            table = (order * 2)[at : at + players]
            yield from ((*table[turn:], *table[:turn]) for turn in range(players))


class _Tournament:
    def __init__(self, entrants: dict[str, BotLike], schedule: Iterator[Seating], seed: Seed) -> None:
        self.schedule, self.seed = schedule, seed
        self.seatings: list[Seating] = []  # of the games that have been called so far
        self.forfeits: dict[str, str] = {}
        self.packed: dict[str, bytes] = {}
        self.results: dict[int, tuple[list[int], set[str]]] = {}  # winners, and who was absent
        self.stopped = False
        for name, bot in entrants.items():
            if isinstance(bot, str):
                bots.make(bot)
            try:
                self.packed[name] = sendable(bot)
            except DynastyError as failure:
                self.forfeits[name] = str(failure)

    def absent(self, number: int) -> set[str]:
        return {name for name in self.seatings[number] if name in self.forfeits}

    def pending(self) -> list[int]:
        """The next games: first those played with a bot that has forfeited since, for timing must not matter."""
        due = (n for n in range(len(self.seatings)) if n not in self.results or self.results[n][1] != self.absent(n))
        if again := list(islice(due, GAMES_AT_ONCE)):
            return again
        called = len(self.seatings)
        self.seatings += islice(self.schedule, GAMES_AT_ONCE)
        return list(range(called, len(self.seatings)))

    def play(self, number: int, arenas: queue.SimpleQueue[Arena]) -> None:
        arena, seating, absent = arenas.get(), self.seatings[number], self.absent(number)
        try:
            if not self.stopped:
                seated = [sendable("steady") if name in absent else self.packed[name] for name in seating]
                self.results[number] = arena.play(seated, f"{self.seed}/{number}"), absent
        except Forfeit as forfeit:
            if seating[forfeit.seat] in absent:
                raise error("tournament_failed", reason=forfeit.reason) from None
            if not self.stopped:
                self.forfeits.setdefault(seating[forfeit.seat], forfeit.reason)
        finally:
            arenas.put(arena)

    def row(self, name: str) -> dict[str, object]:
        shares = [
            win_share(winners, self.seatings[number].index(name))
            for number, (winners, _) in sorted(self.results.items())
            if name in self.seatings[number]
        ]
        forfeit = self.forfeits.get(name, "")
        wins = 0.0 if forfeit else sum(share for share in shares if not math.isnan(share))
        low, high = (0.0, 0.0) if forfeit else wilson(wins, len(shares))
        counts = {"games": len(shares), "unfinished": sum(map(math.isnan, shares)), "wins": wins}
        return counts | {"share": wins / max(1, len(shares)), "low": low, "high": high, "forfeit": forfeit}

    def standings(self, names: list[str], players: int) -> Standings:
        frame = pd.DataFrame(map(self.row, names), index=pd.Index(names, name="entrant"))
        return Standings(frame.sort_values(["share", "high"], ascending=False, kind="stable"), players)


def tournament(
    entrants: Mapping[str, BotLike] | Sequence[BotLike],
    games: int = 60,
    seed: Seed | None = 0,
    *,
    players: int | None = None,
    rules: Rules | PathLike | None = None,
    edition: Edition | PathLike | None = None,
    jobs: int | None = None,
    move_seconds: float = 5.0,
    max_tricks: int = 1000,
    progress: bool = True,
) -> Standings:
    """Plays at least `games` games for each entrant, at tables of `players`, with seats rotated.

    A bot that raises, plays an illegal move or thinks longer than `move_seconds` forfeits, and "steady" takes its seat.
    """
    seconds, named = checked_seconds(move_seconds, "move_seconds"), _named(entrants)
    progress = checked_flag(progress, "progress")
    players = max(2, min(3, len(named))) if players is None else checked_number(players, "players", 2, 6)
    if len(named) < players:
        raise error("few_entrants", least=players)
    plan = Plan.checked(["steady"] * players, rules, edition, seed, max_tricks)
    rounds = math.ceil(checked_number(games, "games", 1) / players)
    contest = _Tournament(named, _schedule(list(named), players, rounds, plan.seed), plan.seed)
    total = rounds * players * math.ceil(len(named) / players)
    arenas = [Arena(sendable((plan.rules, plan.edition)), plan.max_tricks, seconds) for _ in range(worker_count(jobs))]
    free: queue.SimpleQueue[Arena] = queue.SimpleQueue()
    for arena in arenas:
        free.put(arena)
    try:
        with ThreadPoolExecutor(len(arenas)) as pool, progress_bar(total, progress) as bar:
            with suppress(KeyboardInterrupt):
                while pending := contest.pending():
                    for _ in pool.map(lambda number: contest.play(number, free), pending):
                        bar.update(len(contest.results) - bar.n)
            contest.stopped = True
    except DynastyError as failure:
        keeping(failure, contest.standings(list(named), players), len(contest.results))
        raise
    finally:
        for arena in arenas:
            arena.close()
    return contest.standings(list(named), players)
