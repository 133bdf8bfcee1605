"""Finds and ranks the bots in a pupil's file, inside that file's process."""

from __future__ import annotations

import base64
import inspect
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType
from typing import Literal

from ...bots import factory
from ...engine import DynastyError
from ...text import format_error
from ..pickling import pickle_for_worker
from .recorder import BOT_NAME, Collector

SCRIPT_MODULE = "handed_in"
Outcome = Literal["blank", "crashed", "untried", "played", "passed"]
_HEALTH: dict[Outcome, int] = {"blank": -1, "crashed": 0, "untried": 1, "played": 2, "passed": 2}


@dataclass
class _Candidate:
    """A `bot` and its `code`, as it was when it was given for the `exercise`."""

    bot: object
    code: bytes
    exercise: str
    outcome: Outcome = "untried"
    is_named: bool = False
    is_only_bot: bool = False


class BotChooser:
    """`levels` are the ladder's exercises from the lowest up; the first only asks for a game without an error.

    `try_bot` plays a bot on one of them.
    """

    def __init__(self, collector: Collector, levels: Sequence[str], try_bot: Callable[[str, object], Outcome]) -> None:
        self._collector = collector
        self._levels = levels
        self._try_bot = try_bot
        self._candidates: list[_Candidate] = []

    def _rank(self, candidate: _Candidate) -> tuple[int, ...]:
        """One that works comes first; then `mine`, the highest level passed, a script's bot, the lowest one tried."""
        level = self._levels.index(candidate.exercise)
        passed = level if candidate.outcome == "passed" else 0
        is_named = candidate.is_named and (level == 0 or passed > 0)  # one that failed may have been mended since
        return _HEALTH[candidate.outcome], is_named, passed, candidate.is_only_bot, level > 0, -level

    def _record(self, candidate: _Candidate) -> None:
        """It is recorded before it is tried too, so that a file that runs out of time still has a bot."""
        number = next(at for at, each in enumerate(self._candidates) if each is candidate)
        code = "" if candidate.outcome == "blank" else base64.b64encode(candidate.code).decode()
        self._collector.record("bot", number=number, code=code, rank=self._rank(candidate))

    def _add(self, bot: object, exercise: str, **flags: bool) -> None:
        try:
            code = pickle_for_worker(bot)
        except DynastyError as failure:
            self._collector.record("error", text=format_error(failure, self._collector.lang))
            return
        self._candidates.append(_Candidate(bot, code, exercise, "untried", **flags))
        self._record(self._candidates[-1])

    def enter(self, exercise: str, bot: object) -> None:
        """Keeps a bot that is given to `check` as it is now, as a later cell may change what it calls."""
        if factory.is_bot(bot) and not isinstance(bot, str) and exercise != self._levels[0]:
            self._add(bot, exercise)

    def _try(self, candidate: _Candidate) -> None:
        try:
            bot = pickle.loads(candidate.code)
        except Exception:  # the tournament will report it
            candidate.outcome = "crashed"
        else:
            candidate.outcome = self._try_bot(candidate.exercise, bot)
        self._record(candidate)

    def finish(self, names: Mapping[str, object], is_script: bool) -> None:
        """Adds the bots among the file's `names`, and tries the likeliest first, until the best is known."""
        checked = sorted(self._candidates, key=lambda each: self._levels.index(each.exercise))[::-1]
        if factory.is_bot(named := names.get(BOT_NAME)):
            self._add(named, self._levels[0], is_named=True)
            for candidate in [each for each in checked if each.bot is named]:
                candidate.is_named = True
        if is_script:
            for bot in _find_only_bot(names):
                self._add(bot, self._levels[0], is_only_bot=True)
        for candidate in sorted([*checked, *self._candidates[len(checked) :]], key=lambda each: not each.is_named):
            self._try(candidate)
            if candidate.outcome == "passed":
                break


def _takes_one_argument(function: Callable[..., object]) -> bool:
    with suppress(TypeError):
        return bool(inspect.signature(function).bind(None))
    return False


def _find_only_bot(names: Mapping[str, object]) -> Sequence[object]:
    """A script's only class with `choose`, or else its only function of one argument that no other function uses."""
    own = {name: value for name, value in names.items() if getattr(value, "__module__", None) == SCRIPT_MODULE}
    classes: list[object] = [value for value in own.values() if isinstance(value, type) and hasattr(value, "choose")]
    functions = {name: value for name, value in own.items() if inspect.isfunction(value)}
    used = {
        used_name
        for name, value in functions.items()
        for used_name in _referenced_names(value.__code__)
        if functions.get(used_name) != value
    }
    bots = classes or [value for name, value in functions.items() if name not in used and _takes_one_argument(value)]
    return bots if len(bots) == 1 else []


def _referenced_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _referenced_names(inner)
