"""What all panels share: one place that catches errors, a guard against double clicks, and background work."""

from __future__ import annotations

import asyncio
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import ipywidgets as w

from ..draw.pieces import DIFFERS, span, text
from ..engine.errors import DynastyError
from ..text import explain, language, say

Action = Callable[[], object]
Outcome = TypeVar("Outcome")
QUIET_SECONDS = 0.3  # after a move: the second click of a double click would land on the next turn's button
HIDDEN = "dy-hidden"
logger = logging.getLogger("dynasty_nb")


@cache
def _stylesheet() -> str:
    return f"<style>{(Path(__file__).parent / 'panels.css').read_text(encoding='utf-8')}</style>"


def reveal(widget: w.DOMWidget, visible: object) -> None:
    (widget.remove_class if visible else widget.add_class)(HIDDEN)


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


class Panel:
    """Shows itself as a cell's last line. `widget` can be put into a layout of your own."""

    def __init__(self, lang: str | None, name: str) -> None:
        self._lang = language(lang)
        # JupyterLab may run clicks and cells in different threads.
        self._lock = threading.RLock()
        self._quiet_until, self._muted, self._closed = 0.0, False, False
        self._tasks: set[asyncio.Task[None]] = set()
        self._chores: deque[Action] = deque()
        self._slots: list[Slot] = []
        self._layout, self._button_style, self._html_style = w.Layout(), w.ButtonStyle(), w.HTML.style.klass()
        self._alert = self._html("", "dy-alert", HIDDEN)
        self._body = self._box([], "dy-column")
        self.widget = self._box([self._html(_stylesheet(), HIDDEN), self._alert, self._body], "dy", f"dy-{name}")

    def _say(self, key: str, **values: object) -> str:
        return say(f"ui.{key}", self._lang, **values)

    def _html(self, value: str = "", *classes: str) -> w.HTML:
        return w.HTML(value, layout=self._layout, style=self._html_style, _dom_classes=classes)

    def _box(self, children: Iterable[w.Widget], *classes: str) -> w.Box:
        return w.Box(tuple(children), layout=self._layout, _dom_classes=classes)

    def _row(self, *children: w.Widget) -> w.Box:
        return self._box(children, "dy-row")

    def _label(self, key: str) -> w.HTML:
        return self._html(text(self._say(key)), "dy-label")

    def _button(self, key: str, action: Action, *classes: str, once: bool = False) -> w.Button:
        """A button labelled `ui.<key>`, with the class `dy-<key>`. `once` guards it against double clicks."""
        names = ("dy-button", f"dy-{key}", *classes)
        button = w.Button(description=self._say(key), layout=self._layout, style=self._button_style, _dom_classes=names)
        button.on_click(lambda _: self._clicked(action, once))
        return button

    def _watch(self, widget: w.ValueWidget, action: Action, *classes: str) -> Any:
        def changed(_: object) -> None:
            if not self._muted:
                self._clicked(action, once=False)

        widget.observe(changed, "value")
        return classed(widget, *classes)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Sets widgets' values without running what watches them."""
        muted, self._muted = self._muted, True
        try:
            yield
        finally:
            self._muted = muted

    def _clicked(self, action: Action, once: bool) -> None:
        with self._lock:
            if once and time.monotonic() < self._quiet_until:
                return
            self._warn("")
            self._guarded(action)
            if once:
                self._hush()

    def _hush(self) -> None:
        self._quiet_until = time.monotonic() + QUIET_SECONDS

    def _guarded(self, action: Action) -> None:
        with self._lock:
            try:
                if not self._closed:
                    action()
            except Exception as failure:
                self._report(failure)

    def _report(self, failure: BaseException) -> None:
        if isinstance(failure, DynastyError):
            self._warn(explain(failure, self._lang))
        else:
            logger.error("A panel's callback failed", exc_info=failure)
            self._warn(self._say("unexpected", reason=f"{type(failure).__name__}: {failure}"))

    def _warn(self, message: str) -> None:
        self._alert.value = f'<div role="alert">{text(message)}</div>' if message else ""
        reveal(self._alert, message)

    def _background(
        self, work: Callable[[], Outcome], then: Callable[[Outcome], object], always: Action = bool, pause: float = 0
    ) -> None:
        """Runs `work` off the event loop, then `always` and `then`, no sooner than `pause` seconds from now."""

        def finish(outcome: Callable[[], Outcome]) -> None:
            always()
            then(outcome())

        async def run() -> None:
            job = asyncio.ensure_future(asyncio.to_thread(work))
            await asyncio.gather(job, asyncio.sleep(pause), return_exceptions=True)
            self._guarded(lambda: finish(job.result))

        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            # Outside a kernel the work is done at once; in a queue, as one bot's move starts the next.
            self._chores.append(lambda: finish(work))
            first = len(self._chores) == 1
            while first and self._chores:
                self._guarded(self._chores[0])
                self._chores.popleft()
        else:
            task = loop.create_task(run())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _shown_again(self) -> None:
        """Catches up with the files that other panels may have written meanwhile."""

    def _picture(self) -> str:
        """What stands for the panel where widgets do not run."""
        return ""

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        note = span(text(self._say("still")), DIFFERS)
        still = f'<div class="tex2jax_ignore mathjax_ignore"><p>{note}</p>{self._picture()}</div>'
        return dict(self.widget._repr_mimebundle_()) | {"text/html": still, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        """Stops the panel and frees its widgets."""
        with self._lock:
            self._closed = True
            for slot in self._slots:
                slot.clear()
            _close(self.widget)


class Slot:
    """A place in a panel for another panel."""

    def __init__(self, owner: Panel) -> None:
        self.box = owner._box([], "dy-column")
        self.panel: Panel | None = None
        owner._slots.append(self)

    def put(self, panel: Panel) -> None:
        self.clear()
        self.panel, self.box.children = panel, (panel.widget,)
        panel._hush()  # it appears under the pointer, perhaps between the two halves of a double click

    def clear(self) -> None:
        panel, self.panel, self.box.children = self.panel, None, ()
        if panel is not None:
            panel.close()


class Detour(Slot):
    """A slot that takes the place of `home` until the user goes back."""

    def __init__(self, owner: Panel, home: w.Widget) -> None:
        super().__init__(owner)
        self._home = home
        self._away = owner._box(
            [owner._row(owner._button("back", self.clear, once=True)), self.box], "dy-column", HIDDEN
        )
        self.widget = owner._box([home, self._away], "dy-column")

    def put(self, panel: Panel) -> None:
        super().put(panel)
        reveal(self._home, False)
        reveal(self._away, True)

    def clear(self) -> None:
        super().clear()
        reveal(self._home, True)
        reveal(self._away, False)
