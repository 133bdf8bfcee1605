"""Runs pupils' files, several at once, each in a process and a temporary folder of its own."""

from __future__ import annotations

import hashlib
import re
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Literal, NamedTuple

from ...engine import DynastyError
from ...files.paths import translate_os_error
from ...text import language, say
from ..memory import MAX_MEMORY_BYTES, POLL_SECONDS
from ..options import progress_bar
from .listing import is_script, normalise_filename, read_code_cells, walk_own_files
from .process import Ending, Record, Task, run_task
from .pupils import HandedInFile, Submission
from .recorder import BOT_NAME, Purpose
from .results import FileResult, read_result
from .statements import find_answered
from .stored_results import StoredResults

DEFAULT_FILE_SECONDS = 300
MAX_RESTARTS = 3
_MAY_HAVE_A_BOT = re.compile(rf"\b(legal_moves|options|choose|view|{BOT_NAME}|beat_\w+)\b")


class TimeLimits(NamedTuple):
    """In seconds. A `statement` gets less than its `file`, so that those after one that hangs are still run."""

    file: float
    statement: float


class ClassResults(NamedTuple):
    """Each pupil's results. If it `was_interrupted`, some of them have not been run."""

    by_pupil: dict[str, list[FileResult]]
    was_interrupted: bool
    reused: int  # how many were taken from an earlier run


def _list_companions(file: HandedInFile, code: str) -> list[Path]:
    """The files that the code may read or import."""
    folder = file.path.parent
    if file.has_folder:
        return list(walk_own_files(folder))
    return [path for name in sorted(set(re.findall(r"\w{1,60}", code))) if (path := folder / f"{name}.py").is_file()]


def _fingerprint(pupil: str, file: HandedInFile, code: str) -> str:
    digests = []
    for path in _list_companions(file, code):
        with suppress(OSError), path.open("rb") as content:
            digests.append((str(path.relative_to(file.path.parent)), hashlib.file_digest(content, "sha256").digest()))
    return ascii((language(), pupil, file.name, code, digests))


