"""A stub for IPython, which is slow to load. ipywidgets imports it only to find that there is no shell."""

from __future__ import annotations

import sys
from types import ModuleType

_STUBBED_NAMES = {
    "IPython": ["get_ipython"],
    "IPython.core": [],
    "IPython.core.getipython": ["get_ipython"],
    "IPython.core.interactiveshell": ["InteractiveShell"],
    "IPython.display": ["clear_output", "display"],
}


def _noop(*_: object, **__: object) -> None:
    return None


def stand_in_for_ipython() -> None:
    """Installs the stub modules. worker.js calls it before ipywidgets is imported."""
    for module, names in _STUBBED_NAMES.items():
        sys.modules[module] = ModuleType(module)
        vars(sys.modules[module]).update(dict.fromkeys(names, _noop))
