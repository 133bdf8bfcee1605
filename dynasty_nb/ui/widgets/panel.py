"""The base class of all panels, and slots that hold one panel inside another.

A panel is displayed as both a widget and a static picture. Our JupyterLab extension shows the widget while the kernel
has it, and otherwise the picture with a Start button. With no extension, the picture says how to run its cell.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic

import ipywidgets as w

from ...engine import error
from ...engine.hooks.step_limit import limit_rule_steps
from ...render.html import Html, join, tag
from ...render.html_fragments import cell_output_html, command_button, muted_html
from . import cell_lifecycle
from .context import Context
from .model import ModelT, Subpage
from .tools import HIDDEN, PanelTools, set_visible

WIDGET_VIEW_MIME = "application/vnd.jupyter.widget-view+json"
PANEL_MIME = "application/vnd.dynasty.panel+json"  # has no data, and selects the extension's renderer


class Panel:
    """An interactive display, which appears when it is the last line of a cell.

    A panel is built from a context and a model. The model keeps what the user has entered, so changing the language
    just builds a new panel on the same model. `tools` makes the widgets. `disconnected_message` is the key of the
    message that is shown when the kernel is gone.
    """

    disconnected_message = "lost_in_notebook"

    def __init__(self, context: Context, name: str) -> None:
        self.tools = PanelTools(context, name)
        if context.in_notebook:
            cell_lifecycle.record_created(self.tools)

    @property
    def widget(self) -> w.Box:
        """The panel as an ipywidget, to put into a layout of your own."""
        self.tools.make_standalone(self.disconnected_message)
        return self.tools.root

    def on_shown(self) -> None:
        """Called when the panel's tab is opened. Override it for work that is too slow to do on each file change."""

    def show_part(self, part: str) -> None:
        """Shows the part that a link names, such as a lesson. An unknown name is ignored."""

    def static_html(self) -> Html:
        """Returns the picture that is shown where widgets do not run, such as in a stored notebook."""
        return Html()

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        if self.tools.closed:
            raise error("panel_closed")
        cell_lifecycle.record_shown(self.tools)
        with limit_rule_steps():
            picture = cell_output_html(self._run_note(), self.static_html())
        return {**self.widget._repr_mimebundle_(), PANEL_MIME: {}, "text/html": picture, "text/plain": repr(self)}

    def _run_note(self) -> Html:
        """The extension's stylesheet shows the button in place of the instructions."""
        say = self.tools.say
        button = join(command_button(say("run_cell"), "notebook:run-cell"), " ", muted_html(say("still")))
        return tag(
            "p",
            tag("span", button, class_="dy-run-button", style="display:none"),
            tag("i", say("run_by_hand"), class_="dy-run-by-hand"),
            class_="dy-run-note",
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        """Stops the panel and frees its widgets."""
        self.tools.close()


class PanelSlot:
    """Holds one panel inside another, and closes it when it is replaced or its parent closes."""

    def __init__(self, tools: PanelTools) -> None:
        self.container = tools.box([], "dy-column")
        self.panel: Panel | None = None
        self._tools = tools
        tools.on_close.append(self.clear)
        tools.on_debounce.append(self._debounce)

    def _debounce(self) -> None:
        if self.panel is not None:
            self.panel.tools.debounce()

    def put(self, panel: Panel, debounce: bool = True) -> None:
        """Shows this panel, and closes the previous one."""
        self.clear()
        self.panel = panel
        panel.tools.parent = self._tools
        self.container.children = (panel.tools.root,)
        if debounce:  # it appears under the pointer, perhaps between the two halves of a double click
            panel.tools.debounce()

    def notify_shown(self) -> None:
        """Calls `on_shown` of the panel in the slot."""
        if self.panel is not None:
            self.panel.tools.run_guarded(self.panel.on_shown)

    def clear(self) -> None:
        """Removes and closes the panel in the slot."""
        panel = self.panel
        self.panel = None
        self.container.children = ()
        if panel is not None:
            panel.close()


class SubpageSlot(PanelSlot, Generic[ModelT]):
    """A slot whose panel takes the place of `home` until the user goes back."""

    def __init__(
        self,
        tools: PanelTools,
        home: w.Widget,
        state: Subpage[ModelT],
        build: Callable[[ModelT], Panel],
        back_button: bool = True,
    ) -> None:
        """`build` makes the panel for a model. If `state` has a model already, its panel is shown at once."""
        super().__init__(tools)
        self._home = home
        self._state = state
        self._build = build
        back = [tools.row(tools.button("back", self.go_back, once=True))] if back_button else []
        self._subpage = tools.box([*back, self.container], "dy-column", HIDDEN)
        self.widget = tools.box([home, self._subpage], "dy-column")
        if (model := state.model) is not None:
            tools.run_guarded(lambda: self.open(model))

    def open(self, model: ModelT) -> None:
        """Shows a panel for this model, and hides `home`."""
        self.put(self._build(model))
        self._state.model = model
        set_visible(self._home, False)
        set_visible(self._subpage, True)

    def go_back(self) -> None:
        """Closes the panel, and shows `home` again."""
        self.clear()
        self._state.model = None
        self._tools.debounce()
        set_visible(self._home, True)
        set_visible(self._subpage, False)
