"""The viewer for saved games."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.game import Game
from ....engine.history.branch import continue_with_rules
from ....engine.hooks import Extra
from ....engine.rules import PathLike
from ....files.paths import file_stamp
from ....files.saves import SaveMetadata, read_game
from ....files.website import current_website
from ....match.match import Session
from ....render.charts import draw_coin_chart
from ....render.fragments import text
from ....render.html_repr import edition_html, game_html
from ....render.svg import render_svg
from ....text.narrator import Narrator
from ...widgets.board.board import BoardWidget
from ...widgets.forms import RulesForm, copy_inputs
from ...widgets.panel import Panel, PanelSlot, SubpageSlot
from ...widgets.tools import HIDDEN, add_classes, is_hidden, set_visible
from ..table.game_over import ledger_html
from ..table.hints_and_review import ReviewWidget
from ..table.panel import TablePanel, transfer_table

MOVES_PER_CHECKPOINT = 50


class GameViewer(Panel):
    def __init__(self, game: Game, notes: SaveMetadata, lang: str | None, at_move: int | None = None) -> None:
        """It opens after `at_move` moves, or at the end."""
        super().__init__(lang, "viewer")
        tools = self._tools
        self._notes = notes
        self._moves = game.moves
        self._session = Session.restored(game.copy(), notes)
        self._checkpoints = []
        walker = game.after(0)
        for at in range(0, len(self._moves) + 1, MOVES_PER_CHECKPOINT):
            self._checkpoints.append(walker.copy())
            for move in self._moves[at : at + MOVES_PER_CHECKPOINT]:
                walker.play(move)
        last = len(self._moves)
        slider = w.IntSlider(last if at_move is None else at_move, max=last, continuous_update=False, readout=False)
        self._slider = tools.on_value_change(slider, self._show, "dy-slider")
        self._board = BoardWidget(tools, bool)
        self._form = RulesForm(tools, game.rules)
        self._ledger = tools.html("", "dy-ending")
        self._form.set_colours(game.edition.colours)
        add_classes(self._form.widget, "dy-asked-for", HIDDEN)
        self._review = ReviewWidget(tools, lambda mistake: setattr(slider, "value", mistake.number), "review_in_replay")
        self._review.reset(self._session)
        steps = tools.row(tools.button("earlier", lambda: self._step(-1)), tools.button("later", lambda: self._step(1)))
        chart = tools.html(
            render_svg(draw_coin_chart(game, Narrator.from_game(game, tools.lang).names, tools.lang)), "dy-chart"
        )
        self._board.toolbar.children = [
            tools.button("change_rules", lambda: set_visible(self._form.widget, is_hidden(self._form.widget))),
            tools.button("play_on", self._play_from_here, once=True),
        ]
        self._board.controls.children = [slider, steps, self._review.widget, chart]
        self._board.summary.children = [self._ledger]
        self._subpage = SubpageSlot(tools, tools.box([self._board.widget, self._form.widget], "dy-column"))
        tools.body.children = [self._subpage.widget]
        self._show()

    @property
    def game(self) -> Game:
        at = int(self._slider.value)
        game = self._checkpoints[at // MOVES_PER_CHECKPOINT].copy()
        for move in self._moves[at - at % MOVES_PER_CHECKPOINT : at]:
            game.play(move)
        return game

    @property
    def paused_at(self) -> int | None:
        """Where the user has put the slider; None while it is at the end."""
        return None if self._slider.value == len(self._moves) else int(self._slider.value)

    @property
    def has_branched_game(self) -> bool:
        return self._subpage.panel is not None

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._form.widget, self._form.widget)
        self._review.go_on_from(earlier._review)
        transfer_table(earlier._subpage, self._subpage, self._tools.lang)

    def _shown_again(self) -> None:
        self._subpage.notify_shown()

    def _step(self, moves: int) -> None:
        self._slider.value += moves

    def _show(self) -> None:
        view = self._session.view_after(self.game)
        say = self._tools.say
        pieces = self._board.renderer_for(view)
        mover = view.to_move
        self._board.show(view, False, backs=0 if mover is None else view.hand_sizes[mover])
        if mover is None:
            turn = pieces.narrator.describe_result(view.winners)
        else:
            turn = say("hands_hidden") if view.seat is None else say("hand_of", who=pieces.names[view.seat])
        self._ledger.value = ledger_html(view, pieces) if view.over else ""
        self._board.status.value = text(say("replay_at", move=self._slider.value, moves=len(self._moves), turn=turn))

    def _play_from_here(self) -> None:
        before = self.game
        # Or the people at a table could look at one another's cards here, and then go back to it.
        is_secret = not self._session.game.over and self._notes.bots.count(None) > 1
        session = Session.restored(continue_with_rules(before, self._form.rules, deal_afresh=is_secret), self._notes)
        session.practice = session.is_copy = True
        has_lost_cities = session.game.rules.city_tokens == "one" and any(len(realm) > 1 for realm in before.realms)
        notes = [key for key, holds in (("one_city_kept", has_lost_cities), ("dealt_afresh", is_secret)) if holds]
        table = TablePanel(
            session, self._tools.lang, on_back=self._subpage.clear, warning=" ".join(map(self._tools.say, notes))
        )
        self._subpage.put(table, has_way_back=True)


class ReplayPanel(Panel):
    """A saved game, move by move."""

    def __init__(
        self,
        source: Game | PathLike | None,
        extras: Sequence[Extra],
        lang: str | None,
        *,
        at_move: int | None = None,
        seat: int | None = None,
        caption: str = "",
    ) -> None:
        """A `Game` may be opened after `at_move` moves, under a `caption` in HTML, and with one `seat`'s hand shown."""
        super().__init__(lang, "replay")
        tools = self._tools
        self._extras = extras
        self._slot = PanelSlot(tools)
        self._selected_path: Path | None = None  # by the user; until then, the latest real game is shown
        self._shown_file: tuple[Path | None, object] = (None, None)  # the file in the viewer, as it was then
        self._save_dropdown = tools.on_value_change(
            w.Dropdown(), lambda: self._select_file(self._save_dropdown.value), "dy-saves"
        )
        self._path_field = add_classes(w.Text(placeholder=tools.say("save_path")), "dy-long", "dy-path")
        self._note = tools.html()
        if isinstance(source, Game):
            self._note.value = caption
            tools.body.children = [self._note, self._slot.container] if caption else [self._slot.container]
            bots = [] if seat is None else [None if other == seat else "steady" for other in source.seats]
            self._slot.put(GameViewer(source, SaveMetadata(bots=bots), tools.lang, at_move))
            return
        refresh = tools.button("refresh", self._refresh)
        if source is None:
            open_typed = tools.button(
                "open", lambda: self._select_file(tools.workspace.locate(self._path_field.value.strip(' "')))
            )
            by_path = (
                [] if current_website() else [self._path_field, open_typed]
            )  # a browser's saves are all in the list
            tools.body.children = [tools.row(self._save_dropdown, refresh, *by_path), self._note, self._slot.container]
            tools.run_guarded(self._refresh)
            tools.watch_files(self._check_for_updates, tools.workspace.autosaves, tools.workspace.saves)
        else:
            self._refresh_row = tools.row(self._note, refresh)
            tools.body.children = [self._refresh_row, self._slot.container]
            self._select_file(path := tools.workspace.locate(source))
            tools.watch_files(
                lambda: set_visible(self._refresh_row, self._check_for_updates()),
                *tools.workspace.sources_to_watch(path),
            )

    @property
    def game(self) -> Game | None:
        """The game as it stood at the slider."""
        return self._viewer.game if self._viewer else None

    @property
    def _viewer(self) -> GameViewer | None:
        return self._slot.panel if isinstance(self._slot.panel, GameViewer) else None

    def _find_file_to_show(self) -> tuple[Path | None, object]:
        """Lists the saves again, and gives the file that should be shown, as it is now."""
        tools = self._tools
        picked = self._selected_path
        recent = enumerate(tools.workspace.autosaves.recent(), 1)
        options = [(f"{number}. {saved.describe(tools.lang)}", saved.path) for number, saved in recent]
        options += tools.workspace.saves.by_label().items()
        if picked and file_stamp(picked) and picked not in [path for _, path in options]:
            options.append((str(picked), picked))
        usual = (
            saved.path
            for saved in tools.workspace.autosaves.recent_copies_last()
            if saved.has_required_extras(self._extras)
        )
        tools.set_options(self._save_dropdown, options, picked or next(usual, None))
        path = self._save_dropdown.value
        return path, file_stamp(path) if path else None

    def _check_for_updates(self) -> bool:
        """Only says that there is more to see, as opening a game is too slow to do for each move. True if there is."""
        is_behind = self._find_file_to_show() != self._shown_file
        message = "no_saves" if not self._save_dropdown.options else "saves_moved_on" if is_behind else ""
        self._note.value = text(self._tools.say(message)) if message else ""
        return is_behind

    def _refresh(self) -> None:
        wanted = self._find_file_to_show()
        if (path := wanted[0]) and wanted != self._shown_file:
            self._open(path, self._viewer.paused_at if self._viewer and path == self._shown_file[0] else None)
        self._tools.on_files_changed()

    def _select_file(self, path: Path) -> None:
        self._open(path)
        self._selected_path = path
        self._tools.on_files_changed()

    def _open(self, path: Path, at_move: int | None = None) -> None:
        stamp = file_stamp(path)
        self._slot.put(GameViewer(*read_game(path, self._extras), self._tools.lang, at_move))
        self._shown_file = (path, stamp)

    def _go_on_from(self, earlier: Self) -> None:
        self._path_field.value = earlier._path_field.value
        self._selected_path = earlier._selected_path
        if earlier._viewer and (path := earlier._shown_file[0]) and file_stamp(path):
            self._open(path, earlier._viewer.paused_at)
        if earlier._viewer and self._viewer:
            self._viewer._go_on_from(earlier._viewer)
        self._tools.on_files_changed()

    def _shown_again(self) -> None:
        if self._viewer and self._viewer.has_branched_game:
            self._slot.notify_shown()
        else:
            self._refresh()

    def _picture(self) -> str:
        game = self.game
        lang = self._tools.lang
        return game_html(game.public_view(), lang) if game else edition_html(Edition.default(), lang)
