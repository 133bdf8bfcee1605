"""Plays the same seeds under several plans, in this process or through joblib, and caches the games."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

import pandas as pd

from ..engine import DynastyError
from ..engine.errors import check_bool, check_int, problem
from ..text import say
from ..text.user_errors import note_user_frames
from ..workers import map_in_processes, progress_bar, worker_count
from .plan import COLUMNS, Plan, Row, play_row

Progress = bool | Callable[[int, int], object]
ResultT = TypeVar("ResultT")
MAX_BATCH_SIZE = 50  # games of all plans together
MAX_CACHED_GAMES = 30_000  # of about 3 kB each
_game_cache: dict[object, list[Row]] = {}  # each plan's first games, with the least recently used plan first
_cache_lock = threading.Lock()


class StopCondition(Protocol):
    """Ends a run before its last game."""

    def is_reached(self, rows: Sequence[Sequence[Row]]) -> bool:
        """Called after each seed, with every plan's games so far."""

    def expected_games(self, done: int) -> int:
        """An estimate of the total number of games, for the progress bar."""


class _Batch(NamedTuple):
    rows: list[list[Row | None]]  # by seed and plan; None for a game that is in the cache
    failure: DynastyError | None


def clear_game_cache() -> None:
    """Makes the next run play all of its games."""
    with _cache_lock:
        _game_cache.clear()


def _cache_games(plan: Plan, rows: list[Row]) -> None:
    if plan.cache_key is not None:
        with _cache_lock:
            _game_cache[plan.cache_key] = max(_game_cache.pop(plan.cache_key, []), rows[:MAX_CACHED_GAMES], key=len)
            while sum(map(len, _game_cache.values())) > MAX_CACHED_GAMES:
                del _game_cache[next(iter(_game_cache))]


def _play_batch(plans: Sequence[Plan], cached: Sequence[int], numbers: range) -> _Batch:
    rows: list[list[Row | None]] = []
    try:
        for number in numbers:
            pairs = zip(plans, cached, strict=True)
            rows.append([None if number < count else play_row(plan, number) for plan, count in pairs])
    except DynastyError as failure:
        note_user_frames(failure)
        return _Batch(rows, failure)
    return _Batch(rows, None)


def _iter_batches(plans: Sequence[Plan], cached: list[int], games: int, workers: int) -> Generator[_Batch, None, None]:
    start = games if workers == 1 else min(games, *cached)
    yield from (_play_batch(plans, cached, range(number, number + 1)) for number in range(start))
    if start == games:
        return
    is_slow = not all(plan.has_fast_bots for plan in plans)
    size = max(1, min(MAX_BATCH_SIZE // len(plans) // (10 if is_slow else 1), games // (4 * workers)))
    batches = (range(at, min(at + size, games)) for at in range(start, games, size))
    yield from map_in_processes(partial(_play_batch, plans, cached), batches, workers)


def _iter_rows_by_seed(
    plans: Sequence[Plan], cached: list[list[Row]], games: int, workers: int
) -> Generator[list[Row], None, None]:
    """For each seed in turn, its game under every plan."""
    number = 0
    with closing(_iter_batches(plans, list(map(len, cached)), games, workers)) as batches:
        for batch in batches:
            for rows in batch.rows:
                yield [row or earlier[number] for row, earlier in zip(rows, cached, strict=True)]
                number += 1
            if batch.failure:
                raise batch.failure


def attach_partial_result(failure: DynastyError, finished: object, games: int) -> DynastyError:
    """Stores the result of the finished games in the error, and returns the error."""
    if games:
        failure.finished = finished
        failure.remark = problem("games_kept", games=games)
    return failure


def run_plans(
    plans: Sequence[Plan],
    games: int,
    jobs: int | None,
    progress: Progress,
    conclude: Callable[[list[pd.DataFrame]], ResultT],
    *,
    reuse: bool = True,
    stop_when: StopCondition | None = None,
) -> ResultT:
    """Plays the plans, and returns `conclude` of their frames. An interrupt or a failure keeps the finished games."""
    games = check_int(games, "games", 1)
    workers = worker_count(jobs)
    progress = progress if callable(progress) else check_bool(progress, "progress")
    cached = [_game_cache.get(plan.cache_key, []) if reuse else [] for plan in plans]
    played: list[list[Row]] = [[] for _ in plans]
    done = 0
    failure = None
    with progress_bar(games, progress is True) as bar:
        try:
            with suppress(KeyboardInterrupt), closing(_iter_rows_by_seed(plans, cached, games, workers)) as seeds:
                for seed in seeds:
                    for rows, row in zip(played, seed, strict=True):
                        rows.append(row)
                    done += 1
                    if has_finished := bool(stop_when and stop_when.is_reached(played)):
                        games = done
                    bar.total = min(games, stop_when.expected_games(done)) if stop_when else games
                    bar.update()
                    if callable(progress):
                        progress(done, bar.total)
                    if has_finished:
                        break
        except DynastyError as caught:
            failure = caught
    frames = []
    for plan, rows in zip(plans, played, strict=True):
        _cache_games(plan, rows)
        columns = None if done else [*COLUMNS, *plan.measures]
        frames.append(pd.DataFrame(rows[:done], columns=columns).rename_axis("game"))
    if failure:
        raise attach_partial_result(failure, conclude(frames) if done else None, done)
    if done < games and progress is True:
        print(say("lab.interrupted_early", done=done) if stop_when else say("lab.interrupted", done=done, games=games))
    return conclude(frames)
