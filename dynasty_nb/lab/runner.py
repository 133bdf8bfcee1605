"""Plays plans side by side, in this process or through joblib, and remembers the games for the next question."""

from __future__ import annotations

import os
import pickle
import sys
import threading
import traceback
import uuid
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from numbers import Real
from typing import Any, NamedTuple, Protocol, TypeVar

import joblib
import pandas as pd
from tqdm import tqdm

from ..engine.errors import (
    DynastyError,
    check_bool,
    check_int,
    describe_cause,
    error,
    format_value,
    is_integer,
    problem,
)
from ..engine.randomness import isolate_global_random
from ..text import language, say, use_language
from ..workers.pickling import ModuleMtimes, pickle_for_worker, unload_changed_modules, user_module_mtimes
from .plan import COLUMNS, Plan, Row, play_row

Progress = bool | Callable[[int, int], Any]
ResultT = TypeVar("ResultT")
MAX_JOBS = 100_000
MAX_BATCH_SIZE = 50  # games of all plans together
MAX_CACHED_GAMES = 30_000  # games, of some 3 kB each
# joblib names a folder for large arrays to a helper process in ASCII, and the user's temporary folder may not be.
# We send no arrays, so it is never made.
UNUSED_FOLDER = f"{os.sep}dynasty-nb-unused"
_PROCESS_ID = uuid.uuid4()
_game_cache: dict[object, list[Row]] = {}  # each plan's first games; the plan that was used last comes last
_cache_lock = threading.Lock()


class StopCondition(Protocol):
    """Ends a run before its last game."""

    def is_reached(self, rows: Sequence[Sequence[Row]]) -> bool:
        """It is asked after each seed, with every plan's games so far."""

    def expected_games(self, done: int) -> int:
        """How many games there will be in all, at most, by the look of it."""


class _Batch(NamedTuple):
    rows: list[list[Row | None]]  # by seed and plan; None for a game that was not asked for
    failure: DynastyError | None


def worker_count(jobs: int | None) -> int:
    if jobs is not None and (not is_integer(jobs) or not 0 < abs(jobs) <= MAX_JOBS):
        raise error("wrong_type", place="jobs", value=format_value(jobs), example="2")
    return int(joblib.effective_n_jobs(None if jobs is None else int(jobs)))


def checked_seconds(seconds: Any, place: str) -> float:
    """`math.inf` is the longest wait that the system allows."""
    is_number: bool = isinstance(seconds, Real)
    if not (is_number and seconds > 0):
        raise error("wrong_type", place=place, value=format_value(seconds), example="5")
    return float(min(seconds, threading.TIMEOUT_MAX))


def progress_bar(total: int, shown: bool, delay: float = 0) -> Any:
    """A text bar: it needs no widget state, so a stored notebook shows nothing broken. A log gets none."""
    can_redraw = type(sys.stdout).__module__.startswith("ipykernel") or getattr(sys.stdout, "isatty", bool)()
    layout = "{percentage:3.0f}% |{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
    is_off = not (shown and can_redraw)
    return tqdm(total=total, disable=is_off, delay=delay, leave=False, file=sys.stdout, bar_format=layout, ncols=70)


def clear_game_cache() -> None:
    """Makes the next question play all of its games."""
    with _cache_lock:
        _game_cache.clear()


def _cache_games(plan: Plan, rows: list[Row]) -> None:
    if plan.cache_key is not None:
        with _cache_lock:
            _game_cache[plan.cache_key] = max(_game_cache.pop(plan.cache_key, []), rows[:MAX_CACHED_GAMES], key=len)
            while sum(map(len, _game_cache.values())) > MAX_CACHED_GAMES:
                del _game_cache[next(iter(_game_cache))]


def _play_batch(plans: Sequence[Plan], known: Sequence[int], numbers: range) -> _Batch:
    rows: list[list[Row | None]] = []
    try:
        for number in numbers:
            pairs = zip(plans, known, strict=True)
            rows.append([None if number < count else play_row(plan, number) for plan, count in pairs])
    except DynastyError as failure:
        return _Batch(rows, failure)
    return _Batch(rows, None)


