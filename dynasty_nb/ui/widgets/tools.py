"""`PanelTools`, which makes a panel's widgets and runs its callbacks, and a few functions on widgets.

- Every callback runs in `run_guarded`, which catches its error and shows it in the panel. Tests fail on any error that
  is not a `DynastyError`. alerts.py says how long an error stays.
- JupyterLab may run clicks and cells in different threads, so all panels share one lock, `file_watcher.lock`.
- Buttons that act on a single click, such as "show my cards", are ignored for `DEBOUNCE_SECONDS` after a move.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import TypeVar
from weakref import WeakSet

import ipywidgets as w
from traitlets import TraitError, observe, validate

from ...engine import DynastyError
from ...engine.hooks.step_limit import limit_rule_steps
from ...match.jobs import Callback, JobRunner, running_loop
from ...render.html import Html, tag
from ...text import format_error, say
from ...workspace import file_watcher
from ...workspace.preferences import PreferenceValues
from .alerts import Alerts, FailedCheck
from .browser_script import BrowserScript
from .context import Context
from .error_text import format_for_players, format_unexpected, redact_for_room

DEBOUNCE_SECONDS = 0.5  # the longest double click, whose second half would land on the next turn's button
FILE_POLL_SECONDS = 1.0  # between checks for files that another kernel or program has changed
HIDDEN = "dy-hidden"
ASSET = "dy-asset"  # a stylesheet or a script: it is not displayed, but unlike a hidden widget it reaches every page
_EMPTY = "dy-empty"
_FOCUS_PREFIX = "dy-focus-"
_focus_requests = count()
logger = logging.getLogger("dynasty_nb")
T = TypeVar("T")
_polling_loops: WeakSet[asyncio.AbstractEventLoop] = WeakSet()


class _EscapingHtml(w.HTML):  # type: ignore[misc]
    """Escapes any plain `str` that is assigned to its `value`. While that is empty, it takes no room."""

    @observe("value")
    def _mark_if_empty(self, _: object = None) -> None:
        (self.remove_class if self.value else self.add_class)(_EMPTY)

    @validate("value")
    def _escape(self, proposal: dict[str, str]) -> Html:
        return Html.escape(proposal["value"])


@cache
def _without_comm(kind: type) -> type:
    """A subclass that opens no channel to a notebook, which is half the cost of making a widget and of changing one."""
    return type(kind.__name__, (kind,), {"open": lambda self: None})


@cache
def _stylesheet() -> Html:
    """Every panel's styles, the shared ones first."""
    sheets = sorted((Path(__file__).parent / "static").glob("*.css"), key=lambda path: (path.stem != "base", path.stem))
    return tag("style", Html("".join(sheet.read_text(encoding="utf-8") for sheet in sheets)))


def set_visible(widget: w.DOMWidget, visible: object) -> None:
    """Shows the widget if `visible` is true, and hides it otherwise."""
    (widget.remove_class if visible else widget.add_class)(HIDDEN)


def is_hidden(widget: w.DOMWidget) -> bool:
    """Whether the widget itself has been hidden, regardless of its parents."""
    return HIDDEN in widget._dom_classes


def _is_hidden_within(root: w.Widget, widget: w.Widget) -> bool:
    """Whether the widget, or a box between it and `root`, has been hidden."""
    parts = [(root, False)]
    for part, is_in_hidden_box in parts:
        hidden = is_in_hidden_box or is_hidden(part)
        if part is widget:
            return hidden
        parts += [(child, hidden) for child in getattr(part, "children", ())]
    return False


def add_classes(widget: w.DOMWidget, *classes: str) -> w.DOMWidget:
    """Adds CSS classes to the widget, and returns it."""
    for name in classes:
        widget.add_class(name)
    return widget


def set_flags(widget: w.DOMWidget, **flags: object) -> None:
    """Adds or removes a class for each flag: `set_flags(board, menu_open=True)` adds "dy-menu-open"."""
    for name, is_set in flags.items():
        (widget.add_class if is_set else widget.remove_class)(f"dy-{name.replace('_', '-')}")


