"""Loads a tournament's entrants from a list, a dictionary, or a folder of pupils' work."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...bots import factory
from ...bots.factory import BotLike
from ...engine import DynastyError, PathLike
from ...engine.errors import check_list
from ...text import say
from ...workers import pickle_for_worker
from ...workers.submissions.pupils import open_submissions
from ...workers.submissions.runner import DEFAULT_FILE_SECONDS, TimeLimits, run_submissions

Entrants = Mapping[str, BotLike] | Sequence[BotLike] | PathLike


class Entrant(NamedTuple):
    """A pickled bot, or else the `error` for which it is disqualified before it plays."""

    code: bytes = b""
    error: str = ""


class EntrantList(NamedTuple):
    """The `entrants` by name, and `remarks` on the files of a folder that were left out."""

    entrants: dict[str, Entrant]
    remarks: Sequence[str] = ()


def _name_bots(entrants: Mapping[str, BotLike] | Sequence[BotLike]) -> dict[str, BotLike]:
    if isinstance(entrants, Mapping):
        return {str(name): bot for name, bot in entrants.items()}
    named: dict[str, BotLike] = {}
    for place, bot in enumerate(check_list(entrants, "entrants"), 1):
        name = factory.get_bot_name(bot)
        named[f"{name} ({place})" if name in named else name] = bot
    return named


def _make_entrant(bot: BotLike) -> Entrant:
    if isinstance(bot, str):
        factory.make(bot)
    try:
        return Entrant(pickle_for_worker(bot))
    except DynastyError as failure:
        return Entrant(error=str(failure))


def _load_from_folder(path: PathLike, cell_seconds: float, workers: int, progress: bool) -> EntrantList:
    limits = TimeLimits(max(DEFAULT_FILE_SECONDS, 2 * cell_seconds), cell_seconds)
    with open_submissions(path) as folder:
        print(say("exercise.no_sandbox"), flush=True)
        results = run_submissions(folder.submissions, "bot", limits, workers, progress)
    if results.was_interrupted:
        raise KeyboardInterrupt
    entrants = {}
    listed: dict[str, list[str]] = {"no_bot_in": [], "bot_taken_from": []}
    for name, runs in results.by_pupil.items():
        errors = [message for run in runs for message in run.errors]
        if with_bots := [run for run in runs if run.bot]:
            best = max(reversed(with_bots), key=lambda run: run.bot_rank)  # of equals, the last by name
            entrants[name] = Entrant(best.bot)
            if any(run is not best and (run.bot or run.errors) for run in runs):
                listed["bot_taken_from"].append(f"{name} ({best.name})")
        elif errors:
            entrants[name] = Entrant(error=errors[0])
        else:
            listed["no_bot_in"].append(name)
    remarks = [say(f"exercise.{key}", names=names) for key, names in listed.items() if names]
    return EntrantList(entrants, [*remarks, *folder.remarks()])


def load_entrants(entrants: Entrants, cell_seconds: float, workers: int, progress: bool) -> EntrantList:
    """Pickles the bots by name. For a folder, it runs each pupil's code under a time limit to find their bot."""
    if isinstance(entrants, str | os.PathLike):
        return _load_from_folder(entrants, cell_seconds, workers, progress)
    return EntrantList({name: _make_entrant(bot) for name, bot in _name_bots(entrants).items()})
