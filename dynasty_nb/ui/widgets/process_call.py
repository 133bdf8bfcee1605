"""A long call in another process, and the bar that shows its progress."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Generic, TypeVar

import ipywidgets as w

from ...bots.incremental import Computation
from ...match.jobs import run_in_thread
from ...render.html import tag
from .tools import HIDDEN, PanelTools, set_visible

if TYPE_CHECKING:
    from ...workers import BackgroundProcess
    from ...workers.jobs import ProgressCallback

ResultT = TypeVar("ResultT")
POLL_SECONDS = 0.1


class ProcessCall(Generic[ResultT]):
    """Calls `function(progress)` in the `process`. It holds no widgets, so a model can keep it for the next panel."""

    def __init__(self, process: BackgroundProcess, function: Callable[[ProgressCallback], ResultT], lang: str) -> None:
        def work() -> ResultT | None:
            try:
                return process.call(function, self._on_progress, lang)
            except KeyboardInterrupt:
                return None

        self.should_stop = False  # if it is set, the function gets a KeyboardInterrupt when it next reports progress
        self.was_interrupted = False
        self.has_reported = False  # any progress
        self._percent = 0
        self._steps = run_in_thread(work)
        self._outcome: Future[ResultT | None] = Future()

    def _on_progress(self, done: int, total: int) -> None:
        self._percent = 100 * done // total
        self.has_reported = True
        if self.should_stop:
            self.was_interrupted = True
            raise KeyboardInterrupt

    def wait(self, on_percent: Callable[[int], object]) -> Computation[ResultT | None]:
        """The result, or None if the function did not catch the interrupt. Cancelling this leaves the call running."""
        while not self._outcome.done():
            try:
                next(self._steps)
            except StopIteration as done:
                self._outcome.set_result(done.value)
            except Exception as failure:
                self._outcome.set_exception(failure)
            else:
                on_percent(self._percent)
                yield POLL_SECONDS
        return self._outcome.result()


class ProgressBar:
    """Says what is being done and how far it has got. When it goes, panel.js scrolls to the `dy-late-result`."""

    def __init__(self, tools: PanelTools, *buttons: w.Button) -> None:
        self._text = tools.html()
        self._bar = tools.make(w.IntProgress, "dy-progress-bar")
        self.widget = tools.box([tools.box([self._text, self._bar], "dy-column"), *buttons], "dy-running", HIDDEN)

    def show(self, text: str) -> None:
        """Shows the bar under this text."""
        self._text.value = tag("div", text, role="status")
        self._bar.tooltip = text
        set_visible(self.widget, True)

    def set_percent(self, percent: int) -> None:
        """Fills the bar this far."""
        self._bar.value = percent

    def hide(self) -> None:
        """Hides and empties the bar."""
        set_visible(self.widget, False)
        self.set_percent(0)
