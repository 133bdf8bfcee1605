"""The viewer for saved games."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.game import Game
from ....engine.history.branch import continue_under
from ....engine.hooks import Extra
from ....engine.rules import PathLike
from ....files.paths import stamp_of
from ....files.saves import TableNotes, read_game
from ....files.website import website
from ....match.match import Session
from ....render.charts import coin_chart
from ....render.fragments import text
from ....render.html_repr import edition_html, game_html
from ....render.svg import svg
from ....text.narrator import Narrator
from ...widgets.board.board import Board
from ...widgets.forms import RulesForm, copy_inputs
from ...widgets.panel import Detour, Panel, Slot
from ...widgets.tools import HIDDEN, classed, is_hidden, reveal
from ..table.game_over import ledger_html
from ..table.hints_and_review import Review
from ..table.panel import TablePanel, move_table

MOVES_BETWEEN_STOPS = 50


class GameViewer(Panel):
    def __init__(self, game: Game, notes: TableNotes, lang: str | None, at_move: int | None = None) -> None:
        """It opens after `at_move` moves, or at the end."""
        super().__init__(lang, "viewer")
        kit = self._kit
        self._notes, self._moves, self._session = notes, game.moves, Session.restored(game.copy(), notes)
        self._stops, walker = [], game.after(0)
        for at in range(0, len(self._moves) + 1, MOVES_BETWEEN_STOPS):
            self._stops.append(walker.copy())
            for move in self._moves[at : at + MOVES_BETWEEN_STOPS]:
                walker.play(move)
        last = len(self._moves)
        slider = w.IntSlider(last if at_move is None else at_move, max=last, continuous_update=False, readout=False)
        self._slider, self._board = kit.watch(slider, self._show, "dy-slider"), Board(kit, bool)
        self._form, self._ending = RulesForm(kit, game.rules), kit.html("", "dy-ending")
        self._form.offer_colours(game.edition.colours)
        classed(self._form.widget, "dy-asked-for", HIDDEN)
        self._review = Review(kit, lambda mistake: setattr(slider, "value", mistake.number), "review_in_replay")
        self._review.offer(self._session)
        steps = kit.row(kit.button("earlier", lambda: self._step(-1)), kit.button("later", lambda: self._step(1)))
        chart = kit.html(svg(coin_chart(game, Narrator.of(game, kit.lang).names, kit.lang)), "dy-chart")
        self._board.tools.children = [
            kit.button("change_rules", lambda: reveal(self._form.widget, is_hidden(self._form.widget))),
            kit.button("play_on", self._play_on, once=True),
        ]
        self._board.asking.children = [slider, steps, self._review.widget, chart]
        self._board.summing_up.children = [self._ending]
        self._detour = Detour(kit, kit.box([self._board.widget, self._form.widget], "dy-column"))
        kit.body.children = [self._detour.widget]
        self._show()

    @property
    def game(self) -> Game:
        at = int(self._slider.value)
        game = self._stops[at // MOVES_BETWEEN_STOPS].copy()
        for move in self._moves[at - at % MOVES_BETWEEN_STOPS : at]:
            game.play(move)
        return game

    @property
    def paused_at(self) -> int | None:
        """Where the user has put the slider; None while it is at the end."""
        return None if self._slider.value == len(self._moves) else int(self._slider.value)

    @property
    def is_playing_on(self) -> bool:
        return self._detour.panel is not None

    def _go_on_from(self, earlier: Self) -> None:
        copy_inputs(earlier._form.widget, self._form.widget)
        self._review.go_on_from(earlier._review)
        move_table(earlier._detour, self._detour, self._kit.lang)

    def _shown_again(self) -> None:
        self._detour.shown_again()

    def _step(self, moves: int) -> None:
        self._slider.value += moves

    def _show(self) -> None:
        view, say = self._session.view_after(self.game), self._kit.say
        pieces, mover = self._board.pieces(view), view.to_move
        self._board.show(view, False, backs=0 if mover is None else view.hand_sizes[mover])
        if mover is None:
            turn = pieces.narrator.result(view.winners)
        else:
            turn = say("hands_hidden") if view.seat is None else say("hand_of", who=pieces.names[view.seat])
        self._ending.value = ledger_html(view, pieces) if view.over else ""
        self._board.status.value = text(say("replay_at", move=self._slider.value, moves=len(self._moves), turn=turn))

    def _play_on(self) -> None:
        before = self.game
        # Or the people at a table could look at one another's cards here, and then go back to it.
        is_secret = not self._session.game.over and self._notes.bots.count(None) > 1
        session = Session.restored(continue_under(before, self._form.rules, deal_afresh=is_secret), self._notes)
        session.practice = session.is_copy = True
        has_lost_cities = session.game.rules.city_tokens == "one" and any(len(realm) > 1 for realm in before.realms)
        notes = [key for key, holds in (("one_city_kept", has_lost_cities), ("dealt_afresh", is_secret)) if holds]
        table = TablePanel(
            session, self._kit.lang, on_back=self._detour.clear, warning=" ".join(map(self._kit.say, notes))
        )
        self._detour.put(table, has_way_back=True)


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
        kit = self._kit
        self._extras, self._slot = extras, Slot(kit)
        self._picked: Path | None = None  # by the user; until then, the latest real game is shown
        self._shown: tuple[Path | None, object] = (None, None)  # the file in the viewer, as it was then
        self._saves = kit.watch(w.Dropdown(), lambda: self._pick(self._saves.value), "dy-saves")
        self._typed = classed(w.Text(placeholder=kit.say("save_path")), "dy-long", "dy-path")
        self._note = kit.html()
        if isinstance(source, Game):
            self._note.value = caption
            kit.body.children = [self._note, self._slot.box] if caption else [self._slot.box]
            bots = [] if seat is None else [None if other == seat else "steady" for other in source.seats]
            self._slot.put(GameViewer(source, TableNotes(bots=bots), kit.lang, at_move))
            return
        refresh = kit.button("refresh", self._refresh)
        if source is None:
            open_typed = kit.button("open", lambda: self._pick(kit.workspace.locate(self._typed.value.strip(' "'))))
            by_path = [] if website() else [self._typed, open_typed]  # a browser's saves are all in the list
            kit.body.children = [kit.row(self._saves, refresh, *by_path), self._note, self._slot.box]
            kit.guarded(self._refresh)
            kit.follow(self._catch_up, kit.workspace.autosaves, kit.workspace.saves)
        else:
            self._offer = kit.row(self._note, refresh)
            kit.body.children = [self._offer, self._slot.box]
            self._pick(path := kit.workspace.locate(source))
            kit.follow(lambda: reveal(self._offer, self._catch_up()), *kit.workspace.files_behind(path))

    @property
    def game(self) -> Game | None:
        """The game as it stood at the slider."""
        return self._viewer.game if self._viewer else None

    @property
    def _viewer(self) -> GameViewer | None:
        return self._slot.panel if isinstance(self._slot.panel, GameViewer) else None

    def _wanted(self) -> tuple[Path | None, object]:
        """Lists the saves again, and gives the file that should be shown, as it is now."""
        kit, picked = self._kit, self._picked
        recent = enumerate(kit.workspace.autosaves.recent(), 1)
        options = [(f"{number}. {saved.describe(kit.lang)}", saved.path) for number, saved in recent]
        options += kit.workspace.saves.by_label().items()
        if picked and stamp_of(picked) and picked not in [path for _, path in options]:
            options.append((str(picked), picked))
        usual = (saved.path for saved in kit.workspace.autosaves.real_first() if saved.needs_only(self._extras))
        kit.set_options(self._saves, options, picked or next(usual, None))
        path = self._saves.value
        return path, stamp_of(path) if path else None

    def _catch_up(self) -> bool:
        """Only says that there is more to see, as opening a game is too slow to do for each move. True if there is."""
        is_behind = self._wanted() != self._shown
        message = "no_saves" if not self._saves.options else "saves_moved_on" if is_behind else ""
        self._note.value = text(self._kit.say(message)) if message else ""
        return is_behind

    def _refresh(self) -> None:
        wanted = self._wanted()
        if (path := wanted[0]) and wanted != self._shown:
            self._open(path, self._viewer.paused_at if self._viewer and path == self._shown[0] else None)
        self._kit.files_changed()

    def _pick(self, path: Path) -> None:
        self._open(path)
        self._picked = path
        self._kit.files_changed()

    def _open(self, path: Path, at_move: int | None = None) -> None:
        stamp = stamp_of(path)
        self._slot.put(GameViewer(*read_game(path, self._extras), self._kit.lang, at_move))
        self._shown = (path, stamp)

    def _go_on_from(self, earlier: Self) -> None:
        self._typed.value, self._picked = earlier._typed.value, earlier._picked
        if earlier._viewer and (path := earlier._shown[0]) and stamp_of(path):
            self._open(path, earlier._viewer.paused_at)
        if earlier._viewer and self._viewer:
            self._viewer._go_on_from(earlier._viewer)
        self._kit.files_changed()

    def _shown_again(self) -> None:
        if self._viewer and self._viewer.is_playing_on:
            self._slot.shown_again()
        else:
            self._refresh()

    def _picture(self) -> str:
        game, lang = self.game, self._kit.lang
        return game_html(game.public_view(), lang) if game else edition_html(Edition.default(), lang)
