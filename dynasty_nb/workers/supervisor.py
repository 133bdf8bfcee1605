"""Hands jobs to a worker, and keeps the time."""

from __future__ import annotations

import json
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..bots.diagnostics import BotFault, SourceLocation
from ..engine.errors import error
from ..text import language, say
from .jobs import JobMonitor, UserCodeError

STARTUP_SECONDS = 60  # to start Python, or to import what a bot needs


def _decode_fault(sent: list[Any]) -> BotFault:
    fault = BotFault(*sent)
    return fault._replace(location=fault.location and SourceLocation(*fault.location))


class WorkerProcess:
    """One worker at a time, started again after it is stopped. A call of a user's code may take `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.process: subprocess.Popen[bytes] | None = None

    def _start(self) -> subprocess.Popen[bytes]:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(os.getpid())]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        answers: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def listen() -> None:
            assert worker.stdout is not None
            with worker.stdout, suppress(ValueError):
                for line in worker.stdout:
                    answers.put(json.loads(line))
            answers.put(["crashed"])

        threading.Thread(target=listen, daemon=True).start()
        self.messages = answers
        return worker

    def _next_message(self, deadline: float) -> list[Any]:
        try:
            answer: list[Any] = self.messages.get(timeout=max(0, deadline - time.monotonic()))
        except queue.Empty:
            return ["hung"]
        return answer

    def run(self, job: Callable[[JobMonitor], Any]) -> Any:
        """What the job returns, as JSON carries it. Raises `UserCodeError` if a user's code fails, hangs or crashes."""
        worker = self.process = self.process or self._start()
        assert worker.stdin is not None
        with suppress(OSError):  # a worker that has died is noticed below
            pickle.dump((job, language()), worker.stdin)
            worker.stdin.flush()
        seat = None
        place = None
        printed = ""
        moves: list[str] = []
        patience = float(STARTUP_SECONDS)
        since = time.monotonic()
        while True:
            match self._next_message(since + patience):
                case ["loading", seat]:
                    patience = STARTUP_SECONDS
                    since = time.monotonic()
                case ["thinking", seat, new_moves]:
                    patience = self.seconds
                    since = time.monotonic()
                    place = None
                    printed = ""
                    moves += new_moves
                case ["still_at", place, printed]:
                    pass
                case ["done", outcome]:
                    return outcome
                case ["failed", loser, fault, all_moves]:
                    raise UserCodeError(loser, _decode_fault(fault), all_moves)
                case ["error", reason]:
                    raise error("tournament_failed", reason=reason)
                case [kind]:
                    self.close()
                    what = say(f"lab.{kind}", seconds=patience)
                    if seat is None:
                        raise error("tournament_failed", reason=what)
                    raise UserCodeError(seat, _decode_fault([what, kind, place, "", printed]), moves)

    def close(self) -> None:
        worker = self.process
        self.process = None
        if worker is not None:
            worker.kill()
            worker.wait()
            assert worker.stdin is not None
            with suppress(OSError):
                worker.stdin.close()
