"""Packs users' bots, rules and measures so that another process plays them as this one would."""

from __future__ import annotations

import io
import linecache
import marshal
import os
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from ..bots.diagnostics import LIBRARY_PREFIXES
from ..engine.errors import describe_cause, error

ModuleMtimes = dict[str, int]  # when each of the user's modules was last changed
_pickle_lock = threading.Lock()  # cloudpickle keeps one list of what it sends by value
_seen_mtimes: ModuleMtimes = {}


def global_rngs() -> list[Any]:
    """What stands behind `random.choice` and `np.random.choice`. A copy of one would not get a game's seed."""
    return [draw.__self__ for draw in (random.choice, np.random.choice)]  # type: ignore[union-attr]


def _global_rng(place: int) -> Any:
    return global_rngs()[place]


def cache_source(file: str, lines: list[str]) -> None:
    """So that an error can quote a line of code that is in no file."""
    linecache.cache[file] = (sum(map(len, lines)), None, lines, file)


def _load_code_with_source(code: bytes, lines: list[str]) -> CodeType:
    opened: CodeType = marshal.loads(code)
    if lines and not os.path.exists(opened.co_filename):  # noqa: PTH110 (a cell's name may be no path at all)
        cache_source(opened.co_filename, lines)
    return opened


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle would forget which cell it is from
            return _load_code_with_source, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        for place, stream in enumerate(global_rngs()):
            if thing is stream:
                return _global_rng, (place,)
        return super().reducer_override(thing)


def _user_modules() -> dict[str, ModuleType]:
    """Those that are neither Python's, nor installed, nor ours."""
    return {
        name: module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and module.__name__ == name
        and name.split(".")[0] not in ("__main__", "dynasty_nb")
        if str(file := vars(module).get("__file__")).endswith(".py") and not str(file).startswith(LIBRARY_PREFIXES)
    }


@contextmanager
def _pickle_user_modules_by_value() -> Iterator[None]:
    """Sent by name, it would be what a worker once read from the disk, and not what the user has loaded."""
    already = cloudpickle.list_registry_pickle_by_value()
    modules = [module for name, module in _user_modules().items() if name not in already]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _dumps(thing: object) -> bytes:
    _Pickler(packed := io.BytesIO()).dump(thing)
    return packed.getvalue()


def pickle_for_worker(thing: object) -> bytes:
    with _pickle_lock:
        with (
            suppress(Exception),
            _pickle_user_modules_by_value(),
        ):  # a module that holds a lock or a file can still go by name
            return _dumps(thing)
        try:
            return _dumps(thing)
        except Exception as cause:
            raise error("cannot_send", reason=describe_cause(cause)) from cause


def user_module_mtimes() -> ModuleMtimes:
    found = {}
    for name, module in _user_modules().items():
        with suppress(OSError):
            found[name] = Path(str(module.__file__)).stat().st_mtime_ns
    return found


def unload_changed_modules(current: ModuleMtimes) -> None:
    """In a worker, for the code that it imports by name. They all go, as one may hold the functions of another."""
    if any(_seen_mtimes.get(name, stamp) != stamp for name, stamp in current.items()):
        for name in current:
            sys.modules.pop(name, None)
    _seen_mtimes.update(current)
