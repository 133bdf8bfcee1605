"""Plays plans side by side, in this process or through joblib."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any

import cloudpickle
import joblib
import pandas as pd
from tqdm import tqdm

from ..engine.errors import brief, checked_flag, checked_number, error, is_whole, reason_of
from ..text import say
from .plan import COLUMNS, Plan, Row, play_batch

Progress = bool | Callable[[int, int], Any]
MOST_JOBS = 100_000
LARGEST_BATCH = 50  # games of all plans together


def sendable(thing: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(thing))
    except Exception as cause:
        raise error("cannot_send", reason=reason_of(cause)) from cause


def worker_count(jobs: int | None) -> int:
    if jobs is not None and (not is_whole(jobs) or not 0 < abs(jobs) <= MOST_JOBS):
        raise error("wrong_type", place="jobs", value=brief(jobs), example="2")
    return int(joblib.effective_n_jobs(None if jobs is None else int(jobs)))


def progress_bar(total: int, shown: bool) -> Any:
    # A text bar: it needs no widget state, so a stored notebook shows nothing broken.
    layout = "{percentage:3.0f}% |{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"
    return tqdm(total=total, disable=not shown, leave=False, file=sys.stdout, bar_format=layout, ncols=70)


def run(plans: Sequence[Plan], games: int, jobs: int | None, progress: Progress) -> list[pd.DataFrame]:
    """A frame for each plan. An interrupt keeps the games that all the plans have finished."""
    games, workers = checked_number(games, "games", 1), worker_count(jobs)
    progress = progress if callable(progress) else checked_flag(progress, "progress")
    if workers == 1:
        batches = (play_batch(plans, [number]) for number in range(games))
    else:
        sendable(plans)
        slow = any(bot not in ("random", "steady") for bot in plans[0].bots)
        size = max(1, min(LARGEST_BATCH // len(plans) // (10 if slow else 1), games // (4 * workers)))
        tasks = (joblib.delayed(play_batch)(plans, range(at, min(at + size, games))) for at in range(0, games, size))
        batches = joblib.Parallel(n_jobs=workers, return_as="generator", batch_size=1)(tasks)
    done: list[list[Row]] = []
    with warnings.catch_warnings(), progress_bar(games, progress is True) as bar:
        warnings.filterwarnings("ignore", message=".*tasks.*(cancelled|not used)")
        with suppress(KeyboardInterrupt), closing(batches):
            for batch in batches:
                done += batch
                bar.update(len(batch))
                if callable(progress):
                    progress(len(done), games)
    if len(done) < games and progress is True:
        print(say("lab.interrupted", done=len(done), games=games))
    return [
        pd.DataFrame([rows[at] for rows in done], columns=None if done else [*COLUMNS, *plan.measures]).rename_axis(
            "game"
        )
        for at, plan in enumerate(plans)
    ]