def request_focus(field: w.DOMWidget) -> None:
    """Moves the cursor into a field once it is on the screen. ipywidgets' `focus` is lost if it is not there yet."""
    classes = [name for name in field._dom_classes if not name.startswith(_FOCUS_PREFIX)]
    field._dom_classes = (*classes, f"{_FOCUS_PREFIX}{next(_focus_requests)}")  # panel.js acts on each new number


def expire_pending_clicks(*widgets: w.DOMWidget) -> None:
    """Makes `ui.remote` ignore clicks inside these widgets from a page that has not yet drawn their next update."""
    for widget in widgets:
        widget.click_scope = object()


def _close_recursively(widget: w.Widget) -> None:
    """Closes a widget with its children, layout and style, which `close` alone leaves open."""
    for part in (*getattr(widget, "children", ()), getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            _close_recursively(part)
    widget.close()


@contextmanager
def batch_updates(widget: w.Widget) -> Iterator[None]:
    """Sends all changes to a widget and its children at the end of the block, so the browser redraws once."""
    with ExitStack() as held:
        parts = [widget]
        for part in parts:
            parts += getattr(part, "children", ())
            if not isinstance(part, w.Dropdown):  # see `set_options`
                held.enter_context(part.hold_sync())
        yield


def _poll_files(loop: asyncio.AbstractEventLoop) -> None:
    if file_watcher.has_listeners():
        loop.call_later(FILE_POLL_SECONDS, _poll_files, loop)
        file_watcher.notify_listeners()
    else:
        _polling_loops.discard(loop)


def _start_polling() -> None:
    if (loop := running_loop()) and loop not in _polling_loops:
        _polling_loops.add(loop)
        loop.call_later(FILE_POLL_SECONDS, _poll_files, loop)


class PanelTools:
    """Makes one panel's widgets and runs their callbacks. `root` is the outermost widget; content goes in `body`."""

    def __init__(self, context: Context, name: str) -> None:
        self.context = context
        self.workspace = context.workspace
        self.background = JobRunner(self.run_guarded, context.loop)
        self.closed = False
        self.parent: PanelTools | None = None  # of the panel that this one is inside
        self.is_shown = True  # False while its tab is not the open one, or its page is not connected
        self.on_close: list[Callback] = []
        self.on_debounce: list[Callback] = []  # passes it on to the panels inside this one
        self._debounce_until = 0.0
        self._is_muted = False
        self._refresh: Callback = bool
        self._shared_widgets: dict[type[w.Widget], w.Widget] = {}
        self._alert = self.html("", "dy-alert", HIDDEN)
        self.body = self.box([], "dy-column")
        self.root = self.box([self._alert, self.body], "dy-panel", f"dy-{name}")
        self._alerts = Alerts(self, self._draw_alert, partial(_is_hidden_within, self.root))
        self._disconnected_notice: w.HTML | None = None

    @property
    def lang(self) -> str:
        """The panel's language."""
        return self.context.lang

    @property
    def is_paused(self) -> bool:
        """Whether nobody can see the panel. Changes to its files then wait until it is shown again."""
        return not self.is_shown or (self.parent is not None and self.parent.is_paused)

    def make_standalone(self, disconnected_message: str) -> None:
        """Adds what only the outermost panel needs: the stylesheet, the script and the notice of a lost kernel."""
        if self._disconnected_notice is None:
            self._disconnected_notice = self.html("", "dy-lost")
            assets = self.box([self.html(_stylesheet()), self.make(BrowserScript)], ASSET)
            live_region = self.html(tag("div", role="log", aria_live="polite"), "dy-live", "dy-spoken")
            self.root.children = (assets, self._disconnected_notice, *self.root.children, live_region)
            self.root.add_class("dy")
            self.root.panel_tools = self  # ipywidgets keeps an open widget, but `file_watcher` keeps no listener
        self._disconnected_notice.value = tag("div", self.say(disconnected_message), role="alert")

    def read_preferences(self) -> PreferenceValues:
        """Returns the user's preferences. If their file cannot be read, shows a warning and returns the defaults."""
        try:
            return self.workspace.preferences.read()
        except DynastyError as failure:
            self.root.children += (self.html(format_error(failure, self.lang), "dy-warning"),)
            return PreferenceValues()

    def say(self, key: str, **values: object) -> str:
        """Returns a message in the panel's language. A key with no section means `ui.<key>`."""
        return say(key if "." in key else f"ui.{key}", self.lang, **values)

    def make(self, kind: type[w.DOMWidget], *classes: str, **traits: object) -> w.DOMWidget:
        """Makes a widget. It shares its layout and style, each of which takes as long to make as the widget itself."""
        shared = {name: self._shared(getattr(kind, name).klass) for name in ("layout", "style") if hasattr(kind, name)}
        return self._class_to_make(kind)(**{"_dom_classes": classes, **shared, **traits})

    def _shared(self, kind: type[w.Widget]) -> w.Widget:
        if kind not in self._shared_widgets:
            self._shared_widgets[kind] = self._class_to_make(kind)()
        return self._shared_widgets[kind]

    def _class_to_make(self, kind: type) -> type:
        return kind if self.context.in_notebook else _without_comm(kind)

    def html(self, value: str = "", *classes: str) -> w.HTML:
        """A widget that shows a plain `str` as text, and an `Html` as markup."""
        classes = classes if value else (*classes, _EMPTY)
        return self.make(_EscapingHtml, *classes, value=value)

    def box(self, children: Iterable[w.Widget], *classes: str) -> w.Box:
        """Makes a container with these CSS classes."""
        return self.make(w.Box, *classes, children=tuple(children))

    def row(self, *children: w.Widget) -> w.Box:
        """Makes a horizontal container."""
        return self.box(children, "dy-row")

    def label(self, key: str) -> w.HTML:
        """Makes a field's label from a message key."""
        return self.html(self.say(key), "dy-label")

    def heading(self, key: str) -> w.HTML:
        """Makes the heading of a part of the panel from a message key."""
        return self.html(tag("h2", self.say(key)), "dy-section-heading")

    def button(self, key: str, action: Callback, *classes: str, once: bool = False) -> w.Button:
        """A button labelled `ui.<key>`, with the class `dy-<key>`. `once` guards it against double clicks."""
        names = ("dy-button", f"dy-{key}", *classes)
        button = self.make(w.Button, *names, description=self.say(key))
        button.on_click(lambda _: self.handle_click(action, once))
        return button

    def on_value_change(self, widget: w.ValueWidget, action: Callback, *classes: str) -> w.DOMWidget:
        """Runs `action` whenever the input's value changes, unless `muted`. Returns the input."""

        def changed(_: object) -> None:
            with file_watcher.lock:
                if not self._is_muted:
                    self.handle_click(action, once=False)

        widget.observe(changed, "value")
        return add_classes(widget, *classes)

    def bind(
        self, widget: w.ValueWidget, model: object, name: str, *classes: str, on_change: Callback | None = None
    ) -> w.DOMWidget:
        """Sets an input from a model's field or a dict's key, and writes each later change back. Returns the input.

        If a dropdown lacks the value, it is added as an option. If a dict lacks the key, it takes the input's value.
        """
        fields = model if isinstance(model, dict) else vars(model)
        value = fields.setdefault(name, widget.value) if fields is model else fields[name]
        try:
            widget.value = value
        except TraitError:
            widget.options = [*widget.options, (str(value), value)]
            widget.value = value
        widget.observe(lambda change: fields.update({name: change.new}), "value")
        return self.on_value_change(widget, on_change, *classes) if on_change else add_classes(widget, *classes)

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Within this block, setting an input's value does not run its `on_value_change` action."""
        muted = self._is_muted
        self._is_muted = True
        try:
            yield
        finally:
            self._is_muted = muted

    def set_options(self, widget: w.ValueWidget, options: Sequence[tuple[str, object]], value: object = ...) -> None:
        """Replaces a list's options, muted. Selects `value` (by default the current one), or else the first option."""
        wanted = widget.value if value is ... else value
        values = [option[1] for option in options]
        with self.muted():
            if list(widget.options) != list(options):
                widget.index = None  # the browser clears its selection, so the index must be sent again
                widget.options = options
            widget.index = values.index(wanted) if wanted in values else 0 if values else None

    def handle_click(self, action: Callback, once: bool) -> None:
        """Runs a user's action, and updates panels whose files it changed. `once` guards against double clicks."""
        with file_watcher.lock:
            if once and time.monotonic() < self._debounce_until:
                return
            self._dismiss_notices()
            failed_before = list(self._alerts.failed_checks)
            self.run_guarded(action)
            self._check_again(failed_before)
            file_watcher.notify_listeners()
            if once:
                self.debounce()

    def debounce(self) -> None:
        """Ignores clicks on `once` buttons for the next `DEBOUNCE_SECONDS`."""
        self._debounce_until = time.monotonic() + DEBOUNCE_SECONDS
        for callback in self.on_debounce:
            callback()

    def run_guarded(self, action: Callback) -> None:
        """Runs the action, and shows in the panel any error, or any warning about a user's rule."""
        with file_watcher.lock, limit_rule_steps() as rule_warnings:
            try:
                if not self.closed:
                    action()
                if rule_warnings and not self.closed:
                    self.show_alert(format_error(rule_warnings[0], self.lang))
            except DynastyError as failure:
                message = format_for_players(redact_for_room(failure, self.context), self.workspace, self.lang)
                self._alerts.report_failure(message, failure.source)
                _start_polling()
            except Exception as failure:
                logger.error("A panel's callback failed", exc_info=failure)
                self.show_alert(format_unexpected(failure, self.context))

    def show_alert(self, message: str) -> None:
        """Shows a message at the top of the panel until the next click. An empty one removes it."""
        self._alerts.set_notice(message)

    def _draw_alert(self, alert: Html) -> None:
        if not self.closed:
            self._alert.value = alert
            set_visible(self._alert, alert)

    def _dismiss_notices(self) -> None:
        self.show_alert("")
        if self.parent is not None:
            self.parent._dismiss_notices()

    def keep_checking(self, check: Callable[[], T], field: w.Widget | None = None) -> T:
        """Returns what `check` does. If it raises, the error is also shown for as long as `check` goes on failing.

        It is tried again after each click and change of files, so it must be safe to repeat. Its error is not shown
        while `field` is hidden.
        """
        self._alerts.failed_checks.pop(check, None)
        try:
            return check()
        except DynastyError as failure:
            message = format_for_players(failure, self.workspace, self.lang)
            self._alerts.failed_checks[check] = FailedCheck(message, field)
            raise
        finally:
            self._alerts.redraw()

    def _run_check(self, check: Callback, field: w.Widget | None = None) -> None:
        with suppress(DynastyError):
            self.keep_checking(check, field)

    def _check_again(self, checks: Iterable[Callback]) -> None:
        for check in checks:
            if failed := self._alerts.failed_checks.get(check):
                self.run_guarded(partial(self._run_check, check, failed.field))

    def watch_files(self, refresh: Callback, *sources: file_watcher.Watchable) -> None:
        """Calls `refresh` now, and again whenever one of the sources has changed. See `keep_checking` for its error."""
        self._alerts.failed_checks.pop(self._refresh, None)
        self._refresh = refresh
        file_watcher.watch(self, sources)
        self.on_files_changed()
        _start_polling()

    def on_files_changed(self) -> None:
        """Runs the callback that was given to `watch_files`, and the checks that have failed."""
        self.run_guarded(partial(self._run_check, self._refresh))
        self._check_again([check for check in self._alerts.failed_checks if check != self._refresh])

    def close(self) -> None:
        """Stops background jobs, runs the `on_close` callbacks, and frees the widgets."""
        with file_watcher.lock:
            self.closed = True
            file_watcher.unwatch(self)
            file_watcher.unwatch(self._alerts)
            self.background.stop()
            while self.on_close:
                self.on_close.pop()()
            _close_recursively(self.root)
