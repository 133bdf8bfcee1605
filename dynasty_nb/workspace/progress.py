"""Which lesson steps the learner has solved, kept across kernel restarts."""

from __future__ import annotations

from collections.abc import Iterable

from pydantic import BaseModel

from .home import HomeRecord


class _Record(BaseModel):
    solved: set[str]


class Progress(HomeRecord):
    """The file of solved steps."""

    def solved(self) -> set[str]:
        """The ids of the solved steps."""
        record = self._read(_Record, "progress_damaged")
        return record.solved if record else set()

    def mark_solved(self, steps: Iterable[str]) -> None:
        """Adds to what the file holds now, as another notebook may have added too. A damaged file is left as it is."""
        with self._home.lock():
            self._write_data({"solved": sorted(self.solved().union(steps))})
