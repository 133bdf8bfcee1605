"""Runs inside the kernel of a pupil's file, and records its marks, errors and bot.

`check` records each mark here. Records are appended to a file at once, as the kernel may hang or die later.
"""

from __future__ import annotations

import base64
import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, NamedTuple

from ...bots import factory
from ...engine import DynastyError
from ...text import language, say, use_language
from ...text.user_errors import diagnose_exception
from ..pickling import cache_source, pickle_for_worker

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

BOT_NAME = "mine"
_SCRIPT_MODULE = "handed_in"


class BotCandidate(NamedTuple):
    """A `bot` that was given to `check` for a `level`. `passes()` plays it; None means that it is not a real answer."""

    level: int
    bot: object
    passes: Callable[[], bool | None]


class Collector:
    """Writes the records. `purpose` is "marks" or "bot". Errors are worded in the teacher's `lang`."""

    def __init__(self, records_path: str, purpose: str, lang: str, namespace: dict[str, object]) -> None:
        self.records_path = Path(records_path)
        self.purpose = purpose
        self.lang = lang
        self.namespace = namespace
        self.bot_candidates: list[BotCandidate] = []
        self.is_script = False

    def record(self, kind: str, **facts: object) -> None:
        with self.records_path.open("a", encoding="ascii") as file:
            file.write(json.dumps({"kind": kind, **facts}) + "\n")

    def record_failure(self, failure: BaseException) -> None:
        pupils_language = language()
        use_language(self.lang)
        fault = diagnose_exception(failure)
        message = say("exercise.cell_stopped") if isinstance(failure, KeyboardInterrupt) else fault.message
        sentences = [message if message.endswith((".", "?")) else f"{message}."]
        lacks_quotes = isinstance(failure, SyntaxError) or (isinstance(failure, NameError) and failure.name != "check")
        if lacks_quotes and fault.location and fault.location.source.startswith("check("):
            sentences.append(say("exercise.quotes_missing"))
        self.record("error", text=" ".join([*sentences, str(fault.location or "")]).strip())
        use_language(pupils_language)

    def after_cell(self, result: ExecutionResult | None) -> None:
        if result and (failure := result.error_before_exec or result.error_in_exec):
            self.record_failure(failure)

    def run_script(self, source: str, name: str) -> None:
        """A script is run as `__main__` for marking, but imported as a module when only its bot is wanted."""
        module = sys.modules[_SCRIPT_MODULE] = ModuleType(_SCRIPT_MODULE if self.purpose == "bot" else "__main__")
        module.__file__ = file = str(Path(name).with_suffix(".py").absolute())
        cache_source(file, [f"{line}\n" for line in source.split("\n")])
        self.namespace = vars(module)
        self.is_script = True
        with suppress(SystemExit):
            exec(compile(source, file, "exec", dont_inherit=True), self.namespace)

    def _candidates(self) -> Iterator[object]:
        """Best first: the bot named `mine`, those that pass a level, a script's only bot, and those that fail."""
        if factory.is_bot(named := self.namespace.get(BOT_NAME)):
            yield named
        failed = []
        for candidate in sorted(self.bot_candidates, key=lambda candidate: candidate.level)[::-1]:
            if has_passed := candidate.passes():
                yield candidate.bot
            elif has_passed is not None:
                failed.append(candidate.bot)
        if self.is_script:
            yield from _find_only_bot(self.namespace)
        yield from reversed(failed)  # it may still win games, or its forfeit will show the error

    def record_bot(self) -> None:
        use_language(self.lang)
        if (bot := next(self._candidates(), None)) is None:
            return
        try:
            self.record("bot", code=base64.b64encode(pickle_for_worker(bot)).decode())
        except DynastyError as failure:
            self.record("error", text=str(failure))


def _takes_one_argument(function: Callable[..., object]) -> bool:
    with suppress(TypeError):
        return bool(inspect.signature(function).bind(None))
    return False


def _find_only_bot(names: Mapping[str, object]) -> Sequence[object]:
    """A script's only class with `choose`, or else its only function of one argument that no other function uses."""
    own = {name: value for name, value in names.items() if getattr(value, "__module__", None) == _SCRIPT_MODULE}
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


collector: Collector | None = None  # there is one only in a kernel that runs handed-in work


def begin(shell: InteractiveShell, records_path: str, purpose: str, lang: str, module_dir: str) -> None:
    """Starts recording. The pupil's modules in `module_dir` come last on the path, so they hide none of Python's."""
    global collector
    collector = Collector(records_path, purpose, lang, shell.user_ns)
    use_language(lang)
    sys.path.append(module_dir)
    sys.dont_write_bytecode = True
    shell.events.register("post_run_cell", collector.after_cell)
