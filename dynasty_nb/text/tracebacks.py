"""Tells a slip in a cell, which needs only its message, from a failure that needs its traceback."""

from __future__ import annotations

from pathlib import Path
from traceback import extract_tb

from ..engine.errors import DynastyError

_PACKAGE_DIR = Path(__file__).parent.parent


def is_usage_error(failure: DynastyError) -> bool:
    """Whether a traceback would add nothing: the cell itself made the call, and no code of the user's failed."""
    functions = [
        frame.name
        for frame in extract_tb(failure.__traceback__)
        if not Path(frame.filename).is_relative_to(_PACKAGE_DIR)
    ]
    return failure.__cause__ is None and set(functions) <= {"run_code", "<module>", "__init__"}
