"""What the user last chose at the table and in the app: the pace and the language."""

from __future__ import annotations

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from ..text import LANGUAGES
from .home import HomeRecord

DEFAULT_PACE = 0.6
MAX_PACE = 60


class PreferenceValues(NamedTuple):
    """The seconds that bots wait, and the language. Each is None until the user chooses it."""

    pace: float | None = None
    language: str | None = None


class _Record(BaseModel, strict=True, extra="forbid"):
    pace: float | None = Field(default=None, ge=0, le=MAX_PACE)
    language: Literal[LANGUAGES] | None = None  # type: ignore[valid-type]


class Preferences(HomeRecord):
    """The file of preferences."""

    def read(self) -> PreferenceValues:
        """The preferences now in the file."""
        record = self._read(_Record, "preferences_damaged") or _Record()
        return PreferenceValues(record.pace, record.language)

    def update(self, **choices: float | str | None) -> None:
        """Changes these preferences and no others. A damaged file raises an error and is not overwritten."""
        with self._home.lock():
            before = self.read()._asdict()
            if before | choices != before:
                self._write_data(before | choices)
