"""A panel as users hold it, and the places in one panel for another."""

from __future__ import annotations

import os
from typing import Any, Self

import ipywidgets as w

from ...engine.errors import error
from ...engine.hooks.step_limit import limit_rule_steps
from ...render.fragments import command_button, muted_html
from . import cell_lifecycle
from .tools import HIDDEN, PanelTools, set_visible

WIDGET_VIEW_MIME = "application/vnd.jupyter.widget-view+json"
PROCESS_ID_KEY = "dynasty_process"  # in a widget view, for the server to tell whether its kernel still runs


class Panel:
    """Shows itself as a cell's last line."""

    _DISCONNECTED_MESSAGE = "lost_in_notebook"

    def __init__(self, lang: str | None, name: str) -> None:
        self._tools = PanelTools(lang, name)
        cell_lifecycle.record_created(self._tools)

    @property
    def widget(self) -> w.Box:
        """The panel as an ipywidget, to put into a layout of your own."""
        self._tools.make_standalone(self._DISCONNECTED_MESSAGE)
        return self._tools.root

    def _go_on_from(self, earlier: Self) -> None:
        """Takes over what the user has entered in the same panel in another language."""

    def _shown_again(self) -> None:
        """Its tab has been opened. This is the place for what is too slow to do for each change of a file."""

    def _turn_to(self, part: str) -> None:
        """Shows the part that a link names, such as a lesson. A link to no part of it just opens the panel."""

    def _picture(self) -> str:
        """What stands for the panel where widgets do not run."""
        return ""

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        if self._tools.closed:
            raise error("panel_closed")
        cell_lifecycle.record_shown(self._tools)
        note = (
            f"{command_button(self._tools.say('run_cell'), 'notebook:run-cell')} {muted_html(self._tools.say('still'))}"
        )
        with limit_rule_steps():
            still = f'<div class="tex2jax_ignore mathjax_ignore"><p>{note}</p>{self._picture()}</div>'
        bundle = dict(self.widget._repr_mimebundle_())
        bundle[WIDGET_VIEW_MIME] |= {PROCESS_ID_KEY: os.getpid()}
        return bundle | {"text/html": still, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        """Stops the panel and frees its widgets."""
        self._tools.close()


class PanelSlot:
    """A place in a panel for another panel."""

    def __init__(self, tools: PanelTools) -> None:
        self.container = tools.box([], "dy-column")
        self.panel: Panel | None = None
        tools.on_close.append(self.clear)

    def put(self, panel: Panel) -> None:
        self.clear()
        self.panel = panel
        self.container.children = (panel._tools.root,)
        panel._tools.debounce()  # it appears under the pointer, perhaps between the two halves of a double click

    def notify_shown(self) -> None:
        if self.panel is not None:
            self.panel._tools.run_guarded(self.panel._shown_again)

    def clear(self) -> None:
        panel = self.panel
        self.panel = None
        self.container.children = ()
        if panel is not None:
            panel.close()


class SubpageSlot(PanelSlot):
    """A slot that takes the place of `home` until the user goes back."""

    def __init__(self, tools: PanelTools, home: w.Widget, keeps_panel: bool = False) -> None:
        """If it `keeps_panel`, going back only hides the panel, and `show_subpage` shows it again."""
        super().__init__(tools)
        self._tools = tools
        self.main_widget = home
        self._back_row = tools.row(tools.button("back", self._show_main if keeps_panel else self.clear, once=True))
        self._subpage = tools.box([self._back_row, self.container], "dy-column", HIDDEN)
        self.widget = tools.box([home, self._subpage], "dy-column")

    def put(self, panel: Panel, has_way_back: bool = False) -> None:
        super().put(panel)
        set_visible(self._back_row, not has_way_back)
        self.show_subpage()

    def show_subpage(self) -> None:
        set_visible(self.main_widget, False)
        set_visible(self._subpage, True)

    def _show_main(self) -> None:
        self._tools.debounce()
        set_visible(self.main_widget, True)
        set_visible(self._subpage, False)

    def clear(self) -> None:
        super().clear()
        self._show_main()
