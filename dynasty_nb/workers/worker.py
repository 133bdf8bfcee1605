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

from ..bots.diagnostics import fault_of, place_among
from ..text import use_language
from .jobs import Clock, Forfeit

LOOK_SECONDS = 0.1
MOST_PRINTED = 300  # characters


class _Printed(io.TextIOBase):
    """Keeps the end of what has been printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-MOST_PRINTED:]
        return len(text)

    def tail(self) -> str:
        return self.text.strip().encode(errors="backslashreplace").decode()


class _Reporter(Clock):
    def __init__(self, answers: BinaryIO) -> None:
        self.printed = _Printed()
        self._answers, self._telling = answers, threading.RLock()
        self._calls = self._moves_told = 0
        self._is_thinking = False

    def tell(self, kind: str, *values: Any) -> None:
        with self._telling:
            self._is_thinking = kind in ("thinking", "still_at")
            self._answers.write(json.dumps([kind, *values]).encode() + b"\n")

    def loading(self, seat: int) -> None:
        self._moves_told = 0
        self.tell("loading", seat)

    def thinking(self, seat: int, moves: Sequence[str] = ()) -> None:
        with self._telling:
            self.tell("thinking", seat, moves[self._moves_told :])
            self._calls, self._moves_told, self.printed.text = self._calls + 1, len(moves), ""

    def watch(self, parent: int) -> None:
        """In a thread: tells where a long call has got to, and ends this process if its parent has gone."""
        seen = None
        with suppress(psutil.Error, OSError):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(LOOK_SECONDS)
                with self._telling:
                    if self._is_thinking and seen == self._calls:
                        frame = sys._current_frames()[threading.main_thread().ident or 0]
                        self.tell("still_at", place_among([*walk_stack(frame)][::-1]), self.printed.tail())
                    seen = self._calls
        os._exit(1)


def _serve(parent: int) -> None:
    orders, reporter = os.fdopen(os.dup(0), "rb"), _Reporter(os.fdopen(os.dup(1), "wb", buffering=0))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)  # a bot's input() and print() must not touch the pipes
    os.dup2(nowhere, 1)
    sys.stdout = reporter.printed
    threading.Thread(target=reporter.watch, args=(parent,), daemon=True).start()
    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            job, lang = pickle.load(orders)
            use_language(lang)
            try:
                outcome = job(reporter)
            except Forfeit as forfeit:
                fault = forfeit.fault._replace(printed=reporter.printed.tail())
                reporter.tell("failed", forfeit.seat, fault, forfeit.moves)
            except Exception as failure:
                reporter.tell("error", str(failure) if isinstance(failure, ValueError) else fault_of(failure).what)
            else:
                reporter.tell("done", outcome)


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
