"""Writes what happens in the process of a pupil's file. `check` records each mark here.

Each record is a line of JSON, and is appended at once, as the process may hang or die later. `results` reads them.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...text import language, use_language

BOT_NAME = "mine"
Purpose = Literal["marks", "bot"]


@dataclass
class Collector:
    """Errors are worded in the teacher's `lang`. The exercises' own time limits are multiplied by `time_factor`."""

    records_path: Path
    purpose: Purpose
    lang: str
    time_factor: float
    enter_bot: Callable[[str, object], None] | None = None  # for a tournament, it takes the place of marking a bot

    def record(self, kind: str, **facts: object) -> None:
        """Appends one record."""
        with self.records_path.open("a", encoding="ascii") as file:
            file.write(json.dumps({"kind": kind, **facts}) + "\n")

    @contextmanager
    def teachers_language(self) -> Iterator[None]:
        """The pupil's code may have chosen another language."""
        pupils_language = language()
        use_language(self.lang)
        try:
            yield
        finally:
            use_language(pupils_language)


collector: Collector | None = None  # there is one only in a process that runs handed-in work
