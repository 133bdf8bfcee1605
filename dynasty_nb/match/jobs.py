"""Work that takes a while, done in slices between clicks. It needs no thread."""

from __future__ import annotations

import asyncio
import contextvars
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, TypeVar

from ..bots.computation import Computation, run_to_completion

Callback = Callable[[], object]
ResultT = TypeVar("ResultT")
SLICE_SECONDS = 0.015
SLICE_GAP_SECONDS = 0.002  # a click takes several turns of the event loop, which must not each wait for a slice
POLL_SECONDS = 0.01
# Set while a website's page is being answered. That takes dozens of turns of the loop, with no rest between them.
jobs_paused = threading.Event()


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def run_in_thread(work: Callable[[], ResultT]) -> Computation[ResultT]:
    """For code that cannot pause: in a thread if one can be had, and otherwise in one piece."""
    future: Future[ResultT] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as failure:
            future.set_exception(failure)

    if running_loop() is None:
        return work()
    try:
        threading.Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    except RuntimeError:  # a browser has no threads
        return work()
    while not future.done():
        yield POLL_SECONDS
    return future.result()


class Job(Generic[ResultT]):
    """A computation under way. Once it is cancelled it stops, and its result is dropped."""

    def __init__(
        self, computation: Computation[ResultT], on_result: Callable[[ResultT], object], on_finish: Callback = bool
    ) -> None:
        """`on_finish` is called before `on_result`, and also if the computation fails."""
        self.computation = computation
        self.on_result = on_result
        self.on_finish = on_finish
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def deliver(self, outcome: Callable[[], ResultT]) -> None:
        if not self.cancelled:
            try:
                value = outcome()
            finally:
                self.on_finish()
            self.on_result(value)


class JobRunner:
    """Runs jobs on the event loop, or at once where there is none. `guard` makes each delivery, and shows its error."""

    def __init__(self, guard: Callable[[Callback], None]) -> None:
        self._guard = guard
        self._running: dict[asyncio.Task[None], Job[Any]] = {}
        self._queue: deque[Job[Any]] = deque()

    def start(self, job: Job[Any]) -> None:
        if loop := running_loop():
            task = loop.create_task(self._run(job))
            self._running[task] = job
            task.add_done_callback(lambda done: self._running.pop(done).computation.close())
            return
        # In a queue and not by recursion, as one bot's move starts the next.
        self._queue.append(job)
        if len(self._queue) == 1:
            try:
                while self._queue:
                    first = self._queue[0]
                    self._guard(partial(first.deliver, partial(run_to_completion, first.computation)))
                    self._queue.popleft()
            finally:
                self._queue.clear()

    async def _run(self, job: Job[Any]) -> None:
        outcome: Future[Any] = Future()
        while not job.cancelled and not outcome.done():
            slice_ends = time.monotonic() + SLICE_SECONDS
            rest = POLL_SECONDS if jobs_paused.is_set() else None
            try:
                while rest is None and time.monotonic() < slice_ends:
                    rest = next(job.computation)
            except StopIteration as done:
                outcome.set_result(done.value)
            except Exception as failure:
                outcome.set_exception(failure)
            await asyncio.sleep(0 if outcome.done() else rest or SLICE_GAP_SECONDS)
        self._guard(partial(job.deliver, outcome.result))

    def stop(self) -> None:
        for job in (*self._running.values(), *self._queue):
            job.cancel()
