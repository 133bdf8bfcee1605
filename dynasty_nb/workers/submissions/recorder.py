"""What runs in the kernel beside a pupil's code. It notes things in a file at once, as the kernel may not last."""

from __future__ import annotations

import base64
import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from ...bots import factory
from ...bots.diagnostics import diagnose_exception
from ...engine.errors import DynastyError
from ...text import language, say, use_language
from ..pickling import cache_source, pickle_for_worker

BOT_NAME = "mine"
_SCRIPT_MODULE = "handed_in"


class BotCandidate(NamedTuple):
    """A `bot` that was offered for a `level` of the ladder, and whether it `passes`: None if it is no answer at all."""

    level: int
    bot: Any
    passes: Callable[[], bool | None]


class Collector:
    """`purpose` is "marks" or "bot". Its own notes are in the teacher's language, whichever the pupil picks."""

    def __init__(self, notes: str, purpose: str, lang: str, names: dict[str, Any]) -> None:
        self.records_path = Path(notes)
        self.purpose = purpose
        self.lang = lang
        self.namespace = names
        self.bot_candidates: list[BotCandidate] = []
        self.is_script = False

    def record(self, kind: str, **facts: object) -> None:
        with self.records_path.open("a", encoding="ascii") as notes:
            notes.write(json.dumps({"kind": kind, **facts}) + "\n")

    def record_failure(self, failure: BaseException) -> None:
        pupils_language = language()
        use_language(self.lang)
        fault = diagnose_exception(failure)
        what = say("exercise.cell_stopped") if isinstance(failure, KeyboardInterrupt) else fault.message
        words = [what if what.endswith((".", "?")) else f"{what}."]
        lacks_quotes = isinstance(failure, SyntaxError) or (isinstance(failure, NameError) and failure.name != "check")
        if lacks_quotes and fault.location and fault.location.source.startswith("check("):
            words.append(say("exercise.quotes_missing"))
        self.record("trouble", text=" ".join([*words, str(fault.location or "")]).strip())
        use_language(pupils_language)

    def after_cell(self, result: Any) -> None:
        if result and (failure := result.error_before_exec or result.error_in_exec):
            self.record_failure(failure)

    def run_script(self, source: str, name: str) -> None:
        """For its bot it is imported, and for its answers it is run as the main program."""
        module = sys.modules[_SCRIPT_MODULE] = ModuleType(_SCRIPT_MODULE if self.purpose == "bot" else "__main__")
        module.__file__ = file = str(Path(name).with_suffix(".py").absolute())
        cache_source(file, [f"{line}\n" for line in source.split("\n")])
        self.namespace = vars(module)
        self.is_script = True
        with suppress(SystemExit):
            exec(compile(source, file, "exec", dont_inherit=True), self.namespace)

    def _candidates(self) -> Iterator[Any]:
        """The bot that the pupil has named; or that of the highest rung passed; or a script's one bot."""
        if factory.is_bot(named := self.namespace.get(BOT_NAME)):
            yield named
        fallen = []
        for candidate in sorted(self.bot_candidates, key=lambda candidate: candidate.level)[::-1]:
            if has_passed := candidate.passes():
                yield candidate.bot
            elif has_passed is not None:
                fallen.append(candidate.bot)
        if self.is_script:
            yield from _find_only_bot(self.namespace)
        yield from reversed(fallen)  # it may yet win a game, or show why it cannot

    def note_bot(self) -> None:
        use_language(self.lang)
        if (bot := next(self._candidates(), None)) is None:
            return
        try:
            self.record("bot", code=base64.b64encode(pickle_for_worker(bot)).decode())
        except DynastyError as failure:
            self.record("trouble", text=str(failure))


def _takes_one_argument(function: Callable[..., Any]) -> bool:
    with suppress(TypeError):
        return bool(inspect.signature(function).bind(None))
    return False


def _find_only_bot(names: Mapping[str, Any]) -> list[Any]:
    """Of a script's own functions of one argument and classes with `choose`, the one that no other uses."""
    own = {name: thing for name, thing in names.items() if getattr(thing, "__module__", None) == _SCRIPT_MODULE}
    classes: list[Any] = [thing for thing in own.values() if isinstance(thing, type) and hasattr(thing, "choose")]
    functions = {name: thing for name, thing in own.items() if inspect.isfunction(thing)}
    used = {
        word
        for name, thing in functions.items()
        for word in _referenced_names(thing.__code__)
        if functions.get(word) != thing
    }
    bots = classes or [thing for name, thing in functions.items() if name not in used and _takes_one_argument(thing)]
    return bots if len(bots) == 1 else []


def _referenced_names(code: Any) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _referenced_names(inner)


collector: Collector | None = None  # there is one only in a kernel that runs handed-in work


def begin(shell: Any, notes: str, purpose: str, lang: str, neighbours: str) -> None:
    """`neighbours` is where modules that came with the work are. They come last, so that they hide none of Python's."""
    global collector
    collector = Collector(notes, purpose, lang, shell.user_ns)
    use_language(lang)
    sys.path.append(neighbours)
    sys.dont_write_bytecode = True
    shell.events.register("post_run_cell", collector.after_cell)
