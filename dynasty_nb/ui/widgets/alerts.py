"""The errors that a panel shows, and when each of them goes.

- A *notice* is the outcome of one action. It goes at the next click, or when the file that it is about changes.
- A *failed check* is something that is wrong now, such as a number in a field or a damaged agreement. The check is run
  again after every click and change of files, and its error stays until it passes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import ipywidgets as w

from ...files.paths import file_stamp
from ...match.jobs import Callback
from ...render.html import Html, join, tag
from ...workspace import file_watcher


class FailedCheck(NamedTuple):
    """What a check has found, and the `field` that it is about, if any."""

    message: str
    field: w.Widget | None


@dataclass(frozen=True)
class _WatchedFile:
    path: Path

    def stamp(self) -> object:
        return file_stamp(self.path)


class _Owner(Protocol):
    @property
    def is_paused(self) -> bool: ...


class Alerts:
    """One panel's errors. `draw` is given their HTML, and `is_field_hidden` says which ones to leave out."""

    def __init__(
        self, owner: _Owner, draw: Callable[[Html], object], is_field_hidden: Callable[[w.Widget], bool]
    ) -> None:
        self.failed_checks: dict[Callback, FailedCheck] = {}
        self._owner = owner
        self._draw = draw
        self._is_field_hidden = is_field_hidden
        self._notice = ""
        self._refusals = 0

    @property
    def is_paused(self) -> bool:
        """Whether nobody can see the panel."""
        return self._owner.is_paused

    def _check_messages(self) -> list[str]:
        failed = self.failed_checks.values()
        return [message for message, field in failed if field is None or not self._is_field_hidden(field)]

    def set_notice(self, message: str, file: str = "") -> None:
        """Replaces the notice. An empty message removes it."""
        self._notice = message
        if file:
            file_watcher.watch(self, [_WatchedFile(Path(file))])
        else:
            file_watcher.unwatch(self)
        self.redraw()

    def report_failure(self, message: str, file: str) -> None:
        """Shows why an action failed. If a failed check says so already, that is announced again."""
        self._refusals += 1
        if message in self._check_messages():
            self.redraw()
        else:
            self.set_notice(message, file)

    def on_files_changed(self) -> None:
        """Removes the notice, whose file has been changed or deleted."""
        self.set_notice("")

    def redraw(self) -> None:
        """Shows each message once."""
        messages = [message for message in dict.fromkeys([self._notice, *self._check_messages()]) if message]
        # The count makes a repeated error a new element, which is scrolled into view and read aloud again.
        alert = tag("div", join(messages, separator="\n"), role="alert", data_count=self._refusals)
        self._draw(alert if messages else Html())
