"""What the user last chose at the table and in the app: the pace and the language."""

from __future__ import annotations

from typing import NamedTuple, cast

from ..engine.errors import error
from ..files.paths import error_source, exists
from ..text import LANGUAGES
from .home import HomeRecord

MAX_PACE = 60


class PreferenceValues(NamedTuple):
    """The seconds that bots wait, and the language. Each is None until the user chooses it."""

    pace: float | None = None
    language: str | None = None


class Preferences(HomeRecord):
    """The file of preferences."""

    def read(self) -> PreferenceValues:
        """The preferences now in the file."""
        if not exists(self.path):
            return PreferenceValues()
        with error_source(self.path):
            data = self._read_data()
            pace = data.get("pace")
            language = data.get("language")
            is_pace = pace is None or (
                isinstance(pace, int | float) and type(pace) is not bool and 0 <= pace <= MAX_PACE
            )
            if not is_pace or language not in (None, *LANGUAGES) or data.keys() - {"format", *PreferenceValues._fields}:
                raise error("preferences_damaged")
            return PreferenceValues(cast("float | None", pace), language)

    def update(self, **choices: float | str | None) -> None:
        """Changes these preferences and no others. A damaged file raises an error and is not overwritten."""
        with self._home.lock():
            before = self.read()._asdict()
            if before | choices != before:
                self._write_data(before | choices)
