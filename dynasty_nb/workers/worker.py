"""The program that a `WorkerProcess` runs. It reads pickled jobs from its input, and writes pickled messages:

- ("loading", seat) and ("calling", seat, new moves), before it runs a user's code;
- ("still_at", line, printed text), from a watchdog thread, while a call takes long;
- ("progress", done, total), to which the parent answers whether to stop;
- ("done", result) or ("failed", exception), which end the job.
"""

from __future__ import annotations

import io
import os
import pickle
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from traceback import walk_stack
from typing import BinaryIO

import numpy.random  # noqa: F401 (a game seeds it only if it is loaded, and a user's code may import it later)
import psutil

from ..engine import error
from ..text import use_language
from ..text.user_errors import diagnose_exception, find_user_location
from .jobs import JobMonitor, UserCodeError
from .supervisor import terminate_children

POLL_SECONDS = 0.1
MAX_OUTPUT_CHARS = 300


class _OutputTail(io.TextIOBase):
    """Keeps the end of what has been printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MAX_OUTPUT_CHARS:]
        return len(text)

    def tail(self) -> str:
        return self.text.strip().encode(errors="backslashreplace").decode()


class _Reporter(JobMonitor):
    def __init__(self, from_parent: BinaryIO, to_parent: BinaryIO) -> None:
        self.output = _OutputTail()
        self._from_parent = from_parent
        self._to_parent = to_parent
        self._lock = threading.RLock()
        self._calls = 0
        self._moves_sent = 0
        self._is_in_call = False

    def send(self, kind: str, *values: object) -> None:
        with self._lock:
            self._is_in_call = kind in ("calling", "still_at")
            self._to_parent.write(pickle.dumps((kind, *values)))
            self._to_parent.flush()

    def on_load(self, seat: int) -> None:
        self._moves_sent = 0
        self.send("loading", seat)

    def on_call(self, seat: int, moves: Sequence[str] = ()) -> None:
        with self._lock:
            self.send("calling", seat, [*map(str, moves[self._moves_sent :])])
            self._calls += 1
            self._moves_sent = len(moves)
            self.output.text = ""

    def on_progress(self, done: int, total: int) -> None:
        self.send("progress", done, total)
        if pickle.load(self._from_parent):
            raise KeyboardInterrupt

    def run_watchdog(self, parent: int, main_thread_id: int) -> None:
        """Reports the line that a long call has reached, and ends this process when its parent has gone."""
        seen = None
        with suppress(psutil.Error, OSError):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(POLL_SECONDS)
                with self._lock:
                    if self._is_in_call and seen == self._calls:
                        frame = sys._current_frames()[main_thread_id]
                        self.send("still_at", find_user_location([*walk_stack(frame)][::-1]), self.output.tail())
                    seen = self._calls
        terminate_children(os.getpid())
        os._exit(1)


def _serve(parent: int) -> None:
    from_parent = os.fdopen(os.dup(0), "rb")
    reporter = _Reporter(from_parent, os.fdopen(os.dup(1), "wb"))
    devnull = os.open(os.devnull, os.O_RDWR)
    os.dup2(devnull, 0)  # a bot's input() and print() must not touch the pipes
    os.dup2(devnull, 1)
    sys.stdout = reporter.output
    threading.Thread(target=reporter.run_watchdog, args=(parent, threading.get_ident()), daemon=True).start()
    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            job, lang = pickle.load(from_parent)
            use_language(lang)
            try:
                result = job(reporter)
            except UserCodeError as failure:
                fault = failure.fault._replace(printed=reporter.output.tail())
                reporter.send("failed", UserCodeError(failure.seat, fault, failure.moves))
            except Exception as failure:
                reporter.send("failed", error("tournament_failed", reason=diagnose_exception(failure).message))
            else:
                reporter.send("done", result)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