def _play_batch_in_worker(
    sender: object, changed: ModuleMtimes, lang: str, packed: bytes, known: list[int], numbers: range
) -> _Batch:
    if threading.current_thread() is not threading.main_thread():
        isolate_global_random()
    if sender != _PROCESS_ID:
        use_language(lang)
        unload_changed_modules(changed)
    try:
        plans = pickle.loads(packed)
    except Exception as cause:
        return _Batch([], error("cannot_send", reason=describe_cause(cause)))
    batch = _play_batch(plans, known, numbers)
    if batch.failure and batch.failure.__cause__:  # the cause does not travel
        batch.failure.add_note("".join(traceback.format_tb(batch.failure.__cause__.__traceback__)))
    return batch


def _iter_batches(plans: Sequence[Plan], known: list[int], games: int, workers: int) -> Generator[_Batch, None, None]:
    start = games if workers == 1 else min(games, *known)
    yield from (_play_batch(plans, known, range(number, number + 1)) for number in range(start))
    if start == games:
        return
    order = (_PROCESS_ID, user_module_mtimes(), language(), pickle_for_worker(plans), known)
    is_slow = not all(plan.has_fast_bots for plan in plans)
    size = max(1, min(MAX_BATCH_SIZE // len(plans) // (10 if is_slow else 1), games // (4 * workers)))
    tasks = (
        joblib.delayed(_play_batch_in_worker)(*order, range(at, min(at + size, games)))
        for at in range(start, games, size)
    )
    pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None, temp_folder=UNUSED_FOLDER)
    try:
        yield from pool(tasks)
    except Exception as cause:
        if not isinstance(cause, BrokenExecutor) and type(cause).__name__ != "KilledWorker":  # the second is Dask's
            raise
        yield _Batch([], error("worker_died"))


def _iter_rows_by_seed(
    plans: Sequence[Plan], known: list[list[Row]], games: int, workers: int
) -> Generator[list[Row], None, None]:
    """For each seed in turn, its game under every plan."""
    number = 0
    with closing(_iter_batches(plans, list(map(len, known)), games, workers)) as batches:
        for batch in batches:
            for rows in batch.rows:
                yield [row or earlier[number] for row, earlier in zip(rows, known, strict=True)]
                number += 1
            if batch.failure:
                raise batch.failure


def attach_partial_result(failure: DynastyError, finished: object, games: int) -> DynastyError:
    """The failure, with the result of the games that were finished before it."""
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
    finish: StopCondition | None = None,
) -> ResultT:
    """What `conclude` makes of a frame for each plan. An interrupt or a failure keeps the finished seeds."""
    games = check_int(games, "games", 1)
    workers = worker_count(jobs)
    progress = progress if callable(progress) else check_bool(progress, "progress")
    known = [_game_cache.get(plan.cache_key, []) if reuse else [] for plan in plans]
    played: list[list[Row]] = [[] for _ in plans]
    done = 0
    failure = None
    with warnings.catch_warnings(), progress_bar(games, progress is True) as bar:
        warnings.filterwarnings("ignore", message=".*tasks.*(cancelled|not used)")
        try:
            with suppress(KeyboardInterrupt), closing(_iter_rows_by_seed(plans, known, games, workers)) as seeds:
                for seed in seeds:
                    for rows, row in zip(played, seed, strict=True):
                        rows.append(row)
                    done += 1
                    if has_finished := bool(finish and finish.is_reached(played)):
                        games = done
                    bar.total = min(games, finish.expected_games(done)) if finish else games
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
        frames.append(
            pd.DataFrame(rows[:done], columns=None if done else [*COLUMNS, *plan.measures]).rename_axis("game")
        )
    if failure:
        raise attach_partial_result(failure, conclude(frames) if done else None, done)
    if done < games and progress is True:
        print(say("lab.interrupted_early", done=done) if finish else say("lab.interrupted", done=done, games=games))
    return conclude(frames)
