"""Runs `program` for one of a pupil's files, and ends it if it takes too much time or memory."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any, BinaryIO, Literal, NamedTuple

from ..memory import POLL_SECONDS, MemoryWatch
from ..supervisor import STARTUP_SECONDS
from .recorder import Purpose

GRACE_SECONDS = 3  # for a statement to end after it has been interrupted
MAX_RECORDS = 20_000  # more come only from a loop around `check`
Record = dict[str, Any]
Ending = Literal["finished", "not_started", "died", "out_of_memory", "stuck", "out_of_time", "cancelled"]


class Task(NamedTuple):
    """What `program` is to run. `script_name` is "" for a notebook. It leaves out the `skipped` statements."""

    cells: Sequence[str]
    script_name: str
    module_folder: str
    purpose: Purpose
    lang: str
    statement_seconds: float
    time_factor: float
    skipped: Sequence[int] = ()
    records_path: str = ""
    parent: int = 0


def _make_environment(scratch: Path) -> dict[str, str]:
    """Saves go to `scratch`. An installer that the code starts by itself finds no Python to change."""
    no_python = str(scratch / "no-python")
    return os.environ | {
        "DYNASTY_HOME": str(scratch / "home"),
        "IPYTHONDIR": str(scratch / "ipython"),
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",  # its threads spin on every core while numpy is imported
        "PYTHONIOENCODING": "utf-8:backslashreplace",
        "PIP_PYTHON": no_python,
        "PIP_TARGET": str(scratch / "packages"),  # for `pip.main`, and a pip that is too old to know the other
        "UV_PYTHON": no_python,
        "CONDA_DRY_RUN": "true",
        "MAMBA_DRY_RUN": "true",
    }


@contextmanager
def _start(task: Task, folder: Path, scratch: Path) -> Iterator[tuple[subprocess.Popen[bytes], MemoryWatch]]:
    """The process is in a group of its own, so that Ctrl+C does not reach it as a pupil's error."""
    task_path = scratch / "task.json"
    task_path.write_text(json.dumps(task._asdict()), encoding="ascii")
    process = subprocess.Popen(
        [sys.executable, "-P", "-B", "-m", f"{__package__}.program", str(task_path)],
        cwd=folder,
        env=_make_environment(scratch),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    watch = MemoryWatch(process.pid)
    try:
        yield process, watch
    finally:
        watch.terminate_descendants()
        process.kill()
        process.wait()


def _read_new_records(file: BinaryIO) -> Iterator[Record]:
    while (line := file.readline()).endswith(b"\n"):
        with suppress(ValueError):
            yield json.loads(line)
    file.seek(-len(line), os.SEEK_CUR)


def run_task(task: Task, folder: Path, scratch: Path, seconds: float, cancelled: Event) -> tuple[list[Record], Ending]:
    """Runs the task in `folder` for at most `seconds` after its start. Returns what it recorded, and how it ended."""
    records_path = scratch / "records"
    records_path.write_bytes(b"")
    task = task._replace(records_path=str(records_path), parent=os.getpid())
    records: list[Record] = []
    deadline = time.monotonic() + STARTUP_SECONDS
    statement_deadline = None
    statement_count = 0
    with records_path.open("rb") as file, _start(task, folder, scratch) as (process, watch):
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
            has_exited = process.returncode is not None
            now = time.monotonic()
            for record in _read_new_records(file):
                records.append(record)
                if record["kind"] == "plan":
                    deadline = now + seconds
                    statement_count = len(record["statements"])
                elif record["kind"] == "start":
                    is_statement = record["number"] < statement_count
                    statement_deadline = now + task.statement_seconds + GRACE_SECONDS if is_statement else None
                elif record["kind"] == "end":
                    return records, "finished"
            if cancelled.is_set():
                return records, "cancelled"
            if has_exited or now > deadline:
                cause: Ending = "out_of_time" if not has_exited else "out_of_memory" if watch.has_killed else "died"
                return records, cause if records else "not_started"
            if len(records) > MAX_RECORDS or (statement_deadline is not None and now > statement_deadline):
                return records, "stuck"
            watch.check()
