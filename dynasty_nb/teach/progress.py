"""Which lesson steps the learner has solved, kept across kernel restarts."""

from __future__ import annotations

import json

from ..engine.errors import error
from ..engine.files import check_format, naming, read_json, write_atomically
from .storage import home

FORMAT = 1
FILE_NAME = "progress.json"


def solved() -> set[str]:
    path = home() / FILE_NAME
    if not path.exists():
        return set()
    with naming(path):
        data = read_json(path)
        check_format(data, FORMAT)
        steps = data.get("solved")
        if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
            raise error("progress_damaged")
        return set(steps)


def mark_solved(step: str) -> None:
    """Reads the file again first, since another notebook may have added to it. A damaged file is left as it is."""
    write_atomically(home() / FILE_NAME, json.dumps({"format": FORMAT, "solved": sorted(solved() | {step})}, indent=1))
