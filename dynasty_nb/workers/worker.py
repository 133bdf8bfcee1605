"""The process that does an arena's jobs.

It reads pickled orders from its input, and answers in lines of JSON. It says whose code it is about to call, so that a
silence or a crash has a name.
"""

from __future__ import annotations

import io
import json
import os
import pickle
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from traceback import walk_stack
from typing import Any, BinaryIO

import psutil

from ..bots.diagnostics import diagnose_exception, find_user_location
from ..text import use_language
from .jobs import JobMonitor, UserCodeError

POLL_SECONDS = 0.1
MAX_OUTPUT_CHARS = 300  # characters


class _OutputTail(io.TextIOBase):
    """Keeps the end of what has been printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MAX_OUTPUT_CHARS:]
        return len(text)

    def tail(self) -> str:
        return self.text.strip().encode(errors="backslashreplace").decode()


class _Reporter(JobMonitor):
    def __init__(self, answers: BinaryIO) -> None:
        self.output = _OutputTail()
        self._pipe = answers
        self._lock = threading.RLock()
        self._calls = self._moves_sent = 0
        self._is_in_call = False

    def send(self, kind: str, *values: Any) -> None:
        with self._lock:
            self._is_in_call = kind in ("thinking", "still_at")
            self._pipe.write(json.dumps([kind, *values]).encode() + b"\n")

    def on_load(self, seat: int) -> None:
        self._moves_sent = 0
        self.send("loading", seat)

    def on_call(self, seat: int, moves: Sequence[str] = ()) -> None:
        with self._lock:
            self.send("thinking", seat, moves[self._moves_sent :])
            self._calls = self._calls + 1
            self._moves_sent = len(moves)
            self.output.text = ""

    def run_watchdog(self, parent: int) -> None:
        """In a thread: tells where a long call has got to, and ends this process if its parent has gone."""
        seen = None
        with suppress(psutil.Error, OSError):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(POLL_SECONDS)
                with self._lock:
                    if self._is_in_call and seen == self._calls:
                        frame = sys._current_frames()[threading.main_thread().ident or 0]
                        self.send("still_at", find_user_location([*walk_stack(frame)][::-1]), self.output.tail())
                    seen = self._calls
        os._exit(1)


def _serve(parent: int) -> None:
    orders = os.fdopen(os.dup(0), "rb")
    reporter = _Reporter(os.fdopen(os.dup(1), "wb", buffering=0))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)  # a bot's input() and print() must not touch the pipes
    os.dup2(nowhere, 1)
    sys.stdout = reporter.output
    threading.Thread(target=reporter.run_watchdog, args=(parent,), daemon=True).start()
    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            job, lang = pickle.load(orders)
            use_language(lang)
            try:
                outcome = job(reporter)
            except UserCodeError as forfeit:
                fault = forfeit.fault._replace(printed=reporter.output.tail())
                reporter.send("failed", forfeit.seat, fault, forfeit.moves)
            except Exception as failure:
                reporter.send(
                    "error", str(failure) if isinstance(failure, ValueError) else diagnose_exception(failure).message
                )
            else:
                reporter.send("done", outcome)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
