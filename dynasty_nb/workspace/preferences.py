"""What the user last chose at the table and in the app: the pace and the language."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..engine.errors import error
from ..files.paths import error_source, exists
from ..files.reading import check_format, read_json
from ..files.writing import write_data
from ..text import LANGUAGES
from .home import lock_home

FORMAT = 1
MAX_PACE = 60


class PreferenceValues(NamedTuple):
    """None for what has never been chosen."""

    pace: float | None = None
    language: str | None = None


@dataclass(frozen=True)
class Preferences:
    path: Path

    def read(self) -> PreferenceValues:
        if not exists(self.path):
            return PreferenceValues()
        with error_source(self.path):
            data = read_json(self.path)
            check_format(data, FORMAT)
            pace = data.get("pace")
            language = data.get("language")
            is_pace = pace is None or (type(pace) in (int, float) and 0 <= pace <= MAX_PACE)
            if not is_pace or language not in (None, *LANGUAGES) or data.keys() - {"format", *PreferenceValues._fields}:
                raise error("preferences_damaged")
            return PreferenceValues(pace, language)

    def update(self, **choices: float | str | None) -> None:
        """Keeps the rest as the file has it now. A damaged file is left as it is."""
        with lock_home(self.path.parent):
            before = self.read()._asdict()
            if before | choices != before:
                write_data(self.path, json.dumps({"format": FORMAT} | before | choices, indent=1))
