"""The viewer for saved games."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import ipywidgets as w

from ..draw.charts import coin_chart
from ..draw.pieces import image, text
from ..draw.summaries import edition_html, game_html
from ..engine.branch import continue_under
from ..engine.edition import Edition
from ..engine.extras import Extra
from ..engine.files import PathLike
from ..engine.game import Game
from ..engine.record import TableNotes, load_game
from ..engine.sniff import files_of_kind
from .autosave import recent_saves
from .board import Board
from .forms import RulesForm, set_options
from .panel import HIDDEN, Detour, Panel, Slot, reveal
from .sitting import Sitting
from .table import TablePanel

MOVES_BETWEEN_STOPS = 50
EVENTS_IN_LOG = 400


class GameViewer(Panel):
    def __init__(self, game: Game, notes: TableNotes, lang: str | None) -> None:
        super().__init__(lang, "viewer")
        self._notes, self._moves = notes, game.moves
        self._stops, walker = [], game._after([])
        for at in range(0, len(self._moves) + 1, MOVES_BETWEEN_STOPS):
            self._stops.append(walker.copy())
            for move in self._moves[at : at + MOVES_BETWEEN_STOPS]:
                walker.play(move)
        self._slider = self._watch(
            w.IntSlider(len(self._moves), max=len(self._moves), continuous_update=False), self._show, "dy-slider"
        )
        self._status, self._board = self._html("", "dy-status"), Board(self, bool)
        self._form = RulesForm(self, game.rules)
        self._form.widget.add_class(HIDDEN)
        toolbar = [
            self._status,
            self._button("earlier", lambda: self._step(-1)),
            self._button("later", lambda: self._step(1)),
            self._button("change_rules", lambda: reveal(self._form.widget, HIDDEN in self._form.widget._dom_classes)),
            self._button("play_on", self._play_on, "dy-primary", once=True),
        ]
        chart = image(coin_chart(game, self._board.pieces(game).names, self._lang), self._say("coin_chart"), 480)
        parts = [
            self._box(toolbar, "dy-toolbar"),
            self._form.widget,
            self._slider,
            self._board.widget,
            self._html(chart),
        ]
        self._detour = Detour(self, self._box(parts, "dy-column"))
        self._body.children = [self._detour.widget]
        self._show()

    @property
    def game(self) -> Game:
        at = int(self._slider.value)
        game = self._stops[at // MOVES_BETWEEN_STOPS].copy()
        for move in self._moves[at - at % MOVES_BETWEEN_STOPS : at]:
            game.play(move)
        return game

    def _step(self, moves: int) -> None:
        self._slider.value += moves

    def _show(self) -> None:
        game = self.game
        self._board.show(game, game.to_move, False, events=game.events[-EVENTS_IN_LOG:])
        names = self._board.pieces(game).names
        turn = (
            self._say("won", names=[names[seat] for seat in game.winners])
            if game.to_move is None
            else self._say("hand_of", who=names[game.to_move])
        )
        self._status.value = text(self._say("replay_at", move=self._slider.value, moves=len(self._moves), turn=turn))

    def _play_on(self) -> None:
        sitting = Sitting.restored(continue_under(self.game, self._form.rules), self._notes)
        sitting.practice = True
        self._detour.put(TablePanel(sitting, self._lang))


class ReplayPanel(Panel):
    def __init__(self, source: Game | PathLike | None, extras: Sequence[Extra], lang: str | None) -> None:
        super().__init__(lang, "replay")
        self._extras, self._slot = extras, Slot(self)
        self._saves = self._watch(w.Dropdown(), self._open_chosen, "dy-saves")
        self._typed = w.Text(placeholder=self._say("save_path")).add_class("dy-long").add_class("dy-path")
        self._empty = self._html()
        self._body.children = [self._slot.box]
        if isinstance(source, Game):
            self._slot.put(GameViewer(source, TableNotes(), self._lang))
        elif source is not None:
            self._open(source)
        else:
            buttons = (
                self._button("refresh", self._refresh),
                self._typed,
                self._button("open", lambda: self._open(self._typed.value.strip(' "'))),
            )
            self._body.children = [self._row(self._saves, *buttons), self._empty, self._slot.box]
            self._guarded(self._refresh)

    @property
    def game(self) -> Game | None:
        """The game as it stood at the slider."""
        return self._slot.panel.game if isinstance(self._slot.panel, GameViewer) else None

    def _refresh(self) -> None:
        options = [(f"{at}. {saved.describe(self._lang)}", saved.path) for at, saved in enumerate(recent_saves(), 1)]
        set_options(
            self, self._saves, options + [(path.name, path) for path in files_of_kind(Path.cwd(), "save")], None
        )
        self._empty.value = "" if self._saves.options else text(self._say("no_saves"))
        self._open_chosen()

    def _open_chosen(self) -> None:
        if self._saves.value:
            self._open(self._saves.value)

    def _open(self, path: PathLike) -> None:
        self._slot.put(GameViewer(*load_game(path, self._extras), self._lang))

    def _shown_again(self) -> None:
        if self._slot.panel is None:
            self._refresh()

    def _picture(self) -> str:
        game = self.game
        return game_html(game, self._lang, None) if game else edition_html(Edition.default(), self._lang)
