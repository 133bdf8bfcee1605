"""A panel as users hold it, and the places in one panel for another."""

from __future__ import annotations

import os
from typing import Any, Self

import ipywidgets as w

from ...engine.errors import error
from ...engine.hooks.step_limit import watching
from ...render.fragments import command_button, faint
from . import cell_lifecycle
from .tools import HIDDEN, Kit, reveal

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
MADE_BY = "dynasty_process"  # in a widget view, for the server to tell whether its kernel still runs


class Panel:
    """Shows itself as a cell's last line."""

    _WHEN_LOST = "lost_in_notebook"

    def __init__(self, lang: str | None, name: str) -> None:
        self._kit = Kit(lang, name)
        cell_lifecycle.note_made(self._kit)

    @property
    def widget(self) -> w.Box:
        """The panel as an ipywidget, to put into a layout of your own."""
        self._kit.stand_alone(self._WHEN_LOST)
        return self._kit.frame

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
        if self._kit.closed:
            raise error("panel_closed")
        cell_lifecycle.note_shown(self._kit)
        note = f"{command_button(self._kit.say('run_cell'), 'notebook:run-cell')} {faint(self._kit.say('still'))}"
        with watching():
            still = f'<div class="tex2jax_ignore mathjax_ignore"><p>{note}</p>{self._picture()}</div>'
        bundle = dict(self.widget._repr_mimebundle_())
        bundle[WIDGET_VIEW] |= {MADE_BY: os.getpid()}
        return bundle | {"text/html": still, "text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        """Stops the panel and frees its widgets."""
        self._kit.close()


class Slot:
    """A place in a panel for another panel."""

    def __init__(self, kit: Kit) -> None:
        self.box = kit.box([], "dy-column")
        self.panel: Panel | None = None
        kit.on_close.append(self.clear)

    def put(self, panel: Panel) -> None:
        self.clear()
        self.panel, self.box.children = panel, (panel._kit.frame,)
        panel._kit.hush()  # it appears under the pointer, perhaps between the two halves of a double click

    def shown_again(self) -> None:
        if self.panel is not None:
            self.panel._kit.guarded(self.panel._shown_again)

    def clear(self) -> None:
        panel, self.panel, self.box.children = self.panel, None, ()
        if panel is not None:
            panel.close()


class Detour(Slot):
    """A slot that takes the place of `home` until the user goes back."""

    def __init__(self, kit: Kit, home: w.Widget, keeps_panel: bool = False) -> None:
        """If it `keeps_panel`, going back only hides the panel, and `go_there` shows it again."""
        super().__init__(kit)
        self._kit, self.home = kit, home
        self._way_back = kit.row(kit.button("back", self._go_home if keeps_panel else self.clear, once=True))
        self._away = kit.box([self._way_back, self.box], "dy-column", HIDDEN)
        self.widget = kit.box([home, self._away], "dy-column")

    def put(self, panel: Panel, has_way_back: bool = False) -> None:
        super().put(panel)
        reveal(self._way_back, not has_way_back)
        self.go_there()

    def go_there(self) -> None:
        reveal(self.home, False)
        reveal(self._away, True)

    def _go_home(self) -> None:
        self._kit.hush()
        reveal(self.home, True)
        reveal(self._away, False)

    def clear(self) -> None:
        super().clear()
        self._go_home()
