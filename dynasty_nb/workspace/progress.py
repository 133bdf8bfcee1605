"""Which lesson steps the learner has solved, kept across kernel restarts."""

from __future__ import annotations

from collections.abc import Iterable

from ..engine.errors import error
from ..files.paths import error_source, exists
from .home import HomeRecord


class Progress(HomeRecord):
    """The file of solved steps."""

    def solved(self) -> set[str]:
        """The ids of the solved steps."""
        if not exists(self.path):
            return set()
        with error_source(self.path):
            data = self._read_data()
            steps = data.get("solved")
            if not isinstance(steps, list) or not all(isinstance(step, str) for step in steps):
                raise error("progress_damaged")
            return set(steps)

    def mark_solved(self, steps: Iterable[str]) -> None:
        """Adds to what the file holds now, as another notebook may have added too. A damaged file is left as it is."""
        with self._home.lock():
            solved = sorted(self.solved().union(steps))
            self._write_data({"solved": solved})
