"""The parent's side of a worker process: sends it jobs, and times the user's code.

The worker announces whose code it is about to call, and only the parent keeps the time. So a call that hangs or ends
the process is always blamed on the right seat. `worker.py` lists the messages.
"""

from __future__ import annotations

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar, cast

import psutil

from ..engine import error
from ..text import language, say
from ..text.user_errors import Fault
from .jobs import JobMonitor, ProgressCallback, UserCodeError
from .memory import POLL_SECONDS, MemoryWatch

ResultT = TypeVar("ResultT")
STARTUP_SECONDS = 60  # to start Python, or to import what a bot needs


def terminate_children(pid: int) -> None:
    """Sends SIGTERM to all descendants of `pid`. SIGKILL would not let joblib's resource tracker clean up."""
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.terminate()


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        terminate_children(process.pid)
    process.kill()
    process.wait()
    with suppress(OSError):
        cast(IO[bytes], process.stdin).close()


def _read_messages(pipe: IO[bytes], messages: queue.SimpleQueue[tuple[Any, ...]]) -> None:
    with pipe, suppress(Exception):  # the pipe has closed, maybe in the middle of a message
        while True:
            messages.put(pickle.load(pipe))
    messages.put(("crashed",))


def _current_paths() -> tuple[Path | str, ...]:
    return Path.cwd(), *sys.path


class _Connection:
    """A running worker and its pipes. The process is killed by `kill()`, or when this object is collected."""

    def __init__(self, ignores_ctrl_c: bool) -> None:
        self.inherited_paths = _current_paths()
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path),
            # If the worker is killed, joblib's tracker would report the semaphores that it removes.
            "PYTHONWARNINGS": ",".join([*sys.warnoptions, "ignore:resource_tracker"]),
        }
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=ignores_ctrl_c,
        )
        self.kill = weakref.finalize(self, _kill, self.process)
        self._memory = MemoryWatch(self.process.pid)
        self._messages: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        threading.Thread(target=_read_messages, args=(self.process.stdout, self._messages), daemon=True).start()

    def send(self, message: object) -> None:
        pipe = cast(IO[bytes], self.process.stdin)
        pickled = pickle.dumps(message)
        with suppress(OSError, ValueError):  # `receive` reports a worker that has died or been closed
            pipe.write(pickled)
            pipe.flush()

    def receive(self, deadline: float | None) -> tuple[Any, ...]:
        """Code that has a `deadline` has a limit on its memory too."""
        if deadline is None:
            return self._messages.get()
        while True:
            self._memory.check()
            with suppress(queue.Empty):
                return self._messages.get(timeout=max(0, min(POLL_SECONDS, deadline - time.monotonic())))
            if time.monotonic() >= deadline:
                return ("hung",)


def _wants_to_stop(progress: ProgressCallback, done: int, total: int) -> bool:
    try:
        progress(done, total)
    except KeyboardInterrupt:
        return True
    return False


class WorkerProcess:
    """Runs jobs in another process, one at a time.

    The process is replaced for the next job if it has hung or died, or if our working folder or `sys.path` has changed.
    Each call of a user's code may take `seconds`, and `memory.MAX_MEMORY_BYTES`. With None there is neither limit, and
    interrupting a cell does not stop the worker.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self._connection: _Connection | None = None
        self._is_closed = False
        self._lock = threading.Lock()  # a panel closes it from another thread

    def _connect(self) -> _Connection:
        with self._lock:
            if self._is_closed:
                raise error("worker_died")
            if self._connection and self._connection.inherited_paths != _current_paths():
                self._connection.kill()
            if self._connection is None or self._connection.process.poll() is not None:
                self._connection = _Connection(ignores_ctrl_c=self.seconds is None)
            return self._connection

    def run(self, job: Callable[[JobMonitor], ResultT], progress: ProgressCallback = lambda *_: None) -> ResultT:
        """The job's result. Raises `UserCodeError` if a user's code fails, hangs or ends the process."""
        connection = self._connect()
        connection.send((job, language()))
        seat = None
        location = None
        printed = ""
        moves: list[str] = []
        limit = None if self.seconds is None else float(STARTUP_SECONDS)
        since = time.monotonic()
        while True:
            match connection.receive(None if limit is None else since + limit):
                case ("loading", seat):
                    limit = STARTUP_SECONDS
                    since = time.monotonic()
                case ("calling", seat, new_moves):
                    limit = self.seconds
                    since = time.monotonic()
                    location = None
                    printed = ""
                    moves += new_moves
                case ("still_at", location, printed):
                    pass
                case ("progress", done, total):
                    try:
                        connection.send(_wants_to_stop(progress, done, total))
                    except Exception:
                        connection.kill()  # it waits for a reply, and would read the next job as that reply
                        raise
                case ("done", result):
                    return cast(ResultT, result)
                case ("failed", failure):
                    raise failure
                case (cause,):
                    connection.kill()
                    if self.seconds is None:
                        raise error("worker_died")
                    message = say(f"lab.{cause}", seconds=limit)
                    if seat is None:
                        raise error("tournament_failed", reason=message)
                    raise UserCodeError(seat, Fault(message, cause, location, printed=printed), moves)

    def end_process(self) -> None:
        """Ends the process. The next job starts another."""
        with self._lock:
            if self._connection:
                self._connection.kill()

    def close(self) -> None:
        """Ends the process. No job can be run afterwards."""
        self._is_closed = True
        self.end_process()
