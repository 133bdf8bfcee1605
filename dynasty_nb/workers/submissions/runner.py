"""Runs pupils' files, each in a kernel of its own, and reads what the recorder wrote there."""

from __future__ import annotations

import base64
import json
import re
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any, Literal, NamedTuple

from ...engine import DynastyError
from ...files.paths import translate_os_error
from ...text import language, say
from ..kernel import POLL_SECONDS, Kernel, KernelStopped, start_kernel
from ..options import progress_bar
from ..supervisor import STARTUP_SECONDS
from . import recorder
from .folder import NOTEBOOK_SUFFIX, SCRIPT_SUFFIX, Submission, normalise_filename, read_code_cells

DEFAULT_FILE_SECONDS = 300
Purpose = Literal["marks", "bot"]
_MAY_HAVE_A_BOT = re.compile(rf"\b(legal_moves|options|choose|view|{recorder.BOT_NAME}|beat_\w+)\b")
# An expression and not an import statement, so that no name is added to the pupil's namespace.
_RECORDER = f"__import__('importlib').import_module('{recorder.__name__}')"


class TimeLimits(NamedTuple):
    """In seconds. A `cell` gets less than its `file`, so that the cells after one that hangs are still run."""

    file: float
    cell: float


@dataclass
class FileResult:
    """What one file gave: the records of its `check` calls, its error messages, and its pickled bot if wanted."""

    checks: list[dict[str, Any]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    bot: bytes = b""

    def read_records(self, path: Path) -> None:
        for line in path.read_text(encoding="ascii", errors="replace").splitlines():
            with suppress(ValueError, LookupError, TypeError):  # the kernel was ended in the middle of a line
                record = json.loads(line)
                if record["kind"] == "check":
                    self.checks.append(record)
                elif record["kind"] == "error":
                    self.errors.append(record["text"])
                elif record["kind"] == "bot":
                    self.bot = base64.b64decode(record["code"])


class _Runner:
    def __init__(self, purpose: Purpose, limits: TimeLimits) -> None:
        self.purpose = purpose
        self.limits = limits
        self.cancelled = Event()

    def _run_cells(self, kernel: Kernel, file: Path, cells: Sequence[str]) -> str:
        """Returns a message if the file had to be stopped, and otherwise an empty string."""
        deadline = time.monotonic() + self.limits.file
        is_script = file.suffix.lower() == SCRIPT_SUFFIX
        cell = ""
        try:
            for cell in cells:
                code = f"{_RECORDER}.collector.run_script({cell!a}, {file.name!a})" if is_script else cell
                kernel.run(code, deadline, self.limits.cell)
            if self.purpose == "bot":
                kernel.run(f"{_RECORDER}.collector.record_bot()", deadline)
        except KernelStopped as stop:
            why = say(f"exercise.{stop}", seconds=self.limits.file)
            opening = cell.strip().partition("\n")[0][:80]
            return why if is_script else f"{why} {say('exercise.in_cell', opening=opening)}"
        return ""

    def _run_in_scratch(self, scratch: Path, file: Path, own_folder: Path | None, cells: Sequence[str]) -> FileResult:
        """Runs in a temporary folder, so that the pupil's code cannot change what was handed in."""
        run = FileResult()
        records_path = scratch / "notes"
        copy = scratch / "work"
        records_path.touch()
        copy.mkdir()
        if own_folder:
            with suppress(shutil.Error):  # the pupil's code will report any file that it lacks
                shutil.copytree(file.parent, copy, symlinks=True, dirs_exist_ok=True)
        with start_kernel(copy, scratch, self.cancelled) as kernel:
            arguments = f"{str(records_path)!a}, {self.purpose!a}, {language()!a}, {str(file.parent)!a}"
            kernel.run(f"{_RECORDER}.begin(get_ipython(), {arguments})", time.monotonic() + STARTUP_SECONDS)
            stop = self._run_cells(kernel, file, cells)
        run.read_records(records_path)
        if stop:
            run.errors.append(stop)
        return run

    def _run_file(self, file: Path, own_folder: Path | None) -> FileResult:
        try:
            cells = read_code_cells(file)
            if self.cancelled.is_set() or (self.purpose == "bot" and not _needs_running(file, cells)):
                return FileResult()
            with tempfile.TemporaryDirectory(prefix="dynasty-", ignore_cleanup_errors=True) as scratch:
                return self._run_in_scratch(Path(scratch), file, own_folder, cells)
        except DynastyError as failure:
            return FileResult(errors=[normalise_filename(str(failure))])
        except OSError as cause:
            scratch_failure = translate_os_error(cause, Path(cause.filename or tempfile.gettempdir()), "write")
            return FileResult(errors=[normalise_filename(str(scratch_failure))])
        except KernelStopped as stop:
            return FileResult(errors=[say(f"exercise.{stop}", seconds=STARTUP_SECONDS)])

    def run(self, pupil: Submission) -> list[FileResult]:
        runs: list[FileResult] = []
        has_notebooks = pupil.files[0].suffix.lower() == NOTEBOOK_SUFFIX
        for file in pupil.files:
            is_a_module = self.purpose == "marks" and has_notebooks and file.suffix.lower() == SCRIPT_SUFFIX
            if is_a_module or any(run.bot for run in runs):
                break
            runs.append(run := self._run_file(file, pupil.folder))
            if pupil.folder:
                name = normalise_filename(file.name)
                run.errors = [message if name in message else f"{name}: {message}" for message in run.errors]
        return runs


def _needs_running(file: Path, cells: Sequence[str]) -> bool:
    """Whether the file may define a bot. This saves running the lessons on dice and on the map."""
    return file.suffix.lower() == SCRIPT_SUFFIX or any(map(_MAY_HAVE_A_BOT.search, cells))


def run_submissions(
    pupils: Mapping[str, Submission], purpose: Purpose, limits: TimeLimits, workers: int, progress: bool
) -> dict[str, list[FileResult]]:
    """For each pupil, the result of each file that was run. An interrupt ends every kernel."""
    runner = _Runner(purpose, limits)
    with ThreadPoolExecutor(workers) as pool, progress_bar(len(pupils), progress) as bar:
        try:
            running = {name: pool.submit(runner.run, pupil) for name, pupil in pupils.items()}
            unfinished = set(running.values())
            while unfinished:  # in short waits, as on Windows Ctrl+C cannot interrupt one
                finished, unfinished = wait(unfinished, timeout=POLL_SECONDS)
                bar.update(len(finished))
        finally:
            runner.cancelled.set()
    return {name: future.result() for name, future in running.items()}
