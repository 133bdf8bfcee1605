"""The viewer for saved games."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import ipywidgets as w

from ....bots.coach import Mistake
from ....engine import Edition, Game, View
from ....engine.history.branch import continue_with_rules
from ....files.paths import file_stamp
from ....files.saves import read_game
from ....match import Match
from ....render.charts import draw_coin_chart
from ....render.html import Html
from ....render.html_repr import edition_html, game_html
from ....render.svg import render_svg
from ....text.narrator import Narrator, learner_seat
from ....workspace.autosaves import copies_last
from ...widgets import Context, Panel, PanelSlot, set_visible
from ...widgets.board.board import BoardWidget
from ...widgets.forms import RulesForm
from ..table.game_over import ledger_html
from ..table.hints_and_review import ReviewWidget
from ..table.match_panel import practice_slot
from ..table.model import MatchModel
from .model import ReplayModel, ViewerModel
from .save_pager import SavePager

MOVES_PER_CHECKPOINT = 50


class GameViewer(Panel):
    """One game with a slider, its review, and a way to play on from any move."""

    def __init__(self, context: Context, model: ViewerModel) -> None:
        game = model.game
        super().__init__(replace(context, viewer=learner_seat(game.names)), "viewer")
        tools = self.tools
        self._model = model
        self._moves = game.moves
        self._match = Match.restored(game, model.metadata)
        self._checkpoints = []
        replayed = game.after(0)
        for at in range(0, len(self._moves) + 1, MOVES_PER_CHECKPOINT):
            self._checkpoints.append(replayed.copy())
            for move in self._moves[at : at + MOVES_PER_CHECKPOINT]:
                replayed.play(move)
        slider = tools.make(
            w.IntSlider,
            max=len(self._moves),
            continuous_update=False,
            readout=False,
            tooltip=tools.say("replay_slider"),
        )
        self._slider = tools.bind(slider, model, "at_move", "dy-slider", on_change=self._show)
        self._board = BoardWidget(tools, bool)
        self._board.widget.add_class("dy-replayed")
        self._form = RulesForm(tools, model.rules)
        self._ledger = tools.html("", "dy-ending")
        self._form.set_colours(game.edition.colours)
        self._form.widget.add_class("dy-asked-for")
        self._form.set_open(model.rules.is_open)
        review = ReviewWidget(tools, model.review, self._match, self._go_to_mistake, "review_in_replay")
        steps = tools.row(tools.button("earlier", lambda: self._step(-1)), tools.button("later", lambda: self._step(1)))
        names = Narrator.from_game(game, tools.lang).names
        chart = tools.html(render_svg(draw_coin_chart(game, names, tools.lang)), "dy-chart")
        self._board.toolbar.children = [
            tools.button("change_rules", lambda: self._form.set_open(not model.rules.is_open)),
            tools.button("play_on", self._play_from_here, once=True),
        ]
        self._board.controls.children = [slider, steps, review.widget, chart]
        self._board.summary.children = [self._ledger]
        home = tools.box([self._board.widget, self._form.widget], "dy-column")
        self._subpage = practice_slot(tools, home, model.branch)
        tools.body.children = [self._subpage.widget]
        self._show()

    @property
    def game(self) -> Game:
        """The game as it stood at the slider."""
        at = self._model.at_move
        game = self._checkpoints[at // MOVES_PER_CHECKPOINT].copy()
        for move in self._moves[at - at % MOVES_PER_CHECKPOINT : at]:
            game.play(move)
        return game

    def on_shown(self) -> None:
        """Passes the call on to the game that is continued from here, if any."""
        self._subpage.notify_shown()

    def _go_to_mistake(self, mistake: Mistake) -> None:
        self._slider.value = mistake.number

    def _step(self, moves: int) -> None:
        self._slider.value += moves

    def _visible_view(self) -> View:
        """Returns the view at the slider. In an unfinished game it shows no hand that is secret from a person."""
        earlier = self.game
        people = self._match.people
        seat = earlier.to_move if self._match.game.over else people[0] if len(people) == 1 else None
        return earlier.public_view() if seat is None else earlier.view(seat)

    def _show(self) -> None:
        view = self._visible_view()
        say = self.tools.say
        renderer = self._board.renderer_for(view)
        self._board.show(view, active=False)
        if view.over:
            turn = renderer.narrator.describe_result(view.winners)
        else:
            turn = say("hands_hidden") if view.seat is None else renderer.narrator.hand_title(view.seat)
        self._ledger.value = ledger_html(view, renderer) if view.over else ""
        self._board.status.value = say("replay_at", move=self._slider.value, moves=len(self._moves), turn=turn)

    def _play_from_here(self) -> None:
        before = self.game
        # Without a new deal, the players of an unfinished game could see one another's cards here.
        is_secret = not self._match.game.over and self._model.metadata.bots.count(None) > 1
        match = Match.restored(
            continue_with_rules(before, self._form.rules, deal_afresh=is_secret), self._model.metadata
        )
        match.practice = True
        match.is_copy = True
        has_lost_cities = match.game.rules.city_tokens == "one" and any(len(realm) > 1 for realm in before.realms)
        notes = [key for key, holds in (("one_city_kept", has_lost_cities), ("dealt_afresh", is_secret)) if holds]
        self._subpage.open(MatchModel(match, warning=" ".join(map(self.tools.say, notes))))


class ReplayPanel(Panel):
    """A saved game, move by move."""

    def __init__(self, context: Context, model: ReplayModel) -> None:
        super().__init__(context, "replay")
        tools = self.tools
        self._model = model
        self._slot = PanelSlot(tools)
        self._note = tools.html()
        if model.viewer:
            self._slot.put(GameViewer(context, model.viewer))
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
        self._slot.put(GameViewer(self.tools.context, viewer))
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
