"""`--rules`: an agreement, or a variant's Python file."""

from __future__ import annotations

from pathlib import Path

from ..engine import Rules
from ..files.paths import error_source, locate_file
from ..files.variants.runner import is_python_file, read_source, run_variant


def load_rules_option(path: Path) -> Rules:
    """The rules in the file that the user has named on the command line."""
    if not is_python_file(path):
        return Rules.load(path)
    with error_source(path):
        return run_variant(read_source(locate_file(path)), path.name)
