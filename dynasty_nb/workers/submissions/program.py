"""The program that runs one of a pupil's files. Its argument is a JSON file with the fields of `Task`.

It is an IPython shell with no kernel and no output, which starts in a fraction of a kernel's time and draws no plots.
"""

from __future__ import annotations

import ast
import io
import json
import os
import signal
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ...teach.exercises import checking
from ...teach.exercises.ladder import BOT_LEVELS
from ...text import say, use_language
from ...text.user_errors import SourceLocation, diagnose_exception
from ..supervisor import terminate_children
from . import recorder
from .bot_choice import SCRIPT_MODULE, BotChooser
from .process import Task
from .recorder import Collector
from .statements import Statement, find_answered, find_variables, split_statements

MAX_INPUTS = 100  # after so many empty lines, a loop that waits for a word gets an EOFError
_OUR_CHECK = "_dynasty_check"


def _note(key: str) -> None:
    assert recorder.collector is not None
    recorder.collector.record("note", text=say(f"exercise.{key}", recorder.collector.lang), key=key)


class _EmptyInput(io.StringIO):
    """Answers `input()` with an empty line, so that asking for a name costs no answers."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if line := super().readline(size):
            _note("input_was_empty")
        return line


class _NoFormatter(DisplayFormatter):
    def format(self, *_: object, **__: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


class _Shell(InteractiveShell):
    """Runs no system command: `!pip` and `%pip` would change the teacher's Python."""

    def init_display_formatter(self) -> None:
        self.display_formatter = _NoFormatter(parent=self)

    def system(self, cmd: str) -> None:
        _note("command_skipped")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.system(cmd)
        return []

    def showtraceback(self, *_: object, **__: object) -> None:
        pass

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def ask_exit(self) -> None:
        raise SystemExit


class _UseOurCheck(ast.NodeTransformer):
    """Sends `check("exercise", ...)` to our function, whatever the pupil has since named `check`."""

    def __init__(self, exercises: Collection[str]) -> None:
        self._exercises = exercises

    def visit_Call(self, node: ast.Call) -> ast.AST:
        first = [*node.args[:1], *(each.value for each in node.keywords if each.arg == "exercise")]
        names_exercise = any(isinstance(each, ast.Constant) and each.value in self._exercises for each in first)
        if isinstance(node.func, ast.Name) and node.func.id == "check" and names_exercise:
            node.func.id = _OUR_CHECK
        return self.generic_visit(node)


def _interrupt_main_thread() -> None:
    """Unlike `_thread.interrupt_main`, these also wake it from a sleep."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _may_lack_quotes(failure: BaseException, variables: Collection[str]) -> bool:
    if isinstance(failure, SyntaxError):
        return "invalid character" not in failure.msg
    return isinstance(failure, NameError) and failure.name not in variables


def _record_failure(collector: Collector, failure: BaseException, variables: Collection[str]) -> None:
    with collector.teachers_language():
        fault = diagnose_exception(failure)
        sentences = [fault.message if fault.message.endswith((".", "?")) else f"{fault.message}."]
        if _may_lack_quotes(failure, variables) and fault.location and fault.location.source[:6] == "check(":
            sentences.append(say("exercise.quotes_missing"))
        text = " ".join([*sentences, str(fault.location or "")]).strip()
    # The teacher may install what is missing, and then mark again.
    collector.record("error", text=text, is_temporary=isinstance(failure, ImportError | MemoryError))


def _run_statement(
    shell: _Shell, collector: Collector, statement: Statement, seconds: float, variables: Collection[str]
) -> None:
    """`variables` are the names that the file sets anywhere."""
    is_late = threading.Event()

    def stop() -> None:
        is_late.set()
        _interrupt_main_thread()

    shell.user_ns.setdefault("check", checking.check)
    shell.user_ns[_OUR_CHECK] = checking.check
    timer = threading.Timer(seconds, stop)
    failure = None
    with suppress(KeyboardInterrupt):
        timer.start()
        result = shell.run_cell(statement.numbered_source)  # type: ignore[no-untyped-call]
        failure = result.error_before_exec or result.error_in_exec
        timer.cancel()
        timer.join()
    if is_late.is_set():
        with collector.teachers_language():
            location = diagnose_exception(failure).location if failure else None
            collector.record("stopped", place=str(location) if location else "")
    elif failure and not isinstance(failure, SystemExit):
        _record_failure(collector, failure, variables)


def _describe(statement: Statement) -> dict[str, object]:
    opening = SourceLocation(statement.line, "", statement.source.strip().partition("\n")[0])
    reads, writes = find_variables(statement)
    return {"place": str(opening), "answered": find_answered(statement.source), "reads": reads, "writes": writes}


def _make_shell(task: Task) -> _Shell:
    """A script is run as `__main__` for marking, but as an imported module when only its bot is wanted."""
    module = ModuleType(SCRIPT_MODULE if task.script_name and task.purpose == "bot" else "__main__")
    if task.script_name:
        module.__file__ = str(Path(task.script_name).absolute())
    config = Config({"HistoryManager": {"enabled": False}})
    shell = _Shell.instance(config=config, user_module=module, display_page=True)
    shell.ast_transformers.append(_UseOurCheck(checking.EXERCISE_IDS))
    return shell


def _run(task: Task) -> None:
    collector = recorder.collector = Collector(Path(task.records_path), task.purpose, task.lang, task.time_factor)
    chooser = BotChooser(collector, list(BOT_LEVELS), checking.try_bot)
    collector.enter_bot = chooser.enter if task.purpose == "bot" else None
    use_language(task.lang)
    shell = _make_shell(task)
    opens_main = shell.user_ns["__name__"] == "__main__"
    statements = [each for cell in task.cells for each in split_statements(cell, shell.transform_cell, opens_main)]
    variables = {name for each in statements for name in find_variables(each)[1]}
    sys.argv = [task.script_name]
    sys.stdin = _EmptyInput("\n" * MAX_INPUTS)
    sys.path.append(task.module_folder)  # last, so that the pupil's modules hide none of Python's
    signal.signal(signal.SIGINT, signal.default_int_handler)
    collector.record("plan", statements=[*map(_describe, statements)])
    for number, statement in enumerate(statements):
        if number not in task.skipped:
            collector.record("start", number=number)
            _run_statement(shell, collector, statement, task.statement_seconds, variables)
    collector.record("start", number=len(statements))
    if task.purpose == "bot":
        chooser.finish(shell.user_ns, bool(task.script_name))
    elif shell.user_ns.get("check", checking.check) is not checking.check:
        _note("own_check")
    collector.record("end")


def _exit() -> None:
    """Waits for none of the pupil's threads."""
    terminate_children(os.getpid())
    os._exit(0)


def _exit_after(parent: int) -> None:
    with suppress(psutil.Error):
        psutil.Process(parent).wait()
    _exit()


if __name__ == "__main__":
    _program = sys.modules[__name__]  # the pupil's module takes its place, and it must not be freed
    _task = Task(**json.loads(Path(sys.argv[1]).read_bytes()))
    threading.Thread(target=_exit_after, args=(_task.parent,), daemon=True).start()
    _run(_task)
    _exit()
