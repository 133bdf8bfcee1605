"""Plays tournament games in a process of its own, so that a bot that never returns can be stopped.

The parent writes pickled orders to the worker's input. The worker answers in lines of JSON, and says whose bot it
is about to call, so that a silence or a crash has a name.
"""

from __future__ import annotations

import json
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ..bots.match import play_out
from ..engine.errors import DynastyError, IllegalMove, error, reason_of
from ..engine.game import Game
from ..text import language, say, use_language
from .plan import draw_starts, fresh_bot, global_streams_seeded

LOADING_SECONDS = 60  # to start Python, or to import what a bot needs


class Forfeit(Exception):
    def __init__(self, seat: int, reason: str) -> None:
        super().__init__(seat, reason)
        self.seat, self.reason = seat, reason


class Arena:
    """The parent's side. One worker at a time, started again after it is stopped."""

    def __init__(self, box: bytes, max_tricks: int, seconds: float) -> None:
        self.box, self.max_tricks, self.seconds = box, max_tricks, seconds
        self.worker: subprocess.Popen[bytes] | None = None

    def _start(self) -> subprocess.Popen[bytes]:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
        worker = subprocess.Popen(
            [sys.executable, "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        answers: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def listen() -> None:
            assert worker.stdout is not None
            with worker.stdout, suppress(ValueError):
                for line in worker.stdout:
                    answers.put(json.loads(line))
            answers.put(["crashed", None])

        threading.Thread(target=listen, daemon=True).start()
        self.answers = answers
        return worker

    def play(self, bots: Sequence[bytes], seed: str) -> list[int]:
        """The winners of one game. Raises `Forfeit` if a bot fails."""
        worker = self.worker = self.worker or self._start()
        assert worker.stdin is not None
        with suppress(OSError):  # a worker that has died is noticed below
            pickle.dump((self.box, bots, seed, self.max_tricks, language()), worker.stdin)
            worker.stdin.flush()
        seat, patience = None, float(LOADING_SECONDS)
        while True:
            try:
                kind, value = self.answers.get(timeout=patience)
            except queue.Empty:
                kind = "hung"
            if kind in ("loading", "thinking"):
                seat, patience = value, self.seconds if kind == "thinking" else LOADING_SECONDS
            elif kind == "done":
                return list(value)
            elif kind == "failed" and seat is not None:
                raise Forfeit(seat, value)
            else:
                self.close()
                reason = value if kind == "error" else say(f"lab.{kind}", seconds=patience)
                raise (
                    error("tournament_failed", reason=reason)
                    if seat is None or kind == "error"
                    else Forfeit(seat, reason)
                )

    def close(self) -> None:
        worker, self.worker = self.worker, None
        if worker is not None:
            worker.kill()
            worker.wait()
            assert worker.stdin is not None
            with suppress(OSError):
                worker.stdin.close()


def _play(order: tuple[Any, ...], tell: Callable[[str, Any], None]) -> None:
    box, packed, seed, max_tricks, lang = order
    use_language(lang)
    try:
        rules, edition = pickle.loads(box)
        game, bots = Game(len(packed), rules, edition, seed), []
        draw_starts(game)
        for place, bot in enumerate(packed):
            tell("loading", place)
            bots.append(fresh_bot(pickle.loads(bot), f"{seed}/{place}"))
        play_out(game, bots, game.names, max_tricks, before_move=lambda seat: tell("thinking", seat))
        tell("done", game.winners)
    except BaseException as failure:  # a bot may even call exit()
        message = failure.problems[0].id if isinstance(failure, DynastyError) else ""
        cause = (failure.__cause__ if message == "bot_failed" else None) or failure
        reason = say("lab.illegal", reason=cause) if isinstance(cause, IllegalMove) else str(reason_of(cause))
        tell("error" if message == "extra_failed" else "failed", reason)


def _serve() -> None:
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)  # a bot's input() and print() must not touch the pipes
    os.dup2(nowhere, 1)

    def tell(kind: str, value: Any) -> None:
        answers.write(json.dumps([kind, value]).encode() + b"\n")

    with suppress(EOFError, KeyboardInterrupt, BrokenPipeError):
        while True:
            order = pickle.load(orders)
            with global_streams_seeded(order[2]):
                _play(order, tell)


if __name__ == "__main__":
    _serve()
