"""Which lesson steps the learner has solved, kept across kernel restarts."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..engine.errors import error
from ..files.paths import error_source, exists, file_stamp
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from .home import lock_home

FORMAT = 1


@dataclass(frozen=True)
class Progress:
    path: Path

    def stamp(self) -> object:
        return file_stamp(self.path)

    def solved(self) -> set[str]:
        if not exists(self.path):
            return set()
        with error_source(self.path):
            data = read_json(self.path)
            check_format(data, FORMAT)
            steps = data.get("solved")
            if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
                raise error("progress_damaged")
            return set(steps)

    def mark_solved(self, steps: Iterable[str]) -> None:
        """Adds to what the file holds now, as another notebook may have added too. A damaged file is left as it is."""
        with lock_home(self.path.parent):
            solved = sorted(self.solved().union(steps))
            write_data(self.path, json.dumps({"format": FORMAT, "solved": solved}, indent=1))
