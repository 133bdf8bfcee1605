"""Calls a function that contains users' code in another process, with no time limit.

Users' rules and bots draw from `random` and `np.random`, which are seeded for each game and shared by all threads of a
process. If two threads used them at once, neither would get repeatable numbers. So this code runs only in a main
thread, and any other thread, such as a panel's or one of Dask's, hands it to a process of its own.
"""

from __future__ import annotations

import os
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Generic, TypeVar, cast

from ..engine import DynastyError, error
from ..engine.errors import describe_cause
from ..engine.hooks.step_limit import RuleWarning, limit_rule_steps, warn_about_rule
from ..text import language, use_language
from ..text.user_errors import note_user_frames
from .jobs import JobMonitor, ProgressCallback
from .pickling import pickle_for_worker, unload_changed_modules, user_module_mtimes
from .supervisor import WorkerProcess

ArgumentT = TypeVar("ArgumentT")
ResultT = TypeVar("ResultT")
# joblib passes the name of a folder for large arrays to a helper process in ASCII, and the user's temporary folder may
# not be ASCII. We send no arrays, so this folder is never made.
UNUSED_FOLDER = f"{os.sep}dynasty-nb-unused"
IDLE_SECONDS = 300  # after which a `BackgroundProcess` frees its memory
_PROCESS_ID = uuid.uuid4()
_thread_state = threading.local()


class _PackedFunction(Generic[ArgumentT, ResultT]):
    """A pickled function that runs with its sender's language and current modules."""

    def __init__(self, function: Callable[[ArgumentT], ResultT], lang: str | None = None) -> None:
        self._pickled = pickle_for_worker(function)
        self._sender = _PROCESS_ID
        self._lang = language(lang)
        self._mtimes = user_module_mtimes()

    def __call__(self, argument: ArgumentT) -> ResultT:
        if self._sender != _PROCESS_ID:
            use_language(self._lang)
            unload_changed_modules(self._mtimes)
        try:
            function: Callable[[ArgumentT], ResultT] = pickle.loads(self._pickled)
        except Exception as cause:
            raise error("cannot_send", reason=describe_cause(cause)) from cause
        return function(argument)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _pack_outcome(function: Callable[[ArgumentT], object], argument: ArgumentT) -> bytes:
    try:
        return pickle_for_worker((function(argument), None))
    except (Exception, KeyboardInterrupt) as failure:
        note_user_frames(failure)
        return pickle_for_worker((None, failure))


def _task_job(function: Callable[[ArgumentT], object], argument: ArgumentT, _monitor: JobMonitor) -> bytes:
    return _pack_outcome(function, argument)


def _panel_job(function: Callable[[ProgressCallback], object], monitor: JobMonitor) -> tuple[bytes, list[DynastyError]]:
    with limit_rule_steps() as rule_warnings, warnings.catch_warnings(action="ignore", category=RuleWarning):
        outcome = _pack_outcome(function, monitor.on_progress)
    return outcome, list({str(warning): warning for warning in rule_warnings}.values())


def _unpack_outcome(pickled: bytes) -> object:
    result, failure = pickle.loads(pickled)
    if failure is not None:
        raise failure
    return result


class BackgroundProcess:
    """Runs long functions for a panel, one at a time.

    The process starts at a call and stays for `IDLE_SECONDS` after it, so the games that it has cached serve the next.
    """

    def __init__(self) -> None:
        self._worker = WorkerProcess()
        self._idle_timer: threading.Timer | None = None

    def call(
        self, function: Callable[[ProgressCallback], ResultT], progress: ProgressCallback, lang: str | None = None
    ) -> ResultT:
        """Returns `function(progress)` or raises its exception. `lang` is the other process's language.

        `progress` runs in the caller's thread, and a KeyboardInterrupt from it is raised inside the function. The
        function runs in this process if this is the main thread, or if it cannot be pickled.
        """
        try:
            packed = None if _is_main_thread() else _PackedFunction(function, lang)
        except DynastyError:
            packed = None
        if packed is None:
            return function(progress)
        self._cancel_idle_timer()
        try:
            outcome, rule_warnings = self._worker.run(partial(_panel_job, packed), progress)
        finally:
            self._start_idle_timer()
        for warning in rule_warnings:
            warn_about_rule(warning)
        return cast(ResultT, _unpack_outcome(outcome))

    def _start_idle_timer(self) -> None:
        timer = threading.Timer(IDLE_SECONDS, self._worker.end_process)
        timer.daemon = True
        timer.start()
        self._idle_timer = timer

    def _cancel_idle_timer(self) -> None:
        if timer := self._idle_timer:
            timer.cancel()
            timer.join()  # it may be ending the process just now

    def close(self) -> None:
        """Ends the process and those that it has started, even in the middle of a call."""
        self._cancel_idle_timer()
        self._worker.close()


def _run_task(function: _PackedFunction[ArgumentT, ResultT], argument: ArgumentT) -> ResultT:
    if _is_main_thread():
        return function(argument)
    if not hasattr(_thread_state, "worker"):
        _thread_state.worker = WorkerProcess()  # it ends when this thread does
    return cast(ResultT, _unpack_outcome(_thread_state.worker.run(partial(_task_job, function, argument))))


def map_in_processes(
    function: Callable[[ArgumentT], ResultT], arguments: Iterable[ArgumentT], workers: int
) -> Generator[ResultT, None, None]:
    """Like `map`, through joblib's current backend. Closing the generator cancels the remaining calls."""
    import joblib

    packed = _PackedFunction(function)
    pool = joblib.Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None, temp_folder=UNUSED_FOLDER)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*tasks.*(cancelled|not used)")
        try:
            yield from pool(joblib.delayed(_run_task)(packed, argument) for argument in arguments)
        except Exception as cause:
            if isinstance(cause, BrokenExecutor) or type(cause).__name__ == "KilledWorker":  # the second is Dask's
                raise error("worker_died") from None
            raise
