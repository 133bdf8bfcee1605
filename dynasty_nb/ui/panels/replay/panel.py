"""The viewer for saved games."""

from __future__ import annotations

from pathlib import Path

import ipywidgets as w

from ....engine import Edition, Game
from ....files.paths import file_stamp
from ....files.saves import read_game
from ....render.html import Html
from ....render.html_repr import edition_html, game_html
from ....workspace.autosaves import copies_last
from ...widgets import Context, Panel, PanelSlot, set_visible
from ..table.match_panel import practice_slot
from ..table.model import ViewerModel
from ..table.viewer import GameViewer
from .model import ReplayModel
from .save_pager import SavePager


class ReplayPanel(Panel):
    """A saved game, move by move."""

    def __init__(self, context: Context, model: ReplayModel) -> None:
        super().__init__(context, "replay")
        tools = self.tools
        self._model = model
        self._slot = PanelSlot(tools)
        self._note = tools.html()
        if model.viewer:
            self._slot.put(GameViewer(context, model.viewer, practice_slot))
            if model.shown_file[0] is None:
                self._note.value = model.caption
                tools.body.children = [self._note, self._slot.container] if model.caption else [self._slot.container]
                return
        self._save_dropdown = tools.make(w.Dropdown, tooltip=tools.say("saved_games"))
        tools.on_value_change(self._save_dropdown, lambda: self._select_file(self._save_dropdown.value), "dy-saves")
        self._pager = SavePager(tools, self._save_dropdown, self._check_for_updates)
        path_field = tools.make(w.Text, placeholder=tools.say("save_path"), tooltip=tools.say("save_path"))
        tools.bind(path_field, model, "typed_path", "dy-long", "dy-path")
        refresh = tools.button("refresh", self._refresh)
        if model.path is None:
            row = tools.row(self._save_dropdown, self._pager.widget, refresh)
            if not tools.workspace.site:  # on the website, all saves are in the list
                row.children += (path_field, tools.button("open", self._open_typed_path))
                row.add_class("dy-save-list")
            tools.body.children = [row, self._note, self._slot.container]
            tools.run_guarded(self.on_shown)
            tools.watch_files(self._check_for_updates, tools.workspace.autosaves, tools.workspace.saves)
        else:
            refresh_row = tools.row(self._note, refresh)
            tools.body.children = [refresh_row, self._slot.container]
            path = tools.workspace.locate(model.path)
            if model.viewer is None:
                self._select_file(path)
            sources = tools.workspace.sources_to_watch(path)
            tools.watch_files(lambda: set_visible(refresh_row, self._check_for_updates()), *sources)

    @property
    def game(self) -> Game | None:
        """The game as it stood at the slider."""
        return self._viewer.game if self._viewer else None

    @property
    def _viewer(self) -> GameViewer | None:
        return self._slot.panel if isinstance(self._slot.panel, GameViewer) else None

    def _find_file_to_show(self) -> tuple[Path | None, object]:
        """Lists the saves again. Returns the file that should be shown, and its current stamp."""
        workspace = self.tools.workspace
        picked = self._model.selected_path
        saves = workspace.autosaves.recent()
        others = list(workspace.saves.by_label().items())
        if picked and file_stamp(picked) and picked not in [*(saved.path for saved in saves), *dict(others).values()]:
            others.append((str(picked), picked))
        ranked = copies_last(saves)
        latest = next((saved.path for saved in ranked if saved.has_required_extras(self._model.extras)), None)
        self._pager.show(saves, picked or latest, others)
        path = self._save_dropdown.value
        return path, file_stamp(path) if path else None

    def _check_for_updates(self) -> bool:
        """Shows a note and returns True if the viewer is out of date. Reopening on each move would be too slow."""
        is_behind = self._find_file_to_show() != self._model.shown_file
        message = "no_saves" if not self._save_dropdown.options else "saves_moved_on" if is_behind else ""
        self._note.value = self.tools.say(message) if message else ""
        return is_behind

    def _refresh(self) -> None:
        wanted = self._find_file_to_show()
        if (path := wanted[0]) and wanted != self._model.shown_file:
            viewer = self._model.viewer
            self._open(path, viewer.paused_at if viewer and path == self._model.shown_file[0] else None)
        self.tools.on_files_changed()

    def _open_typed_path(self) -> None:
        self._select_file(self.tools.workspace.locate(self._model.typed_path.strip()))

    def _select_file(self, path: Path) -> None:
        self._open(path)
        self._model.selected_path = path
        self.tools.on_files_changed()

    def _open(self, path: Path, at_move: int | None = None) -> None:
        stamp = file_stamp(path)
        viewer = ViewerModel(*read_game(path, self._model.extras), at_move)
        self._slot.put(GameViewer(self.tools.context, viewer, practice_slot))
        self._model.viewer = viewer
        self._model.shown_file = (path, stamp)

    def on_shown(self) -> None:
        """Shows the latest state of the save, unless a game is being played on from it."""
        if self._model.viewer and self._model.viewer.branch.model:
            self._slot.notify_shown()
        else:
            self._refresh()

    def static_html(self) -> Html:
        """The position at the slider."""
        game = self.game
        lang = self.tools.lang
        return game_html(game.public_view(), lang) if game else edition_html(Edition.default(), lang)
