"""A panel's tools: widgets in its language, one place that catches errors, and a guard against double clicks."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

import ipywidgets as w

from ...engine.errors import DynastyError, Problem
from ...engine.hooks.step_limit import watching
from ...files.website import website
from ...match.jobs import Action, Background, running_loop
from ...render.fragments import text
from ...text import catalogue, explain, language, say
from ...workspace import Workspace, file_watcher
from ...workspace.preferences import Preferred
from .browser_script import Script

QUIET_SECONDS = 0.5  # the longest double click, whose second half would land on the next turn's button
LOOK_SECONDS = 1.0  # between looks for files that another kernel or program has changed
HIDDEN = "dy-hidden"
logger = logging.getLogger("dynasty_nb")
_loops_looking: WeakSet[asyncio.AbstractEventLoop] = WeakSet()


@cache
def _stylesheet() -> str:
    sheets = (Path(__file__).parent / "static" / name for name in ("panels.css", "board.css", "lessons.css"))
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"


def reveal(widget: w.DOMWidget, visible: object) -> None:
    (widget.remove_class if visible else widget.add_class)(HIDDEN)


def is_hidden(widget: w.DOMWidget) -> bool:
    return HIDDEN in widget._dom_classes


def classed(widget: w.DOMWidget, *classes: str) -> Any:
    for name in classes:
        widget.add_class(name)
    return widget


def _close(widget: w.Widget) -> None:
    """`close` alone leaves a widget's children, layout and style behind."""
    for part in (*getattr(widget, "children", ()), getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            _close(part)
    widget.close()


@contextmanager
def sent_together(widget: w.Widget) -> Iterator[None]:
    """Holds back the changes within a widget, or the browser would draw it several times while they trickle in."""
    with ExitStack() as held:
        parts = [widget]
        for part in parts:
            parts += getattr(part, "children", ())
            if not isinstance(part, w.Dropdown):  # see `set_options`
                held.enter_context(part.hold_sync())
        yield


def _for_players(failure: DynastyError, workspace: Workspace) -> DynastyError:
    """Errors that a form can cause have a wording with no code in it, whose id ends in `_on_screen` or `_on_site`."""
    endings = ("_on_site", "_on_screen") if website() else ("_on_screen",)

    def reworded(found: Problem) -> Problem:
        ids = (found.id + ending for ending in endings)
        return next((Problem(id, found.args) for id in ids if id in catalogue("error")), found)

    problems = [reworded(found) for found in failure.problems]
    source = failure.source
    if website():  # whose user sees no folders, and knows a saved game by its players
        source = "" if Path(source).parent == workspace.autosaves.folder else Path(source).name
    return DynastyError(*problems, source=source)


def _keep_looking(loop: asyncio.AbstractEventLoop) -> None:
    if file_watcher.anyone_follows():
        _loops_looking.add(loop)
        loop.call_later(LOOK_SECONDS, _keep_looking, loop)
        file_watcher.announce()
    else:
        _loops_looking.discard(loop)


class Kit:
    """One panel's. `frame` is its outermost widget, and what it shows goes into `body`."""

    def __init__(self, lang: str | None, name: str) -> None:
        self.lang = language(lang)
        self.workspace = Workspace.here()
        self.background = Background(self.guarded)
        self.closed = False
        self.on_close: list[Action] = []
        self._quiet_until, self._muted = 0.0, False
        self._catch_up: Action = bool
        self._file_warning: str | None = None
        self.layout, self.button_style, self._html_style = w.Layout(), w.ButtonStyle(), w.HTML.style.klass()
        self._alert = self.html("", "dy-alert", HIDDEN)
        self.body = self.box([], "dy-column")
        self.frame = self.box([self._alert, self.body], "dy-panel", f"dy-{name}")
        self._lost: w.HTML | None = None

    def stand_alone(self, when_lost: str) -> None:
        """Gives the frame what a panel inside another has from that one: the look, the script, and its notice."""
        if self._lost is None:
            self._lost = self.html("", "dy-lost")
            backstage = self.box([self.html(_stylesheet()), Script(layout=self.layout)], HIDDEN)
            self.frame.children = (backstage, self._lost, *self.frame.children)
            self.frame.add_class("dy")
        self._lost.value = f'<div role="alert">{text(self.say(when_lost))}</div>'

    def preferred(self) -> Preferred:
        """If the record cannot be read, that is said, and nothing is preferred."""
        try:
            return self.workspace.preferences.read()
        except DynastyError as failure:
            self.frame.children += (self.html(text(explain(failure, self.lang)), "dy-warning"),)
            return Preferred()

    def say(self, key: str, **values: object) -> str:
        """The message `ui.<key>`, unless the key names its section."""
        return say(key if "." in key else f"ui.{key}", self.lang, **values)

    def saved(self, path: Path) -> str:
        """Says where a file has been written. A browser's folders mean nothing to its user."""
        return self.say("saved_in_browser", file=path.name) if website() else self.say("saved", path=path)

    def html(self, value: str = "", *classes: str) -> w.HTML:
        return w.HTML(value, layout=self.layout, style=self._html_style, _dom_classes=classes)

    def box(self, children: Iterable[w.Widget], *classes: str) -> w.Box:
        return w.Box(tuple(children), layout=self.layout, _dom_classes=classes)

    def row(self, *children: w.Widget) -> w.Box:
        return self.box(children, "dy-row")

    def label(self, key: str) -> w.HTML:
        return self.html(text(self.say(key)), "dy-label")

    def button(self, key: str, action: Action, *classes: str, once: bool = False) -> w.Button:
        """A button labelled `ui.<key>`, with the class `dy-<key>`. `once` guards it against double clicks."""
        names = ("dy-button", f"dy-{key}", *classes)
        button = w.Button(description=self.say(key), layout=self.layout, style=self.button_style, _dom_classes=names)
        button.on_click(lambda _: self.clicked(action, once))
        return button

    def watch(self, widget: w.ValueWidget, action: Action, *classes: str) -> Any:
        def changed(_: object) -> None:
            with file_watcher.lock:
                if not self._muted:
                    self.clicked(action, once=False)

        widget.observe(changed, "value")
        return classed(widget, *classes)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Sets widgets' values without running what watches them."""
        muted, self._muted = self._muted, True
        try:
            yield
        finally:
            self._muted = muted

    def set_options(self, widget: Any, options: list[tuple[str, Any]], value: Any = ...) -> None:
        """Changes a list's options quietly, and keeps its value (or sets `value`) if that is among them."""
        wanted, values = widget.value if value is ... else value, [option[1] for option in options]
        with self.quietly():
            if list(widget.options) != options:
                widget.index = None  # or the browser, which clears its list, is not told the index again
                widget.options = options
            widget.index = values.index(wanted) if wanted in values else 0 if values else None

    def clicked(self, action: Action, once: bool) -> None:
        with file_watcher.lock:
            if once and time.monotonic() < self._quiet_until:
                return
            self.warn("")
            self.guarded(action)
            file_watcher.announce()
            if once:
                self.hush()

    def hush(self) -> None:
        """Ignores guarded buttons for a moment."""
        self._quiet_until = time.monotonic() + QUIET_SECONDS

    def guarded(self, action: Action) -> None:
        """Runs the action, and shows in the panel any error, or any warning about a user's rule."""
        with file_watcher.lock, watching() as doubts:
            try:
                if not self.closed:
                    action()
                if doubts and not self.closed:
                    self.warn(explain(doubts[0], self.lang))
            except DynastyError as failure:
                self.warn(explain(_for_players(failure, self.workspace), self.lang))
            except Exception as failure:
                logger.error("A panel's callback failed", exc_info=failure)
                self.warn(
                    self.say(
                        "unexpected_on_site" if website() else "unexpected",
                        reason=f"{type(failure).__name__}: {failure}",
                    )
                )

    def warn(self, message: str) -> None:
        self._alert.value = f'<div role="alert">{text(message)}</div>' if message else ""
        reveal(self._alert, message)

    def follow(self, catch_up: Action, *sources: file_watcher.Source) -> None:
        """Calls `catch_up` now, and again whenever one of the sources has changed."""
        self._catch_up = catch_up
        file_watcher.follow(self, sources)
        self.files_changed()
        if (loop := running_loop()) and loop not in _loops_looking:
            _loops_looking.add(loop)
            loop.call_later(LOOK_SECONDS, _keep_looking, loop)

    def files_changed(self) -> None:
        if self._alert.value == self._file_warning:  # the file that it was about may have been mended
            self.warn("")
        before = self._alert.value
        self.guarded(self._catch_up)
        self._file_warning = None if self._alert.value == before else self._alert.value

    def close(self) -> None:
        with file_watcher.lock:
            self.closed = True
            file_watcher.forget(self)
            self.background.stop()
            while self.on_close:
                self.on_close.pop()()
            _close(self.frame)
