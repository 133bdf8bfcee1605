"""Who takes part: bots that are handed over, or those in a folder of pupils' work."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...bots import factory
from ...bots.factory import BotLike
from ...engine.errors import DynastyError, checked_list
from ...engine.rules import PathLike
from ...text import say
from ...workers.pickling import sendable
from ...workers.submissions.folder import read_folder
from ...workers.submissions.runner import SECONDS, Limits, run_all

Entrants = Mapping[str, BotLike] | Sequence[BotLike] | PathLike


class Entrant(NamedTuple):
    """A packed bot, or else the `trouble` for which it forfeits before it plays."""

    code: bytes = b""
    trouble: str = ""


class Field(NamedTuple):
    """The `entrants` by name, and `remarks` on what in a folder is not among them."""

    entrants: dict[str, Entrant]
    remarks: Sequence[str] = ()


def _named(entrants: Mapping[str, BotLike] | Sequence[BotLike]) -> dict[str, BotLike]:
    if isinstance(entrants, Mapping):
        return {str(name): bot for name, bot in entrants.items()}
    named: dict[str, BotLike] = {}
    for place, bot in enumerate(checked_list(entrants, "entrants"), 1):
        name = factory.name_of(bot)
        named[f"{name} ({place})" if name in named else name] = bot
    return named


def _entered(bot: BotLike) -> Entrant:
    if isinstance(bot, str):
        factory.make(bot)
    try:
        return Entrant(sendable(bot))
    except DynastyError as failure:
        return Entrant(trouble=str(failure))


def _from_folder(path: PathLike, cell_seconds: float, workers: int, progress: bool) -> Field:
    folder = read_folder(path)
    print(say("exercise.no_sandbox"), flush=True)
    entrants, botless, limits = {}, [], Limits(max(SECONDS, 2 * cell_seconds), cell_seconds)
    for name, runs in run_all(folder.pupils, "bot", limits, workers, progress).items():
        troubles = [trouble for run in runs for trouble in run.troubles]
        if found := next((run for run in runs if run.bot), None):
            entrants[name] = Entrant(found.bot)
        elif troubles:
            entrants[name] = Entrant(trouble=troubles[0])
        else:
            botless.append(name)
    remarks = [say("exercise.no_bot_in", names=botless)] if botless else []
    return Field(entrants, [*remarks, *folder.remarks()])


def field_of(entrants: Entrants, cell_seconds: float, workers: int, progress: bool) -> Field:
    if isinstance(entrants, str | os.PathLike):
        return _from_folder(entrants, cell_seconds, workers, progress)
    return Field({name: _entered(bot) for name, bot in _named(entrants).items()})
