"""Runs long computations without blocking clicks, and without needing a thread.

A computation is a generator, which runs on the event loop for 15 ms at a time, or all at once if there is no loop.
A user's code cannot be paused like that, so `run_in_thread` gives it a thread where the platform has threads.
"""

from __future__ import annotations

import asyncio
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from ..bots.incremental import Computation, run_to_completion

Callback = Callable[[], object]
ResultT = TypeVar("ResultT")
SLICE_SECONDS = 0.015
SLICE_GAP_SECONDS = 0.002  # a click needs several iterations of the event loop, which all fit in this gap
POLL_SECONDS = 0.01
WAIT_POLL_SECONDS = 0.05
# The website sets this while it handles a message from the page, which needs dozens of iterations of the loop.
jobs_paused = threading.Event()
# A loop's jobs take turns, so that a click waits for one slice however many of them there are.
_slice_locks: WeakValueDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakValueDictionary()


def running_loop() -> asyncio.AbstractEventLoop | None:
    """This thread's event loop, or None if it has none."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def wait_until(deadline: Callable[[], float]) -> Computation[None]:
    """Waits for a `time.monotonic()` deadline, which may change meanwhile. With no event loop it does not wait."""
    while running_loop() and (left := deadline() - time.monotonic()) > 0:
        yield min(left, WAIT_POLL_SECONDS)


def run_in_thread(work: Callable[[], ResultT]) -> Computation[ResultT]:
    """Calls `work` in a new thread, or directly if there are no threads or no event loop."""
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


class SharedComputation(Generic[ResultT]):
    """A computation that several jobs on one loop wait for. Whichever of them is running takes it further."""

    def __init__(self, computation: Computation[ResultT]) -> None:
        self._computation = computation
        self._outcome: Future[ResultT] = Future()

    def join(self) -> Computation[ResultT]:
        """Gives its result. Cancelling this leaves the computation to the others."""
        while not self._outcome.done():
            try:
                pause = next(self._computation)
            except StopIteration as done:
                self._outcome.set_result(done.value)
            except Exception as failure:
                self._outcome.set_exception(failure)
            else:
                yield pause
        return self._outcome.result()


@dataclass(eq=False)
class Job(Generic[ResultT]):
    """A computation and its callbacks. `on_finish` is called before `on_result`, and also if the computation fails."""

    computation: Computation[ResultT]
    on_result: Callable[[ResultT], object]
    on_finish: Callback = lambda: None
    cancelled: bool = False

    def cancel(self) -> None:
        """Stops the computation. Neither callback will be called."""
        self.cancelled = True

    def _deliver(self, get_result: Callable[[], ResultT]) -> None:
        if not self.cancelled:
            try:
                result = get_result()
            finally:
                self.on_finish()
            self.on_result(result)


def _run_slice(job: Job[ResultT], outcome: Future[ResultT]) -> float | None:
    """Returns the seconds for which the job asks to wait, or None if it has used its whole slice."""
    slice_ends = time.monotonic() + SLICE_SECONDS
    pause = POLL_SECONDS if jobs_paused.is_set() else None
    try:
        while pause is None and not job.cancelled and time.monotonic() < slice_ends:
            pause = next(job.computation)
    except StopIteration as done:
        outcome.set_result(done.value)
    except Exception as failure:
        outcome.set_exception(failure)
    return 0 if outcome.done() or job.cancelled else pause


class JobRunner:
    """Runs jobs. Their callbacks are called through `guard`, which takes a lock and reports their errors.

    With a `loop`, they run on that one, and not on the loop of the thread that starts them.
    """

    def __init__(self, guard: Callable[[Callback], object], loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.loop = loop
        self._guard = guard
        self._tasks: dict[Job[Any], asyncio.Task[None] | None] = {}  # None until the loop has taken the job
        self._queue: dict[Callback, Callback] = {}  # the jobs that wait with no event loop, each with its `cancel`

    def start(self, job: Job[ResultT]) -> None:
        """Starts the job on the event loop. With no loop, it runs as soon as the earlier jobs have ended."""
        if self.loop and self.loop is not running_loop():
            self._tasks[job] = None
            self.loop.call_soon_threadsafe(self.start, job)
            return
        if loop := running_loop():
            task = loop.create_task(self._run(job))
            self._tasks[job] = task
            task.add_done_callback(lambda _: self._tasks.pop(job))
            task.add_done_callback(lambda _: job.computation.close())
            return
        # One bot's move starts the next bot's job, so a whole game would overflow the stack without this queue.
        self._queue[partial(job._deliver, partial(run_to_completion, job.computation))] = job.cancel
        if len(self._queue) == 1:
            try:
                while first := next(iter(self._queue), None):
                    self._guard(first)
                    del self._queue[first]
            finally:
                self._queue.clear()

    async def _run(self, job: Job[ResultT]) -> None:
        outcome: Future[ResultT] = Future()
        slice_lock = _slice_locks.setdefault(asyncio.get_running_loop(), asyncio.Lock())
        while not job.cancelled and not outcome.done():
            async with slice_lock:
                pause = _run_slice(job, outcome)
                if pause is None:
                    await asyncio.sleep(SLICE_GAP_SECONDS)
            await asyncio.sleep(pause or 0)
        self._guard(partial(job._deliver, outcome.result))

    def stop(self) -> None:
        """Cancels every job that has not ended."""
        for job in list(self._tasks):
            job.cancel()
        for cancel in list(self._queue.values()):
            cancel()
