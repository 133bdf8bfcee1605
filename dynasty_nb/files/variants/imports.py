"""Tells which modules a variant's file can import on another computer, and where an object is imported from."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from types import ModuleType

from ...text.user_errors import LIBRARY_PREFIXES

PACKAGE = __name__.partition(".")[0]


def is_library(module_name: str) -> bool:
    """Whether the module is Python's, ours or installed, and so is not one of the user's own files."""
    top = module_name.partition(".")[0]
    if top == PACKAGE or top in sys.builtin_module_names:
        return True
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return False
    if spec is None or top == "__main__":
        return False
    if top in sys.stdlib_module_names:
        return True
    places = spec.submodule_search_locations or [spec.origin or ""]
    return all(place.startswith(LIBRARY_PREFIXES) for place in places)


def find_import(value: object) -> tuple[str, str] | None:
    """The module and the name for `from module import name`, if a library has this function or class."""
    name = getattr(value, "__name__", None)
    if not isinstance(name, str) or isinstance(value, ModuleType):
        return None
    # A function such as `random.choice` is a method of one hidden object.
    home = getattr(value, "__module__", None) or type(getattr(value, "__self__", value)).__module__
    if not isinstance(home, str) or not is_library(home):
        return None
    for module in (home.partition(".")[0].lstrip("_"), home):  # the public name first
        if getattr(sys.modules.get(module), name, None) is value:
            return module, name
    return None
