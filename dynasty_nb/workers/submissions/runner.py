"""Runs handed-in files, each in a kernel of its own, and gathers what was noted there."""

from __future__ import annotations

import base64
import json
import re
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any, Literal, NamedTuple

from ...engine.errors import DynastyError
from ...lab.runner import progress_bar
from ...text import language, say
from ..kernel import Kernel, KernelStopped, start_kernel
from ..supervisor import STARTUP_SECONDS
from . import recorder
from .folder import NOTEBOOK_SUFFIX, SCRIPT_SUFFIX, Submission, normalise_filename, read_code_cells

DEFAULT_FILE_SECONDS = 300  # for a file, by default
Purpose = Literal["marks", "bot"]
_MAY_HAVE_A_BOT = re.compile(rf"\b(legal_moves|options|choose|view|{recorder.BOT_NAME}|beat_\w+)\b")
_IMPORT_COLLECTOR_CODE = (
    f"__import__('importlib').import_module('{recorder.__name__}')"  # it leaves no name among the pupil's
)


class TimeLimits(NamedTuple):
    """In seconds. A `cell` has less than its `file`, so that those after one that hangs are still run."""

    file: float
    cell: float


@dataclass
class FileResult:
    """Of one file: each `check` that it made, in order; what went wrong, in words; and its packed bot, if wanted."""

    checks: list[dict[str, Any]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    bot: bytes = b""

    def read_records(self, notes: Path) -> None:
        for line in notes.read_text(encoding="ascii", errors="replace").splitlines():
            with suppress(ValueError, LookupError, TypeError):  # the kernel was ended in the middle of a line
                note = json.loads(line)
                if note["kind"] == "check":
                    self.checks.append(note)
                elif note["kind"] == "trouble":
                    self.errors.append(note["text"])
                elif note["kind"] == "bot":
                    self.bot = base64.b64decode(note["code"])


class _Runner:
    def __init__(self, purpose: Purpose, limits: TimeLimits) -> None:
        self.purpose = purpose
        self.limits = limits
        self.cancelled = Event()

    def _run_cells(self, kernel: Kernel, file: Path, cells: Sequence[str]) -> str:
        """Returns why it had to stop, if it did."""
        deadline = time.monotonic() + self.limits.file
        is_script = file.suffix.lower() == SCRIPT_SUFFIX
        cell = ""
        try:
            for cell in cells:
                code = f"{_IMPORT_COLLECTOR_CODE}.collector.run_script({cell!a}, {file.name!a})" if is_script else cell
                kernel.run(code, deadline, self.limits.cell)
            if self.purpose == "bot":
                kernel.run(f"{_IMPORT_COLLECTOR_CODE}.collector.note_bot()", deadline)
        except KernelStopped as stop:
            why = say(f"exercise.{stop}", seconds=self.limits.file)
            opening = cell.strip().partition("\n")[0][:80]
            return why if is_script else f"{why} {say('exercise.in_cell', opening=opening)}"
        return ""

    def _run_in_scratch(self, scratch: Path, file: Path, home: Path | None, cells: Sequence[str]) -> FileResult:
        """It works on a copy, so that what was handed in stays as it is."""
        run = FileResult()
        notes = scratch / "notes"
        copy = scratch / "work"
        notes.touch()
        copy.mkdir()
        if home:
            with suppress(shutil.Error):  # the code will tell of any file that it misses
                shutil.copytree(file.parent, copy, symlinks=True, dirs_exist_ok=True)
        with start_kernel(copy, scratch, self.cancelled) as kernel:
            setting = f"{str(notes)!a}, {self.purpose!a}, {language()!a}, {str(file.parent)!a}"
            kernel.run(f"{_IMPORT_COLLECTOR_CODE}.begin(get_ipython(), {setting})", time.monotonic() + STARTUP_SECONDS)
            stop = self._run_cells(kernel, file, cells)
        run.read_records(notes)
        run.errors += [stop] if stop else []
        return run

    def _run_file(self, file: Path, home: Path | None) -> FileResult:
        try:
            cells = read_code_cells(file)
            if self.cancelled.is_set() or (self.purpose == "bot" and not _needs_running(file, cells)):
                return FileResult()
            with tempfile.TemporaryDirectory(prefix="dynasty-", ignore_cleanup_errors=True) as scratch:
                return self._run_in_scratch(Path(scratch), file, home, cells)
        except (DynastyError, OSError) as failure:
            return FileResult(errors=[normalise_filename(str(failure))])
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
                run.errors = [f"{normalise_filename(file.name)}: {trouble}" for trouble in run.errors]
        return runs


def _needs_running(file: Path, cells: Sequence[str]) -> bool:
    """Whether it may have a bot. The lessons on dice and on the map are not run for nothing."""
    return file.suffix.lower() == SCRIPT_SUFFIX or any(map(_MAY_HAVE_A_BOT.search, cells))


def run_submissions(
    pupils: Mapping[str, Submission], purpose: Purpose, limits: TimeLimits, workers: int, progress: bool
) -> dict[str, list[FileResult]]:
    """For each pupil, a run of each of their files. An interrupt ends every kernel."""
    runner = _Runner(purpose, limits)
    with ThreadPoolExecutor(workers) as pool, progress_bar(len(pupils), progress) as bar:
        try:
            running = {name: pool.submit(runner.run, pupil) for name, pupil in pupils.items()}
            for _ in as_completed(running.values()):
                bar.update()
        finally:
            runner.cancelled.set()
    return {name: future.result() for name, future in running.items()}