class _Runner:
    def __init__(self, purpose: Purpose, limits: TimeLimits, stored: StoredResults | None) -> None:
        self.purpose = purpose
        self.limits = limits
        self.stored = stored
        self.cancelled = Event()
        self.reused: list[HandedInFile] = []

    def _make_task(self, file: HandedInFile, cells: Sequence[str]) -> Task:
        script_name = f"{file.path.name.partition('.')[0]}.py" if is_script(file.path) else ""
        time_factor = max(1.0, self.limits.file / DEFAULT_FILE_SECONDS)
        folder = str(file.path.parent)
        return Task(cells, script_name, folder, self.purpose, language(), self.limits.statement, time_factor)

    def _run_once(self, file: HandedInFile, task: Task, seconds: float) -> tuple[list[Record], Ending]:
        """Runs in a temporary folder, so that the pupil's code cannot change what was handed in."""
        with tempfile.TemporaryDirectory(prefix="dynasty-", ignore_cleanup_errors=True) as scratch:
            copy = Path(scratch, "work")
            copy.mkdir()
            for path in walk_own_files(file.path.parent) if file.has_folder else ():
                with suppress(OSError):  # the pupil's code will report any file that it lacks
                    target = copy / path.relative_to(file.path.parent)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, target)
            return run_task(task, copy, Path(scratch), seconds, self.cancelled)

    def _run_cells(self, file: HandedInFile, cells: Sequence[str]) -> FileResult:
        """If a statement ends the process, the file is run again without it."""
        task = self._make_task(file, cells)
        deadline = time.monotonic() + self.limits.file
        seconds = self.limits.file
        errors = []
        while True:
            records, ending = self._run_once(file, task, seconds)
            if ending in ("finished", "cancelled"):
                break
            statements = records[0]["statements"] if records else []
            number = max((record["number"] for record in records if record["kind"] == "start"), default=0)
            place = statements[number]["place"] if number < len(statements) else ""
            limits = {"seconds": self.limits.file, "gigabytes": MAX_MEMORY_BYTES // 2**30}
            errors.append(f"{say(f'exercise.ended_{ending}', **limits)} {place}".strip())
            task = task._replace(skipped=[*task.skipped, number])
            seconds = deadline - time.monotonic()
            if not place or seconds <= 0 or ending == "out_of_time" or len(task.skipped) > MAX_RESTARTS:
                break
        if ending == "cancelled":
            return FileResult(was_run=False)
        result = read_result(records, task.skipped)
        result.errors[:0] = errors
        result.worth_retrying |= bool(errors)
        return result

    def _run_or_reuse(self, pupil: str, file: HandedInFile, cells: Sequence[str]) -> FileResult:
        code = "\n".join(cells)
        fingerprint = _fingerprint(pupil, file, code) if self.stored else ""
        earlier = self.stored.read(fingerprint) if self.stored else None
        if earlier and not earlier.worth_retrying:
            self.reused.append(file)
            return earlier
        result = FileResult(was_run=False) if self.cancelled.is_set() else self._run_cells(file, cells)
        if earlier and not result.was_run:
            return earlier
        result.add_unmarked(find_answered(code))
        if earlier:
            result.keep_marks_from(earlier)
        if self.stored and result.was_run:
            self.stored.write(fingerprint, result)
        return result

    def _run_file(self, pupil: str, file: HandedInFile, has_notebooks: bool) -> FileResult:
        try:
            cells = read_code_cells(file.path)
            if self.purpose == "bot" and not (is_script(file.path) or any(map(_MAY_HAVE_A_BOT.search, cells))):
                return FileResult()  # which saves running the lessons on dice and on the map
            if self.purpose == "marks" and has_notebooks and is_script(file.path) and "check" not in cells[0]:
                return FileResult(notes=[say("exercise.module_not_run")])
            return self._run_or_reuse(pupil, file, cells)
        except DynastyError as failure:
            return FileResult(errors=[str(failure)])
        except OSError as cause:
            failed = Path(cause.filename or tempfile.gettempdir())
            verb: Literal["read", "write"] = "read" if failed.is_relative_to(file.path.parent) else "write"
            return FileResult(errors=[str(translate_os_error(cause, failed, verb))])

    def run(self, pupil: str, work: Submission) -> list[FileResult]:
        has_notebooks = not all(is_script(file.path) for file in work.files)
        results = [FileResult(errors=[*map(normalise_filename, work.problems)])] if work.problems else []
        for file in work.files:
            result = self._run_file(pupil, file, has_notebooks)
            result.name = file.name
            for messages in (result.errors, result.notes):
                messages[:] = [normalise_filename(f"{file.name}: {each}" if file.name else each) for each in messages]
            results.append(result)
        return results


def run_submissions(
    pupils: Mapping[str, Submission],
    purpose: Purpose,
    limits: TimeLimits,
    workers: int,
    progress: bool,
    stored: StoredResults | None = None,
) -> ClassResults:
    """Runs every file that has no final result in `stored`. An interrupt ends the processes, and keeps the results."""
    runner = _Runner(purpose, limits, stored)
    with ThreadPoolExecutor(workers) as pool, progress_bar(len(pupils), progress) as bar:
        running = {name: pool.submit(runner.run, name, work) for name, work in pupils.items()}
        unfinished = set(running.values())
        try:
            with suppress(KeyboardInterrupt):
                while unfinished:  # in short waits, as on Windows Ctrl+C cannot interrupt one
                    finished, unfinished = wait(unfinished, timeout=POLL_SECONDS)
                    bar.update(len(finished))
        finally:
            runner.cancelled.set()
    return ClassResults({name: each.result() for name, each in running.items()}, bool(unfinished), len(runner.reused))
