"""Pickles users' bots, rules and measures so that another process runs them as this one would.

cloudpickle does most of it. In addition, code is sent with its source lines, so that any process can quote a failing
line, and the user's own modules are sent as they are loaded now, not as they are on disk.
"""

from __future__ import annotations

import io
import linecache
import marshal
import os
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from ..engine import error
from ..engine.errors import describe_cause
from ..text.user_errors import LIBRARY_PREFIXES

ModuleMtimes = dict[str, int]  # when each of the user's modules was last changed
_pickle_lock = threading.Lock()  # cloudpickle keeps one list of what it sends by value
_seen_mtimes: ModuleMtimes = {}


def global_rngs() -> dict[str, object]:
    """The generators behind `random` and, if it is loaded, `np.random`, by module.

    They must never be copied, as a copy would not be seeded.
    """
    draws = {name: getattr(sys.modules.get(name), "choice", None) for name in ("random", "numpy.random")}
    return {name: draw.__self__ for name, draw in draws.items() if draw}


def _global_rng(module: str) -> object:
    return import_module(module).choice.__self__


def cache_source(file: str, lines: list[str]) -> None:
    """Registers the source of code that is in no file, so that errors can quote it."""
    linecache.cache[file] = (sum(map(len, lines)), None, lines, file)


def _load_code_with_source(code: bytes, lines: list[str]) -> CodeType:
    loaded: CodeType = marshal.loads(code)
    if lines and not os.path.exists(loaded.co_filename):  # noqa: PTH110 (a cell's name may be no path at all)
        cache_source(loaded.co_filename, lines)
    return loaded


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would forget which cell it is from
            return _load_code_with_source, (marshal.dumps(value), linecache.getlines(value.co_filename))
        for module, rng in global_rngs().items():
            if value is rng:
                return _global_rng, (module,)
        return super().reducer_override(value)


def _user_modules() -> dict[str, ModuleType]:
    """The loaded modules that are not Python's, not installed and not ours."""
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
    """Pickled by name, a module would be whatever version the worker once imported."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for name, module in _user_modules().items() if name not in registered]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _dumps(value: object) -> bytes:
    _Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()


def pickle_for_worker(value: object) -> bytes:
    """Pickles anything that a user may have defined in a cell. Raises a `DynastyError` if that is impossible."""
    with _pickle_lock:
        # A module that holds a lock or an open file cannot go by value, but can still go by name.
        with suppress(Exception), _pickle_user_modules_by_value():
            return _dumps(value)
        try:
            return _dumps(value)
        except Exception as cause:
            raise error("cannot_send", reason=describe_cause(cause)) from cause


def unpickle_if_bytes(value: object) -> Any:
    """Reverses `pickle_for_worker`. A job that runs in the user's own process is given the object itself."""
    return pickle.loads(value) if isinstance(value, bytes) else value


def user_module_mtimes() -> ModuleMtimes:
    """When the file of each of the user's loaded modules last changed, in nanoseconds, by the module's name."""
    found = {}
    for name, module in _user_modules().items():
        with suppress(OSError):
            found[name] = Path(str(module.__file__)).stat().st_mtime_ns
    return found


def unload_changed_modules(current: ModuleMtimes) -> None:
    """In a worker: if any of the user's modules has changed, unloads them all, as they may import one another."""
    if any(_seen_mtimes.get(name, mtime) != mtime for name, mtime in current.items()):
        for name in current:
            sys.modules.pop(name, None)
    _seen_mtimes.update(current)
